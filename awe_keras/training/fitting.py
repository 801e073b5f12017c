"""Trains one classifier. The trainers and the Python API both come here."""

import dataclasses
import pathlib
from collections.abc import Sequence

import keras
import numpy as np
import scipy.special

from awe_keras._utils import console
from awe_keras.data.pairs import Splits
from awe_keras.evaluation import answers, calibration
from awe_keras.export.predictor import Predictor
from awe_keras.models import parts
from awe_keras.models.bundle import Bundle
from awe_keras.training import (
    balancing,
    curves,
    preparation,
    run_folder,
    seen_data,
)
from awe_keras.training.loop import steps, strategies, training_loop
from awe_keras.training.recipes import Recipe
from awe_keras.training.task import Task, build_model

# With fewer dev pairs than this, a single pair can halve or double the
# temperature.
_FEWEST_PAIRS_TO_CALIBRATE = 30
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
        folder: For the checkpoint, the logs, the mined pairs and AWE's tables.
        start: A model to fine-tune. The recipe must then come from
            `fine_tuning.recipe_for`. The result is never worse on dev.
    """
    seen_data.warn_if_seen(splits.train, recipe, start)
    is_balanced = balancing.is_wanted(recipe, splits.train)
    if is_balanced and recipe.balance_classes is None:
        console.say(
            "A class is rare, so all classes count the same. Pass "
            "`balance_classes=False` to aim at plain accuracy instead."
        )
    recipe = dataclasses.replace(recipe, balance_classes=is_balanced)
    prepared = preparation.prepare(splits, recipe, strategy, folder, start)
    class_names = prepared.classes.names
    task = Task(prepared, recipe, strategy, start, callbacks)
    dev_logits = steps.ForwardPass(
        strategy, task.logits, prepared.dev, recipe.xla
    )
    is_gold = answers.gold_matrix(splits.dev.labels, class_names)
    balancer = balancing.Balancer(task.model, is_gold) if is_balanced else None
    choose_by = "dev_balanced_accuracy" if is_balanced else "dev_accuracy"

    def score_dev() -> training_loop.Figures:
        logits = dev_logits()
        if balancer:
            logits = logits + balancer.shift(logits)
        return _figures(scipy.special.softmax(logits, 1), class_names, splits)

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
        choose_by=choose_by,
        may_keep_start=start is not None,
        noise=balancer.noise if balancer else 0.0,
    )
    # New words, tables or layers change the answers even before the first step,
    # so the original model is scored too.
    if start and start.class_names == class_names:
        answered = Predictor(start).score(
            splits.dev.premises, splits.dev.hypotheses
        )
        before = _figures(answered[0], class_names, splits)
        if before[choose_by] > outcome.kept.get(choose_by, before[choose_by]):
            console.warn(_NO_GAIN)
            return start, dataclasses.replace(
                outcome, kept=before | {"step": 0}
            )
    if not outcome.kept["step"]:
        console.warn(_NO_GAIN)
    if balancer:
        balancer.apply(dev_logits())
    if len(splits.dev) >= _FEWEST_PAIRS_TO_CALIBRATE:
        temperature = calibration.fit_temperature(
            dev_logits().astype(np.float64),
            is_gold,
            balancer.row_weights if balancer else None,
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


def _figures(
    probabilities: np.ndarray, class_names: Sequence[str], splits: Splits
) -> training_loop.Figures:
    scored = answers.line_up(
        probabilities, class_names, splits.dev.labels, splits.train.labels
    )
    return {
        "dev_accuracy": scored.accuracy,
        "dev_balanced_accuracy": scored.balanced_accuracy,
        "dev_loss": scored.loss,
    }
