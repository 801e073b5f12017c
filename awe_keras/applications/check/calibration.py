"""Turns the network's log odds into the checker's."""

import dataclasses
import math

import numpy as np

from awe_keras.applications.check import evidence
from awe_keras.applications.check.signals import CLAIM_SIGNALS, Reading

# The network learns mostly from short answers with one planted fault, in which
# the first three say little. In real answers they say more.
SUMMARIES = (
    "new_words",
    "new_name",
    "new_fact",
    "describes_record",
    "contradicted",
)

_COLUMN = {name: number for number, name in enumerate(CLAIM_SIGNALS)}


def summaries_of(reading: Reading, contradicted: float) -> list[float]:
    """Returns the `SUMMARIES` of a part, each from 0 to 1.

    Args:
        contradicted: The network's log odds of that name.
    """
    signals = reading.claim_signals.astype("float32", copy=False)
    own = signals[signals[:, _COLUMN["is_context"]] == 0].T
    missing = 1 - evidence.sharpened(own[_COLUMN["cosine_in_sources"]])
    return [
        1 - own[_COLUMN["is_in_sources"]].mean(),
        (missing * own[_COLUMN["is_capitalised"]]).max(),
        (own[_COLUMN["is_fact"]] - own[_COLUMN["fact_agrees"]]).max(),
        reading.describes_record,
        sigmoid(contradicted),
    ]


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


@dataclasses.dataclass(frozen=True)
class Calibration:
    """What is fitted on held-out answers, once the network is trained.

    Attributes:
        scale, summary_weights, shift: The log odds against a part of a claim
            are a weighted sum of the network's and of the `SUMMARIES`.
        marked_share: A word is marked if it is at least this likely to be
            wrong, as a share of its claim's likeliest word.
        own_weight, second_weight, joined_shift: Join the checker's log odds
            with those of a second opinion.
        doubt_below, doubt_above: The default second opinion is asked about a
            part whose log odds are this close to the threshold's.
    """

    scale: float = 1.0
    summary_weights: tuple[float, ...] = (0.0,) * len(SUMMARIES)
    shift: float = 0.0
    marked_share: float = 0.5
    own_weight: float = 0.5
    second_weight: float = 0.5
    joined_shift: float = 0.0
    doubt_below: float = 2.0
    doubt_above: float = 2.0

    def against(self, logits: np.ndarray, summaries: np.ndarray) -> np.ndarray:
        """Takes the network's log odds and the summaries of some parts."""
        return (
            self.scale * logits + summaries @ self.summary_weights + self.shift
        )

    def rescaled(self, factor: float, shift: float) -> "Calibration":
        """Gives `factor * against + shift` in place of `against`."""
        return dataclasses.replace(
            self,
            scale=self.scale * factor,
            summary_weights=tuple(
                factor * each for each in self.summary_weights
            ),
            shift=self.shift * factor + shift,
        )
