"""Trains one classifier. The trainers and the Python API both come here."""

import dataclasses
import pathlib
from collections.abc import Sequence

import keras
import numpy as np
import scipy.special

from awe_keras._utils import console
from awe_keras.evaluation import answers, calibration
from awe_keras.export.predictor import Predictor
from awe_keras.models.bundle import Bundle
from awe_keras.training import balancing, run_folder
from awe_keras.training.loop import strategies, training_loop
from awe_keras.training.loop.training_loop import Figures
from awe_keras.training.preparation import Prepared
from awe_keras.training.recipes import Recipe
from awe_keras.training.task import Task

_NO_GAIN = (
    "Fine-tuning only did worse on dev, so the model keeps the weights that it "
    "started with. Try a lower `learning_rate`, or more data."
)
# With fewer dev pairs than this, a single pair can halve or double the
# temperature.
_FEWEST_PAIRS_TO_CALIBRATE = 30


def fit(
    prepared: Prepared,
    recipe: Recipe,
    strategy: strategies.Strategy,
    folder: pathlib.Path | None = None,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> tuple[Bundle, training_loop.Outcome]:
    """Returns the model that did best on dev, calibrated there.

    A fine-tuned model is never worse on dev than the one that it started from.
    The test split is not read.

    Args:
        folder: Where to write the checkpoint and the logs.
    """
    start = prepared.start
    task = Task(prepared, recipe, strategy, callbacks)
    dev = _DevSet(task, prepared, bool(recipe.balance_classes))
    outcome = training_loop.train(
        task.step,
        task.examples,
        task.schedule,
        dev.score,
        folder and folder / run_folder.CHECKPOINT,
        folder and folder / run_folder.LOGS,
        callbacks=task.callbacks,
        choose_by=dev.choose_by,
        may_keep_start=start is not None,
        noise=dev.noise,
    )
    # New words, tables or layers change the answers even before the first step,
    # so the original model is scored too.
    if start and start.class_names == prepared.classes.names:
        before = dev.score_other(start) | {"step": 0}
        if before[dev.choose_by] > outcome.kept.get(dev.choose_by, 1.0):
            console.warn(_NO_GAIN)
            return start, dataclasses.replace(outcome, kept=before)
    if not outcome.kept["step"]:
        console.warn(_NO_GAIN)
    temperature = dev.calibrate(start.temperature if start else 1.0)
    return task.bundle(temperature), outcome


class _DevSet:
    """Scores the model of a task on dev, and calibrates it there.

    Attributes:
        choose_by: The name of the figure that chooses the checkpoint.
        noise: Checkpoints whose figures differ by no more than this are tied.
    """

    def __init__(
        self, task: Task, prepared: Prepared, is_balanced: bool
    ) -> None:
        self._logits = task.dev_logits
        self._splits, self._names = prepared.splits, prepared.classes.names
        self._is_gold = answers.gold_matrix(
            self._splits.dev.labels, self._names
        )
        self._balancer = None
        self.choose_by, self.noise = "dev_accuracy", 0.0
        if is_balanced:
            self._balancer = balancing.Balancer(task.model, self._is_gold)
            self.choose_by = "dev_balanced_accuracy"
            self.noise = self._balancer.noise

    def score(self) -> Figures:
        """Scores the task's model, with the weights that it has now."""
        logits = self._logits()
        if self._balancer:
            logits = logits + self._balancer.shift(logits)
        return self._figures(scipy.special.softmax(logits, axis=1))

    def score_other(self, other: Bundle) -> Figures:
        """Scores another model that has the same classes."""
        dev = self._splits.dev
        probabilities, _ = Predictor(other).score(dev.premises, dev.hypotheses)
        return self._figures(probabilities)

    def calibrate(self, default: float) -> float:
        """Balances the model's biases if asked to, and fits a temperature.

        Returns:
            That temperature, or `default` if dev is too small to fit one.
        """
        if self._balancer:
            self._balancer.apply(self._logits())
        if len(self._is_gold) < _FEWEST_PAIRS_TO_CALIBRATE:
            console.warn(
                f"Calibration needs {_FEWEST_PAIRS_TO_CALIBRATE} dev pairs and "
                f"has {len(self._is_gold)}, so the temperature stays "
                f"{default:.2f}."
            )
            return default
        return calibration.fit_temperature(
            self._logits().astype(np.float64),
            self._is_gold,
            self._balancer.row_weights if self._balancer else None,
        )

    def _figures(self, probabilities: np.ndarray) -> Figures:
        dev, train = self._splits.dev, self._splits.train
        scored = answers.line_up(
            probabilities, self._names, dev.labels, train.labels
        )
        return {
            "dev_accuracy": scored.accuracy,
            "dev_balanced_accuracy": scored.balanced_accuracy,
            "dev_loss": scored.loss,
        }
