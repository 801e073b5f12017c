"""Trains one classifier. The trainers and the Python API both come here."""

import dataclasses
import pathlib
from collections.abc import Sequence

import keras

from awe_keras._utils import console
from awe_keras.data.pairs import Splits
from awe_keras.models.bundle import Bundle
from awe_keras.training import (
    curves,
    preparation,
    run_folder,
    scoring,
    seen_data,
)
from awe_keras.training.loop import strategies, training_loop
from awe_keras.training.recipes import Recipe
from awe_keras.training.task import Task

_NO_GAIN = (
    "Fine-tuning only did worse on dev, so the model keeps the weights that it "
    "started with. Try a lower `learning_rate`, or more data."
)


def fit(
    splits: Splits,
    recipe: Recipe,
    strategy: strategies.Strategy,
    folder: pathlib.Path | None = None,
    start: Bundle | None = None,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> tuple[Bundle, training_loop.Outcome]:
    """Returns the model that did best on dev, calibrated there.

    The test split is not read, apart from a check of its label names.

    Args:
        folder: Where to write the checkpoint, the logs and the AWE tables.
        start: A model to fine-tune. The recipe must then come from
            `fine_tuning.recipe_for`. The result is never worse on dev.
    """
    seen_data.warn_if_seen(splits.train, recipe, start)
    prepared = preparation.prepare(splits, recipe, strategy, folder, start)
    class_names = prepared.classes.names
    task = Task(prepared, recipe, strategy, start, callbacks)
    dev = scoring.DevSet(
        task, splits, class_names, bool(recipe.balance_classes)
    )

    def log_check(figures: training_loop.Figures) -> None:
        if folder is not None:
            curves.log_to_tensorboard(figures, folder / run_folder.LOGS)

    outcome = training_loop.train(
        task.step,
        task.examples,
        task.schedule,
        dev.score,
        folder and folder / run_folder.CHECKPOINT,
        log_check,
        callbacks=task.callbacks,
        choose_by=dev.choose_by,
        may_keep_start=start is not None,
        noise=dev.noise,
    )
    # New words, tables or layers change the answers even before the first step,
    # so the original model is scored too.
    if start and start.class_names == class_names:
        before = dev.score_other(start) | {"step": 0}
        if before[dev.choose_by] > outcome.kept.get(dev.choose_by, 1.0):
            console.warn(_NO_GAIN)
            return start, dataclasses.replace(outcome, kept=before)
    if not outcome.kept["step"]:
        console.warn(_NO_GAIN)
    temperature = dev.calibrate(start.temperature if start else 1.0)
    return task.bundle(temperature), outcome
