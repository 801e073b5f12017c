"""Text in, probabilities out: what the applications need of a model."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

SCORES = ("similarity", "awe")


class Alignments(NamedTuple):
    """The tokens that a model read, and how it matched them.

    Attributes:
        scores: `similarity` and `awe`, as far as the model has them, each
            `(premise tokens, hypothesis tokens)`.
    """

    premise_tokens: list[str]
    hypothesis_tokens: list[str]
    scores: dict[str, np.ndarray]


class Engine(Protocol):
    class_names: tuple[str, ...]
    entailment_label: str | None
    max_length: int
    vocabulary: list[str]

    def score(
        self, premises: Sequence[str], hypotheses: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns each pair's probabilities, and whether its text was cut."""

    def alignments(self, premise: str, hypothesis: str) -> Alignments:
        """Looks inside the model, for one pair."""
