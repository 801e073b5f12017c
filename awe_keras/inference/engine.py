"""Text in, probabilities out: what the applications need of a model."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class Engine(Protocol):
    class_names: tuple[str, ...]
    entailment_label: str | None
    max_length: int

    def score(
        self, premises: Sequence[str], hypotheses: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns each pair's probabilities, and whether its text was cut."""

    def alignments(
        self, premise: str, hypothesis: str
    ) -> dict[str, np.ndarray]:
        """Returns one row of the `alignments` signature."""
