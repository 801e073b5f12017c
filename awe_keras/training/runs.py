"""A whole run: train, score, save and export, in a folder that can resume."""

import contextlib
import pathlib
from collections.abc import Callable, Sequence
from typing import Any

from awe_keras._utils import console, files
from awe_keras.data.pairs import Pairs, Splits
from awe_keras.evaluation import answers, calibration
from awe_keras.export import exporting
from awe_keras.export.predictor import Predictor
from awe_keras.models import bundle
from awe_keras.training import curves, fitting, preparation, run_folder
from awe_keras.training.distillation import teaching
from awe_keras.training.jobs import Job
from awe_keras.training.loop import strategies

Metrics = dict[str, Any]


def train_model(
    job: Job,
    splits: Splits,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool = False,
    export_dir: pathlib.Path | None = None,
    force_export: bool = False,
) -> Metrics | None:
    """Returns the run's metrics; None on a worker that is not the chief."""
    recipe = job.recipe

    def check_classes(taught: Splits) -> None:
        classes = preparation.classes_for(taught, recipe)
        if export_dir is not None and not force_export:
            exporting.check_class_names(export_dir, classes.names)

    if not recipe.adds_labels:  # Otherwise the classes are not known yet.
        check_classes(splits)

    def export(trained: bundle.Bundle, export_dir: pathlib.Path) -> str:
        version = exporting.export_model(
            trained.model,
            trained.tokenizer,
            trained.class_names,
            export_dir,
            force_export,
        )
        return str(version)

    def work(place: pathlib.Path) -> Metrics | None:
        taught = teaching.enriched(splits, recipe)
        for note in taught.notes[len(splits.notes) :]:
            console.say(note)
        _require_the_same_data(taught, strategy)
        check_classes(taught)
        trained, outcome = fitting.fit(
            taught, recipe, strategy, place, job.start, job.callbacks
        )
        if not strategies.is_chief(strategy):
            return None
        trained.save(place / bundle.FILE_NAME)
        curves.plot(outcome.history, place / run_folder.CURVES)
        predictor = Predictor(trained)
        metrics: Metrics = {
            name: _score(predictor, trained.class_names, pairs, taught.train)
            for name, pairs in (("dev", taught.dev), ("test", taught.test))
            if pairs is not None
        }
        metrics |= _about(taught) | {
            "resumed_from_step": outcome.resumed_from_step,
            "awe": trained.has_awe,
            "temperature": trained.temperature,
            "history": outcome.history,
        }
        if export_dir is not None:
            metrics["export"] = export(trained, export_dir)
        return metrics

    config = run_folder.describe(job.name, splits, recipe, job.start)
    metrics = in_folder(work, config, strategy, folder, overwrite, splits.notes)
    if metrics is not None and export_dir is not None:
        # A run that finished earlier may have been exported elsewhere, or its
        # export may have been deleted.
        version = pathlib.Path(metrics.get("export", "")).resolve()
        if not version.is_dir() or version.parent != export_dir.resolve():
            trained = bundle.Bundle.load(folder, trusted=recipe.has_own_builder)
            metrics["export"] = export(trained, export_dir)
            files.write_json(folder / run_folder.METRICS, metrics)
    return metrics


def train_awe(
    job: Job,
    splits: Splits,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool = False,
) -> Metrics | None:
    """Mines word pairs and trains the two tables alone."""

    def work(place: pathlib.Path) -> Metrics | None:
        train = splits.train
        tables = preparation.tables_from(train, job.recipe, strategy, place)
        if not strategies.is_chief(strategy):
            return None
        return {"words": len(tables.words)} | _about(splits)

    config = run_folder.describe(job.name, splits, job.recipe, job.start)
    return in_folder(work, config, strategy, folder, overwrite, splits.notes)


def in_folder(
    work: Callable[[pathlib.Path], Metrics | None],
    config: run_folder.Config,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool,
    notes: Sequence[str] = (),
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

        for note in notes:
            console.say(note)
        if is_chief:
            run_folder.begin(place, config)
        # No worker may read a checkpoint that the chief is about to delete.
        strategies.from_each_replica(strategy, 0)
        try:
            with strategies.explaining_failures(strategy):
                metrics = work(place)
        except (ValueError, OSError):
            # After bad input the stored settings are removed, or the corrected
            # command would be refused for differing from them.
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


def _score(
    predictor: Predictor,
    class_names: tuple[str, ...],
    pairs: Pairs,
    train: Pairs,
) -> Metrics:
    probabilities, truncated = predictor.score(pairs.premises, pairs.hypotheses)
    scored = answers.line_up(
        probabilities, class_names, pairs.labels, train.labels
    )
    return {
        "accuracy": scored.accuracy,
        "balanced_accuracy": scored.balanced_accuracy,
        "recall": scored.recalls,
        "examples": len(pairs),
        "calibration_error": calibration.calibration_error(scored),
        "truncated": int(truncated.sum()),
    }
