"""A whole run: teach, train, score, save and export, in a run folder."""

import contextlib
import pathlib
from collections.abc import Callable
from typing import Any

from awe_keras._utils import console, files
from awe_keras.data.pairs import Splits
from awe_keras.export import exporting
from awe_keras.models.bundle import FILE_NAME, Bundle
from awe_keras.training import curves, fitting, preparation, run_folder, scoring
from awe_keras.training.distillation import teaching
from awe_keras.training.jobs import Job
from awe_keras.training.loop import strategies

Metrics = dict[str, Any]


def train_model(
    job: Job,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool = False,
    export_dir: pathlib.Path | None = None,
    force_export: bool = False,
) -> Metrics | None:
    """Returns the run's metrics, or None on a worker that is not the chief."""
    recipe = job.recipe

    def work(place: pathlib.Path) -> Metrics | None:
        splits = teaching.enriched(job.splits, recipe)
        _require_the_same_data(splits, strategy)
        if export_dir and not force_export:
            classes = job.classes or preparation.classes_for(splits, recipe)
            exporting.check_class_names(export_dir, classes.names)
        trained, outcome = fitting.fit(
            splits, recipe, strategy, place, job.start, job.callbacks
        )
        if not strategies.is_chief(strategy):
            return None
        trained.save(place / FILE_NAME)
        curves.plot(outcome.history, place / run_folder.CURVES)
        metrics = scoring.final_scores(trained, splits) | _about(splits)
        metrics |= {
            "resumed_from_step": outcome.resumed_from_step,
            "awe": trained.has_awe,
            "temperature": trained.temperature,
            "history": outcome.history,
        }
        if export_dir:
            metrics["export"] = _export(trained, export_dir, force_export)
        return metrics

    metrics = in_folder(work, job.config, strategy, folder, overwrite)
    if metrics and export_dir:
        # A run that finished earlier may have been exported elsewhere, or its
        # export may have been deleted.
        version = pathlib.Path(metrics.get("export", "")).resolve()
        if not version.is_dir() or version.parent != export_dir.resolve():
            trained = Bundle.load(folder, trusted=recipe.has_own_builder)
            metrics["export"] = _export(trained, export_dir, force_export)
            files.write_json(folder / run_folder.METRICS, metrics)
    return metrics


def train_tables(
    job: Job,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool = False,
) -> Metrics | None:
    """Like `train_model`, but stops when the AWE tables are trained."""

    def work(place: pathlib.Path) -> Metrics | None:
        learned = preparation.learn_awe(job.splits.train, job.recipe, strategy)
        if not strategies.is_chief(strategy):
            return None
        learned.save(place)
        return {"words": len(learned.tables.words)} | _about(job.splits)

    return in_folder(work, job.config, strategy, folder, overwrite)


def in_folder(
    work: Callable[[pathlib.Path], Metrics | None],
    config: run_folder.Config,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool,
) -> Metrics | None:
    """Does `work` in the folder, unless that run is already finished there."""
    is_chief = strategies.is_chief(strategy)
    with contextlib.ExitStack() as held:
        # A finished run needs no lock, and may be in a read-only folder.
        place = run_folder.workplace(folder, config, overwrite)
        if place and is_chief:
            held.enter_context(run_folder.locked(folder))
            # Another command may have ended just before we got the lock.
            place = run_folder.workplace(folder, config, overwrite)
        is_finished = any(strategies.from_each_replica(strategy, not place))
        if is_finished or not place:
            console.say(f"{folder} is already finished.")
            metrics_file = folder / run_folder.METRICS
            return run_folder.read_json(metrics_file) if is_chief else None

        if is_chief:
            run_folder.begin(place, config)
        # No worker may read a checkpoint that the chief is about to delete.
        strategies.from_each_replica(strategy, 0)
        try:
            with strategies.explaining_failures(strategy):
                metrics = work(place)
        except (ValueError, OSError):
            # The input was bad. If its settings stayed in the folder, the
            # corrected command would be refused for differing from them.
            if is_chief:
                run_folder.release_if_unused(place)
            raise
        if metrics is not None:
            run_folder.finish(folder, place, metrics)
        return metrics


def _require_the_same_data(
    splits: Splits, strategy: strategies.Strategy
) -> None:
    digest = int(splits.train.fingerprint()[:15], 16)
    if len(set(strategies.from_each_replica(strategy, digest))) > 1:
        raise ValueError(
            "The workers have different training pairs. Give them the same "
            "files and, with a teacher, the same cache folder."
        )


def _about(splits: Splits) -> Metrics:
    train = {"examples": len(splits.train), "partial": splits.partial_train}
    return {"train": train, "notes": list(splits.notes)}


def _export(trained: Bundle, export_dir: pathlib.Path, force: bool) -> str:
    parts = trained.model, trained.tokenizer, trained.class_names
    return str(exporting.export_model(*parts, export_dir, force))
