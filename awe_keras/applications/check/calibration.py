"""Turns the network's log odds into the checker's."""

import dataclasses
import math
import operator
from collections.abc import Sequence

from awe_keras.applications.check.signals import Reading

# What the checker weighs beside the network's log odds against a part. The
# network learns mostly from answers with one planted fault, and these correct
# for the ways in which real answers differ.
SUMMARIES = (
    # The network's log odds again, but only where they are against the part.
    "suspicion",
    # The network's log odds that any fault is a contradiction.
    "contradicted",
    # The logarithm of how many words the network expects to be wrong.
    "wrong_words",
    # The share of the part's words that the sources lack.
    "new_words",
    # Whether it is an item of a list.
    "is_item",
    # One false alarm blocks a whole answer. These two let the checker ask for
    # more proof against the later sentences of a long one. That matters most
    # when there is no question and the sources are records, as nearly all such
    # sentences are true.
    "lateness",
    "describes_record",
)

# Larger log odds say no more about the kind of a fault.
_SUREST = 4.0


def summaries_of(reading: Reading, totals: Sequence[float]) -> list[float]:
    """Returns the `SUMMARIES` of a part, given its `network.Output.totals`."""
    against, contradicted, _, wrong_words = totals
    return [
        max(against, 0),
        min(max(contradicted, -_SUREST), _SUREST),
        math.log(wrong_words + 0.01),
        *reading.summaries,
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

    def against(self, reading: Reading, totals: Sequence[float]) -> float:
        """The log odds against a part, given its `network.Output.totals`."""
        summaries = summaries_of(reading, totals)
        weighed = map(operator.mul, self.summary_weights, summaries)
        return self.scale * totals[0] + sum(weighed) + self.shift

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
