"""Trains one classifier. The trainers and the Python API both come here."""

import pathlib
from collections.abc import Sequence

import keras
import numpy as np
import scipy.special

from awe_keras._utils import console
from awe_keras.data.pairs import Splits
from awe_keras.evaluation import answers, calibration
from awe_keras.models import parts
from awe_keras.models.bundle import Bundle
from awe_keras.training import curves, preparation, run_folder, seen_data
from awe_keras.training.loop import steps, strategies, training_loop
from awe_keras.training.recipes import Recipe
from awe_keras.training.task import Task, build_model

# With fewer, one pair more or less can halve or double the temperature.
_FEWEST_PAIRS_TO_CALIBRATE = 30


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
        folder: For the checkpoint, the logs, the mined pairs and AWE's tables.
        start: A model to fine-tune. The recipe must then come from
            `fine_tuning.recipe_for`.
    """
    seen_data.warn_if_seen(splits.train, recipe, start)
    prepared = preparation.prepare(splits, recipe, strategy, folder, start)
    class_names = prepared.classes.names
    task = Task(prepared, recipe, strategy, start, callbacks)
    dev_logits = steps.ForwardPass(
        strategy, task.logits, prepared.dev, recipe.xla
    )

    def score_dev() -> training_loop.Figures:
        probabilities = scipy.special.softmax(dev_logits(), axis=1)
        scored = answers.line_up(
            probabilities, class_names, splits.dev.labels, splits.train.labels
        )
        return {"dev_accuracy": scored.accuracy, "dev_loss": scored.loss}

    def log_check(figures: training_loop.Figures) -> None:
        if folder is not None:
            curves.log_to_tensorboard(figures, folder / run_folder.LOGS)

    outcome = training_loop.train(
        task.step,
        task.examples,
        task.schedule,
        score_dev,
        folder and folder / run_folder.CHECKPOINT,
        log_check,
        callbacks=task.callbacks,
        may_keep_start=start is not None,
    )
    if not outcome.kept["step"]:
        console.warn(
            "Fine-tuning only did worse on dev, so the model keeps the weights "
            "that it started with. Try a lower `learning_rate`, or more data."
        )
    if len(splits.dev) >= _FEWEST_PAIRS_TO_CALIBRATE:
        temperature = calibration.fit_temperature(
            dev_logits().astype(np.float64),
            answers.gold_matrix(splits.dev.labels, class_names),
        )
    else:
        temperature = start.temperature if start else 1.0
        console.warn(
            f"Calibration needs {_FEWEST_PAIRS_TO_CALIBRATE} dev pairs and has "
            f"{len(splits.dev)}, so the temperature stays {temperature:.2f}."
        )

    # What is saved and served is float32, and tied to no device.
    model = build_model(prepared, recipe, "float32")
    model.set_weights(task.model.get_weights())
    model.get_layer(parts.PROBABILITIES).temperature.assign(temperature)
    bundle = Bundle(
        model,
        prepared.tokenizer,
        class_names,
        dict(recipe.architecture),
        prepared.classes.entailment_label,
    )
    return bundle, outcome
