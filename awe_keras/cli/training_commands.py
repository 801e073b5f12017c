"""What the training commands do with the flags that were given."""

import pathlib
from typing import TYPE_CHECKING, Any

from awe_keras import presets
from awe_keras._utils import console, files, terminal
from awe_keras.cli import training_flags
from awe_keras.data import datasets
from awe_keras.data.pair_files import FileOptions
from awe_keras.data.pairs import Splits
from awe_keras.training import recipes
from awe_keras.training.checker.settings import SETTINGS, CheckerSettings

if TYPE_CHECKING:
    from awe_keras.training.jobs import Job
    from awe_keras.training.loop.strategies import Strategy

Flags = dict[str, Any]


def train_model(flags: Flags) -> None:
    data_name = _data_name(flags)
    exports = flags.pop("export", True)
    export_dir = flags.pop("export_dir", None)
    force_export = flags.pop("force_export", False)
    job, splits, strategy, folder, overwrite = _plan(flags)
    from awe_keras.training import run_folder, runs

    export_dir = export_dir or pathlib.Path(
        "saved_models", run_folder.short_name(job.name, data_name)
    )
    metrics = runs.train_model(
        *(job, splits, strategy, folder, overwrite),
        export_dir=pathlib.Path(export_dir) if exports else None,
        force_export=force_export,
    )
    if metrics is None:
        return
    for split in ("dev", "test"):
        if split in metrics:
            _print_scores(split.capitalize(), metrics[split])
    print(f"Run folder: {folder}")
    if exports:
        print(f"SavedModel: {metrics['export']}")


def _print_scores(split: str, scores: dict[str, Any]) -> None:
    accuracy, examples = scores["accuracy"], scores["examples"]
    print(f"{split} accuracy: {accuracy:.2%} of {examples:,} pairs")
    if recalls := scores.get("recall"):  # Older runs did not store it.
        shares = (f"{name} {share:.1%}" for name, share in recalls.items())
        print(f"{split} recall: {terminal.printable(', '.join(shares))}")


def train_tables(flags: Flags) -> None:
    job, splits, strategy, folder, overwrite = _plan(flags, "awe")
    from awe_keras.training import runs

    if metrics := runs.train_awe(job, splits, strategy, folder, overwrite):
        print(f"Tables for {metrics['words']:,} words: {folder}")


def train_checker(flags: Flags) -> None:
    from awe_keras.applications.check import network
    from awe_keras.data import answer_tables

    settings = CheckerSettings.of(
        **{name: flags.get(name) for name in SETTINGS}
    )
    if not flags.get("train_file"):
        raise ValueError("Give --train_file.")
    start = None
    if (name := flags.get("init_from")) not in (presets.GENERAL, network.BASE):
        path = (
            pathlib.Path(name, network.FILE_NAME) if name else network.SHIPPED
        )
        start = network.Weights.read(path)
        if output_dir := flags.get("output_dir"):
            files.refuse_to_replace(pathlib.Path(output_dir, path.name), [path])
    train = answer_tables.labelled_rows(flags["train_file"])
    dev_file = flags.get("dev_file")
    dev = answer_tables.labelled_rows(dev_file) if dev_file else None
    console.start_tensorflow()
    from awe_keras.training import run_folder
    from awe_keras.training.checker import fitting
    from awe_keras.training.loop import strategies

    strategy = strategies.create(flags.get("strategy", "auto"))
    strategies.make_repeatable(xla=False)
    job = fitting.job_for(train, dev, settings, start)
    folder = pathlib.Path(
        flags.get("output_dir")
        or run_folder.default_path(_data_name(flags), job.describe())
    )
    for result in run_folder.results_in(folder):
        files.refuse_to_replace(result, [flags["train_file"], dev_file])
    metrics = fitting.run(job, strategy, folder, flags.get("overwrite", False))
    if metrics is not None:
        found = metrics["dev"]
        print(
            f"Dev AUC: {found['auc']:.3f} on {found['rows']:,} rows. It passes "
            f"{found['passed']:.1%} of the supported ones, and blocks "
            f"{found['blocked']:.1%} of the others.\nChecker: {folder}"
        )


def _plan(
    flags: Flags, name: str = ""
) -> tuple["Job", Splits, "Strategy", pathlib.Path, bool]:
    data_name, given = _data_name(flags), dict(flags)
    data, options = (
        {name: given.pop(name) for name in given.keys() & names}
        for names in (training_flags.DATA, training_flags.FILE_OPTIONS)
    )
    strategy_name = given.pop("strategy", "auto")
    output_dir = given.pop("output_dir", None)
    overwrite = given.pop("overwrite", False)
    # Mistakes are reported before the wait for TensorFlow.
    if "model" in given or "init_from" not in given:
        recipes.recipe_for(**given)
    if not (data.get("dataset") or data.get("train_file")):
        raise ValueError(
            "Give --dataset or --train_file. --dataset=sample needs no files."
        )
    console.start_tensorflow()
    from awe_keras.training import jobs, run_folder
    from awe_keras.training.loop import strategies

    strategy = strategies.create(strategy_name)
    strategies.make_repeatable(given.get("xla", False))
    job = jobs.job_for(given, name=name)
    recipe = job.recipe
    splits = datasets.load_splits(
        data.pop("dataset", ()),
        **data,
        options=FileOptions(**options, keep_unlabelled=bool(recipe.teacher)),
        seed=recipe.seed,
    )
    chosen = pathlib.Path(output_dir) if output_dir else None
    job, folder = jobs.placed(job, splits, data_name, chosen, overwrite)
    inputs = [data.get(f"{split}_file") for split in ("train", "dev", "test")]
    for result in run_folder.results_in(folder):
        files.refuse_to_replace(result, [*inputs, recipe.left_out_pairs])
    return job, splits, strategy, folder, overwrite


def _data_name(flags: Flags) -> str:
    names = list(flags.get("dataset", []))
    if flags.get("train_file"):
        stem = pathlib.Path(flags["train_file"]).name.partition(".")[0]
        names.append("stdin" if stem == "-" else stem)
    return "_".join(names)
