"""Scores a classifier: on dev while it trains, and on dev and test after."""

from typing import Any

import numpy as np
import scipy.special

from awe_keras._utils import console
from awe_keras.data.pairs import Splits
from awe_keras.evaluation import answers, calibration
from awe_keras.export.predictor import Predictor
from awe_keras.models.bundle import Bundle
from awe_keras.training import balancing
from awe_keras.training.loop.training_loop import Figures
from awe_keras.training.task import Task

# With fewer dev pairs than this, a single pair can halve or double the
# temperature.
_FEWEST_PAIRS_TO_CALIBRATE = 30


class DevSet:
    """Scores the model of a task on dev, and calibrates it there.

    Attributes:
        choose_by: The name of the figure that chooses the checkpoint.
        noise: Checkpoints whose figures differ by no more than this are tied.
    """

    def __init__(
        self,
        task: Task,
        splits: Splits,
        class_names: tuple[str, ...],
        is_balanced: bool,
    ) -> None:
        self._logits = task.dev_logits
        self._splits, self._class_names = splits, class_names
        self._is_gold = answers.gold_matrix(splits.dev.labels, class_names)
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
            probabilities, self._class_names, dev.labels, train.labels
        )
        return {
            "dev_accuracy": scored.accuracy,
            "dev_balanced_accuracy": scored.balanced_accuracy,
            "dev_loss": scored.loss,
        }


def final_scores(trained: Bundle, splits: Splits) -> dict[str, Any]:
    """Returns the scores on dev and test, as `metrics.json` holds them."""
    predictor, scores = Predictor(trained), {}
    for name, pairs in (("dev", splits.dev), ("test", splits.test)):
        if pairs is None:
            continue
        answered, truncated = predictor.score(pairs.premises, pairs.hypotheses)
        scored = answers.line_up(
            answered, trained.class_names, pairs.labels, splits.train.labels
        )
        scores[name] = {
            "accuracy": scored.accuracy,
            "balanced_accuracy": scored.balanced_accuracy,
            "recall": scored.recalls,
            "examples": len(pairs),
            "calibration_error": calibration.calibration_error(scored),
            "truncated": int(truncated.sum()),
        }
    return scores
