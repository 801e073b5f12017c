"""What the PNG and the HTML page of an explanation have in common."""

import dataclasses

import numpy as np

from awe_keras._utils import terminal

# Blue and orange stay apart for colour-blind readers.
POSITIVE = "#2b7bba"
NEGATIVE = "#e08214"
LEGEND = "Each row is a hypothesis word. A frame marks its best premise word."
_TOKEN_CHARACTERS = 20


@dataclasses.dataclass(frozen=True, eq=False)
class Picture:
    """The contents of a picture.

    Attributes:
        summary: The lines above the maps, each a name and a text.
        maps: Scores by title, `(hypothesis tokens, premise tokens)`.
        premise_effects, hypothesis_effects: In percentage points.
    """

    summary: list[tuple[str, str]]
    effect_title: str
    premise_tokens: list[str]
    hypothesis_tokens: list[str]
    maps: dict[str, np.ndarray]
    premise_effects: np.ndarray
    hypothesis_effects: np.ndarray

    @property
    def effect_scale(self) -> float:
        """The largest effect, but at least 1, so that tiny ones stay pale."""
        effects = np.append(self.premise_effects, self.hypothesis_effects)
        return float(np.abs(effects).max(initial=1.0))


def colour_range(scores: np.ndarray) -> tuple[float, float]:
    """Returns the scores that get no colour and full colour.

    Each map has its own range, since AWE's scores are mostly negative and
    logits have no bounds. The range has a minimum width, so that a map of
    nearly equal scores stays pale.
    """
    low = float(scores.min())
    return low, max(float(scores.max()), low + 0.5)


def best_place(scores: np.ndarray) -> int | None:
    """Returns where the best score is, or None if all show as 0.00."""
    return int(scores.argmax()) if np.abs(scores).max() >= 0.005 else None


def short(token: str) -> str:
    return terminal.printable(token, _TOKEN_CHARACTERS)
