"""Calibrates probabilities, so that 80% sure means right 80% of the time."""

from collections.abc import Sequence

import numpy as np

from awe_keras.evaluation.answers import Answers

# A small dev set without a mistake would drive the temperature to zero.
_TEMPERATURE_RANGE = (0.5, 10.0)
_BINS = 15


def fit_temperature(
    logits: np.ndarray, is_gold: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """Returns the divisor of the logits that fits the gold labels best."""
    # Only training calls this, and the light install has no SciPy.
    import scipy.optimize
    import scipy.special

    def loss(temperature: float) -> float:
        logs = scipy.special.log_softmax(logits / temperature, axis=1)
        gold = scipy.special.logsumexp(logs, axis=1, b=is_gold)
        return -np.average(gold, weights=weights)

    best = scipy.optimize.minimize_scalar(loss, bounds=_TEMPERATURE_RANGE)
    return float(best.x)


def fit_log_odds(
    inputs: np.ndarray,
    is_positive: np.ndarray,
    start: Sequence[float],
    weight_of_start: float,
) -> np.ndarray:
    """A logistic regression in which each class weighs the same.

    Args:
        start: A weight for each column, and then the shift. The result is
            pulled towards these values.
        weight_of_start: How strong that pull is, counted in rows of data.
    """
    import scipy.optimize

    positives = is_positive.mean()
    shares = 0.5 / np.where(is_positive, positives, 1 - positives)
    signs = np.where(is_positive, -1, 1)

    def loss(weights: np.ndarray) -> float:
        logits = inputs @ weights[:-1] + weights[-1]
        penalty = weight_of_start * np.square(weights - start).sum() / 4
        return shares @ np.logaddexp(0, signs * logits) + penalty

    return scipy.optimize.minimize(loss, np.array(start, float)).x


def calibration_error(answers: Answers) -> float:
    """The mean gap between confidence and accuracy, in 15 equal bins."""
    rows = np.arange(len(answers.predicted))
    confidence = answers.probabilities[rows, answers.predicted]
    bins = np.minimum((confidence * _BINS).astype(int), _BINS - 1)
    gaps = np.bincount(bins, weights=answers.is_correct - confidence)
    return float(np.abs(gaps).sum() / len(rows))
