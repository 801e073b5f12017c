"""Takes a job through the steps of a run, in a run folder that can resume."""

import contextlib
import pathlib
from collections.abc import Iterator

from awe_keras._utils import console, files
from awe_keras.data.pairs import Splits
from awe_keras.export import exporting
from awe_keras.models.bundle import FILE_NAME, Bundle
from awe_keras.training import fitting, preparation, run_folder, scoring
from awe_keras.training.classes import Classes
from awe_keras.training.distillation import teaching
from awe_keras.training.jobs import Job
from awe_keras.training.loop import strategies
from awe_keras.training.run_folder import Metrics


def train_model(
    job: Job,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool = False,
    export_dir: pathlib.Path | None = None,
    force_export: bool = False,
) -> Metrics | None:
    """Returns the run's metrics, or None on a worker that is not the chief."""
    recipe, is_chief, trained = job.recipe, strategies.is_chief(strategy), None
    with claimed(folder, job.config, strategy, overwrite) as place:
        if place:
            splits = teaching.enriched(job.splits, recipe)
            _require_the_same_data(splits, strategy)
            if export_dir and not force_export:
                classes = Classes.of(splits, recipe.entailment_label)
                exporting.check_class_names(export_dir, classes.names)
            prepared = preparation.prepare(
                splits, recipe, strategy, place, job.start
            )
            trained, outcome = fitting.fit(
                prepared, recipe, strategy, place, job.callbacks
            )
            if is_chief:
                trained.save(place / FILE_NAME)
                scoring.plot(outcome.history, place / run_folder.CURVES)
                metrics = scoring.metrics_of(trained, splits, outcome)
                run_folder.finish(folder, place, metrics)
        if not is_chief:
            return None
        metrics = run_folder.metrics_in(folder)
        if export_dir and not _is_exported(metrics, export_dir):
            trained = trained or Bundle.load(
                folder, trusted=recipe.has_own_builder
            )
            parts = trained.model, trained.tokenizer, trained.class_names
            version = exporting.export_model(*parts, export_dir, force_export)
            metrics["export"] = str(version)
            files.write_json(folder / run_folder.METRICS, metrics)
        return metrics


def train_tables(
    job: Job,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool = False,
) -> Metrics | None:
    """Like `train_model`, but stops when the AWE tables are trained."""
    is_chief = strategies.is_chief(strategy)
    with claimed(folder, job.config, strategy, overwrite) as place:
        if place:
            train = job.splits.train
            learned = preparation.learn_awe(train, job.recipe, strategy)
            if is_chief:
                learned.save(place)
                metrics = {"words": len(learned.tables.words)}
                metrics |= scoring.about_the_data(job.splits)
                run_folder.finish(folder, place, metrics)
        return run_folder.metrics_in(folder) if is_chief else None


@contextlib.contextmanager
def claimed(
    folder: pathlib.Path,
    config: run_folder.Config,
    strategy: strategies.Strategy,
    overwrite: bool,
) -> Iterator[pathlib.Path | None]:
    """Yields the place to train in, or None if the run has already finished.

    Every worker must enter the block. The chief ends its work there with
    `run_folder.finish`.
    """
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
            yield None
            return

        if is_chief:
            run_folder.begin(place, config)
        # No worker may read a checkpoint that the chief is about to delete.
        strategies.from_each_replica(strategy, 0)
        try:
            with strategies.explaining_failures(strategy):
                yield place
        except (ValueError, OSError):
            # The input was bad. If its settings stayed in the folder, the
            # corrected command would be refused for differing from them.
            if is_chief:
                run_folder.release_if_unused(place)
            raise


def _require_the_same_data(
    splits: Splits, strategy: strategies.Strategy
) -> None:
    digest = int(splits.train.fingerprint()[:15], 16)
    if len(set(strategies.from_each_replica(strategy, digest))) > 1:
        raise ValueError(
            "The workers have different training pairs. Give them the same "
            "files and, with a teacher, the same cache folder."
        )


def _is_exported(metrics: Metrics, export_dir: pathlib.Path) -> bool:
    """An earlier export may be in another folder, or have been deleted."""
    if "export" not in metrics:
        return False
    version = pathlib.Path(metrics["export"]).resolve()
    return version.is_dir() and version.parent == export_dir.resolve()
