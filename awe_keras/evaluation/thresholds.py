"""How well scores tell supported claims from the others."""

import dataclasses
from collections.abc import Sequence

import numpy as np


@dataclasses.dataclass(frozen=True)
class Separation:
    """Figures for labelled scores. A claim passes at `score >= threshold`.

    Attributes:
        auc: The chance that a supported claim scores above an unsupported one.
        passed: The share of supported claims that pass.
        blocked: The share of unsupported claims that do not pass.
        best_threshold: The threshold with the highest balanced accuracy.
    """

    auc: float
    passed: float
    blocked: float
    best_threshold: float
    best_balanced_accuracy: float
    _supported_scores: tuple[float, ...] = dataclasses.field(repr=False)

    def threshold_for(self, wrongly_blocked: float) -> float:
        """The highest threshold that blocks at most this share of good rows.

        >>> separation([0.9, 0.4, 0.2], [True, True, False]).threshold_for(0.5)
        0.9
        """
        if not 0 <= wrongly_blocked < 1:
            raise ValueError(
                "Expected `wrongly_blocked` from 0 to below 1. "
                f"Received: {wrongly_blocked!r}."
            )
        scores = self._supported_scores
        return scores[int(wrongly_blocked * len(scores))]

    @property
    def balanced_accuracy(self) -> float:
        return (self.passed + self.blocked) / 2


def separation(
    scores: Sequence[float] | np.ndarray,
    supported: Sequence[bool] | np.ndarray,
    threshold: float = 0.5,
) -> Separation:
    """Measures the scores of supported rows against those of the others.

    >>> found = separation([0.9, 0.4, 0.2], [True, True, False])
    >>> found.auc, found.balanced_accuracy, found.best_threshold
    (1.0, 0.75, 0.3)
    """
    values, gold = np.asarray(scores, float), np.asarray(supported, bool)
    good, bad = np.sort(values[gold]), np.sort(values[~gold])
    if not (len(good) and len(bad)):
        raise ValueError("Expected both supported and unsupported rows.")
    below = np.searchsorted(bad, good) + np.searchsorted(bad, good, "right")
    cuts = np.unique(values)
    accuracies = (
        1
        - np.searchsorted(good, cuts) / len(good)
        + np.searchsorted(bad, cuts) / len(bad)
    ) / 2
    best = int(accuracies.argmax())
    return Separation(
        auc=float(below.mean() / 2 / len(bad)),
        passed=float((good >= threshold).mean()),
        blocked=float((bad < threshold).mean()),
        best_threshold=_between(cuts[best - 1], cuts[best]) if best else 0.0,
        best_balanced_accuracy=float(accuracies[best]),
        _supported_scores=tuple(good.tolist()),
    )


def _between(low: float, high: float) -> float:
    """A number near the middle that is short enough to type."""
    rounded = (round(float(low + high) / 2, digits) for digits in range(2, 17))
    return next((each for each in rounded if low < each <= high), float(high))
