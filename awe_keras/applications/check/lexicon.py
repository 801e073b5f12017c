"""What the built-in word vectors and AWE tables know of single words.

They are the same for every model, so a served model checks like a local one.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from awe_keras.applications.check import terms
from awe_keras.awe.awe_tables import RELATION_OFFSET, AweTables
from awe_keras.text.vectors.word_vectors import WordVectors

# The weights were fitted with these.
_TABLES = "general-1"
# Symbols and the numbers to 1,000 come before the commonest words.
_FIRST_WORD = 1000
_LEAST_RARITY = 0.25
# Words that a writer adds without adding a fact.
_VAGUE = (
    "discuss highlight explain describe emphasize various important specific "
    "overall provide involve consider ensure indicate significant aspect "
    "factor situation process approach certain essential typically potential "
    "relevant express"
)


class Lexicon:
    """Takes words as `terms.spelled` gives them."""

    def __init__(self) -> None:
        vectors = WordVectors.builtin()
        self.rows = {word: row for row, word in enumerate(vectors.words)}
        self._codes = vectors.codes
        # The last, for row -1, gives an unknown word a zero vector.
        self._scales = np.append(1 / vectors.code_lengths(), np.float32(0))
        self._tables = AweTables.load(_TABLES)
        vague = self.units(_VAGUE.split()).mean(axis=0)
        self.vague = vague / np.linalg.norm(vague)

    def rarity(self, word: str, term: str) -> float:
        """0 for a function word, and up to 1 for a rare word or a figure."""
        if term in terms.FUNCTION_WORDS:
            return 0.0
        if terms.is_figure(term) or word not in self.rows:
            return 1.0
        rank = max(self.rows[word] - _FIRST_WORD, 1)
        return min(max((math.log(rank) - 3) / 6.5, _LEAST_RARITY), 1.0)

    def units(self, words: Sequence[str]) -> np.ndarray:
        """Vectors of length 1, or zeros for an unknown word."""
        rows = np.array([self.rows.get(word, -1) for word in words], "int64")
        return self._codes[rows] * self._scales[rows, None]

    def relations(
        self, given: Sequence[str], claimed: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the probabilities of entailment and contradiction, by AWE."""
        tables, half = self._tables, self._tables.entailment_dim
        u = tables.premise_table[tables.rows_of(given)]
        v = tables.hypothesis_table[tables.rows_of(claimed)]
        logits = (u * v).reshape(len(u), 2, half).sum(axis=2, dtype="float64")
        entails, contradicts = np.exp(logits.T - RELATION_OFFSET)
        total = 1 + entails + contradicts
        return entails / total, contradicts / total


@functools.cache
def builtin() -> Lexicon:
    return Lexicon()
