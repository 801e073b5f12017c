"""What the training commands do with the flags that were given.

Most mistakes are reported before TensorFlow is imported, which takes seconds.
"""

import pathlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from awe_keras import presets
from awe_keras._utils import console, files, tensorflow_start, terminal
from awe_keras.cli import shared_flags, training_flags
from awe_keras.data import datasets
from awe_keras.data.pair_files import FileOptions
from awe_keras.data.pairs import Splits
from awe_keras.training import recipes
from awe_keras.training.checker.settings import SETTINGS, CheckerSettings

if TYPE_CHECKING:
    from awe_keras.training.loop.strategies import Strategy
    from awe_keras.training.run_folder import Config

Flags = dict[str, Any]

_INPUT_FILES = ("train_file", "dev_file", "test_file", "left_out_pairs")


def train_model(flags: Flags) -> None:
    settings = _only(flags, training_flags.RECIPE)
    # Without --model, the options depend on the model in --init_from.
    if "model" in settings or "init_from" not in settings:
        recipes.recipe_for(**settings)
    _require_data(flags)
    strategy = _start_tensorflow(flags)
    from awe_keras.training import jobs, run_folder, runs

    overwrite = flags.get("overwrite", False)
    recipe, start = jobs.recipe_and_start(
        settings, None, flags.get("output_dir"), overwrite
    )
    job = jobs.for_model(recipe, _splits(flags, recipe), start)
    folder = _run_folder(flags, job.config)
    export_dir = None
    if flags.get("export", True):
        name = run_folder.short_name(job.name, _data_name(flags))
        default = pathlib.Path("saved_models", name)
        export_dir = pathlib.Path(flags.get("export_dir") or default)
    force = flags.get("force_export", False)
    metrics = runs.train_model(
        job, strategy, folder, overwrite, export_dir, force
    )
    if metrics is None:
        return
    for split in ("dev", "test"):
        if split in metrics:
            _print_scores(split.capitalize(), metrics[split])
    print(f"Run folder: {folder}")
    if export_dir:
        print(f"SavedModel: {metrics['export']}")


def _print_scores(split: str, scores: dict[str, Any]) -> None:
    accuracy, examples = scores["accuracy"], scores["examples"]
    print(f"{split} accuracy: {accuracy:.2%} of {examples:,} pairs")
    if recalls := scores.get("recall"):  # Older runs did not store it.
        shares = (f"{name} {share:.1%}" for name, share in recalls.items())
        print(f"{split} recall: {terminal.printable(', '.join(shares))}")


def train_tables(flags: Flags) -> None:
    recipe = recipes.recipe_for(**_only(flags, training_flags.RECIPE))
    _require_data(flags)
    strategy = _start_tensorflow(flags)
    from awe_keras.training import jobs, runs

    job = jobs.for_tables(recipe, _splits(flags, recipe))
    folder = _run_folder(flags, job.config)
    overwrite = flags.get("overwrite", False)
    if metrics := runs.train_tables(job, strategy, folder, overwrite):
        print(f"Tables for {metrics['words']:,} words: {folder}")


def train_checker(flags: Flags) -> None:
    from awe_keras.applications.check import network
    from awe_keras.data import answer_tables

    settings = CheckerSettings.of(**_only(flags, SETTINGS))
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
    strategy = _start_tensorflow(flags)
    from awe_keras.training.checker import fitting

    job = fitting.job_for(train, dev, settings, start)
    folder = _run_folder(flags, job.describe())
    metrics = fitting.run(job, strategy, folder, flags.get("overwrite", False))
    if metrics is not None:
        found = metrics["dev"]
        print(
            f"Dev AUC: {found['auc']:.3f} on {found['rows']:,} rows. It passes "
            f"{found['passed']:.1%} of the supported ones, and blocks "
            f"{found['blocked']:.1%} of the others.\nChecker: {folder}"
        )


def _only(flags: Flags, names: Iterable[str]) -> Flags:
    return {name: flags[name] for name in names if name in flags}


def _require_data(flags: Flags) -> None:
    if not (flags.get("dataset") or flags.get("train_file")):
        raise ValueError(
            "Give --dataset or --train_file. --dataset=sample needs no files."
        )


def _start_tensorflow(flags: Flags) -> "Strategy":
    tensorflow_start.for_command()
    from awe_keras.training.loop import strategies

    strategy = strategies.create(flags.get("strategy", "auto"))
    strategies.make_repeatable(flags.get("xla", False))
    return strategy


def _splits(flags: Flags, recipe: recipes.Recipe) -> Splits:
    data = _only(flags, training_flags.DATA)
    options = _only(flags, shared_flags.FILE_FLAGS)
    splits = datasets.load_splits(
        data.pop("dataset", ()),
        **data,
        options=FileOptions(**options, keep_unlabelled=bool(recipe.teacher)),
        seed=recipe.seed,
    )
    for note in splits.notes:
        console.say(note)
    return splits


def _run_folder(flags: Flags, config: "Config") -> pathlib.Path:
    """Returns the run's folder, unless the run would replace an input there."""
    from awe_keras.training import run_folder

    default = run_folder.default_path(_data_name(flags), config)
    folder = pathlib.Path(flags.get("output_dir") or default)
    for result in run_folder.results_in(folder):
        files.refuse_to_replace(result, _only(flags, _INPUT_FILES).values())
    return folder


def _data_name(flags: Flags) -> str:
    names = list(flags.get("dataset", []))
    if flags.get("train_file"):
        stem = pathlib.Path(flags["train_file"]).name.partition(".")[0]
        names.append("stdin" if stem == "-" else stem)
    return "_".join(names)
