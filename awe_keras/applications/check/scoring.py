"""Joins a claim's signals and the model's answers into one probability.

The odds against support are `exp(bias + weights · signals)`.
`python -m scripts.fit_check` fits the weights that ship with each preset.
"""

import functools
import json
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from awe_keras import presets
from awe_keras.applications.check import signals
from awe_keras.data import labels
from awe_keras.data.labels import Prediction

FILE = presets.FOLDER / "check_weights.json"
MODEL_SIGNALS = (
    "doubt",  # The log odds against entailment.
    "contradiction",  # Its log odds.
    "short_contradiction",  # The same where it is likely, and the claim short.
)
# "missing" is log(1 + the sum of the missing words' risks).
NAMES = (*MODEL_SIGNALS, *signals.CLAIM_SIGNALS, "missing")

_TWO_WAY_PRESET = "scitail"
# No model is trusted further than this.
_SUREST = 1e-3
# Words. The models learned from sentences about this long.
_SHORT = 8


class Weights(NamedTuple):
    """`claim` follows `NAMES`, and `word` follows `signals.WORD_SIGNALS`."""

    bias: float
    claim: np.ndarray
    word_bias: float
    word: np.ndarray

    def risks(self, reading: signals.Reading) -> np.ndarray:
        """How much each of `reading.missing` counts against the claim."""
        return np.exp(self.word_bias + reading.word_signals @ self.word)

    def score(
        self, reading: signals.Reading, from_model: Sequence[float]
    ) -> float:
        missing = math.log1p(self.risks(reading).sum())
        against = self.claim @ (*from_model, *reading.signals, missing)
        return 1 / (1 + math.exp(self.bias + against))

    def to_json(self) -> dict[str, dict[str, float]]:
        parts = {
            "claim": (NAMES, self.bias, self.claim),
            "word": (signals.WORD_SIGNALS, self.word_bias, self.word),
        }
        return {
            part: {"bias": round(float(bias), 3)}
            | dict(zip(names, values.round(3).tolist(), strict=True))
            for part, (names, bias, values) in parts.items()
        }


@functools.cache
def weights_for(preset: str | None, knows_contradiction: bool) -> Weights:
    """A model of your own gets those of the preset with classes like its."""
    stored = json.loads(FILE.read_text("utf-8"))
    if preset not in stored:
        kind = presets.GENERAL if knows_contradiction else _TWO_WAY_PRESET
        preset = [name for name in stored if name.startswith(kind)][-1]
    claim, word = stored[preset]["claim"], stored[preset]["word"]
    return Weights(
        claim["bias"],
        np.array([claim[name] for name in NAMES]),
        word["bias"],
        np.array([word[name] for name in signals.WORD_SIGNALS]),
    )


def model_signals(
    reading: signals.Reading, answers: Sequence[Prediction], positive: str
) -> tuple[float, ...]:
    """Averages the log odds of the whole sentence and of its worst clause."""
    doubts = [_log_odds(1 - each.probabilities[positive]) for each in answers]
    denials = [
        _log_odds(each.probabilities.get(labels.CONTRADICTION, 0.5))
        for each in answers
    ]
    doubt, denial = (
        (odds[0] + max(odds[1:] or odds)) / 2 for odds in (doubts, denials)
    )
    shortness = min(_SHORT / len(reading.questions[0].words), 1)
    return doubt, denial, max(denial, 0) * shortness**2


def _log_odds(probability: float) -> float:
    probability = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(probability / (1 - probability))
