"""Labelled sentence pairs as word ids, and the word pairs within them."""

import dataclasses
from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from awe_keras.data import labels
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training.loop.batching import Examples

_CHUNK_WORD_PAIRS = 2_000_000
_CHUNK_COSINES = 4096


class NoWordPairsError(ValueError):
    """The data gives no word pairs, so no AWE tables can be learned."""


@dataclasses.dataclass(frozen=True)
class Corpus:
    """The labelled sentence pairs that word pairs are mined from.

    Attributes:
        premises, hypotheses: Ids, where `vectors.words[i]` has id `i + 1`.
        roles: `entailment`, `neutral` or `contradiction` for each pair.
    """

    premises: tf.RaggedTensor
    hypotheses: tf.RaggedTensor
    roles: np.ndarray
    vectors: WordVectors

    @classmethod
    def of(
        cls,
        examples: Examples,
        gold: list[str],
        entailment_label: str | None,
        vectors: WordVectors,
    ) -> "Corpus":
        if entailment_label is None:
            raise NoWordPairsError(
                "No class means entailment. Name one with `entailment_label`."
            )
        roles = roles_of(gold, entailment_label)
        columns = examples.columns
        return cls(columns["premise"], columns["hypothesis"], roles, vectors)

    def word_pairs(self, role: str) -> Iterator[np.ndarray]:
        """Yields every pair of known words in the sentence pairs of one role.

        A word pair is given as one number, its key:
        `premise_row * len(vectors.words) + hypothesis_row`. The keys come in
        chunks, to bound memory.
        """
        size = len(self.vectors.words)
        rows = np.flatnonzero(self.roles == role)
        premise_ids, premise_starts, premise_lengths = _parts(self.premises)
        other_ids, other_starts, other_lengths = _parts(self.hypotheses)
        counts = premise_lengths * other_lengths
        chunk_of = np.cumsum(counts[rows]) // _CHUNK_WORD_PAIRS
        for chunk in np.split(rows, np.flatnonzero(np.diff(chunk_of)) + 1):
            row = np.repeat(chunk, counts[chunk])
            firsts = np.cumsum(counts[chunk]) - counts[chunk]
            place = np.arange(len(row)) - np.repeat(firsts, counts[chunk])
            down, across = np.divmod(place, other_lengths[row])
            first = premise_ids[premise_starts[row] + down] - 1
            second = other_ids[other_starts[row] + across] - 1
            is_known = (first < size) & (second < size)
            yield (first * size + second)[is_known]

    def cosines(self, keys: np.ndarray) -> np.ndarray:
        """Returns the cosine between the vectors of each key's two words."""
        codes = self.vectors.codes
        cosines = np.empty(len(keys), "float32")
        lengths = self.vectors.code_lengths()
        for start in range(0, len(keys), _CHUNK_COSINES):
            chunk = slice(start, start + _CHUNK_COSINES)
            first, second = np.divmod(keys[chunk], len(codes))
            products = np.einsum(
                "ij,ij->i",
                codes[first].astype("float32"),
                codes[second].astype("float32"),
            )
            cosines[chunk] = products / np.maximum(
                lengths[first] * lengths[second], 1.0
            )
        return np.minimum(cosines, 1.0)  # Rounding can give more than 1.


def roles_of(names: list[str], entailment_label: str) -> np.ndarray:
    """Maps every label to entailment, contradiction or, by default, neutral."""
    roles = {
        labels.CONTRADICTION: labels.CONTRADICTION,
        entailment_label: labels.ENTAILMENT,
    }
    return np.array([roles.get(name, labels.NEUTRAL) for name in names], object)


def _parts(ids: tf.RaggedTensor) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    splits = ids.row_splits.numpy()
    return ids.values.numpy().astype("int64"), splits[:-1], np.diff(splits)
