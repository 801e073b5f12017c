"""Mines word pairs, and counts the labels of the sentences that had them."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from awe_keras.data import labels
from awe_keras.training.awe.corpus import Corpus

_CHUNK_ROWS = 128
# This is low because opposites can be far apart. In the built-in vectors,
# "man" and "woman" have a cosine of 0.2.
_LOWEST_COSINE = 0.1


@dataclasses.dataclass(frozen=True)
class LabelCounts:
    """Word pairs, and how the sentence pairs that had them were labelled.

    Attributes:
        premise_rows, hypothesis_rows: Rows of the word vectors, `(pairs,)`.
        counts: `(pairs, 3)`, for entailment, neutral and contradiction.
    """

    premise_rows: np.ndarray
    hypothesis_rows: np.ndarray
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, is_kept: np.ndarray) -> "LabelCounts":
        return LabelCounts(
            self.premise_rows[is_kept],
            self.hypothesis_rows[is_kept],
            self.counts[is_kept],
        )


def summed(parts: Sequence[LabelCounts], num_words: int) -> LabelCounts:
    """Adds up the counts of equal word pairs, and drops those without any."""
    keys = [
        each.premise_rows * num_words + each.hypothesis_rows for each in parts
    ]
    distinct, index = np.unique(np.concatenate(keys), return_inverse=True)
    counts = np.zeros((len(distinct), len(labels.THREE_WAY)))
    np.add.at(counts, index, np.concatenate([each.counts for each in parts]))
    total = LabelCounts(*np.divmod(distinct, num_words), counts)
    return total.take(counts.sum(axis=1) > 0)


def mine(corpus: Corpus) -> tuple[LabelCounts, np.ndarray]:
    """Finds the word pairs that may have decided each sentence pair's label.

    Each hypothesis word that the premise lacks is paired with the most similar
    premise word that the hypothesis lacks. The sentence pair's label counts
    once in all, and its new hypothesis words share that count: the fewer there
    are, the surer it is that they decided the label.

    Returns:
        An entry for each time that a word pair was found, and the row of the
        sentence pair that each entry came from.
    """
    size = len(corpus.vectors.words)
    units = corpus.vectors.units()
    classes = np.array([labels.THREE_WAY.index(role) for role in corpus.roles])
    order = np.argsort(corpus.premises.row_lengths().numpy(), kind="stable")
    found = []
    for start in range(0, len(order), _CHUNK_ROWS):
        rows = order[start : start + _CHUNK_ROWS]
        first = _word_rows(corpus.premises, rows)
        second = _word_rows(corpus.hypotheses, rows)
        is_same = second[:, :, None] == first[:, None, :]
        is_new = (second >= 0) & ~is_same.any(axis=2)
        is_free = (first >= 0) & (first < size) & ~is_same.any(axis=1)
        cosines = units.take(second, 0, mode="clip") @ units.take(
            first, 0, mode="clip"
        ).transpose(0, 2, 1)
        cosines = np.where(is_free[:, None, :], cosines, -1)
        row, place = np.nonzero(
            is_new & (second < size) & (cosines.max(axis=2) > _LOWEST_COSINE)
        )
        closest = first[row, cosines[row, place].argmax(axis=1)]
        shares = 1 / is_new.sum(axis=1)[row]
        found.append((closest, second[row, place], rows[row], shares))

    premise_rows, hypothesis_rows, sentences, shares = map(
        np.concatenate, zip(*found, strict=True)
    )
    counts = np.eye(len(labels.THREE_WAY))[classes[sentences]] * shares[:, None]
    return LabelCounts(premise_rows, hypothesis_rows, counts), sentences


def _word_rows(ids: tf.RaggedTensor, rows: np.ndarray) -> np.ndarray:
    """Returns rows of the word vectors, padded with at least one -1."""
    dense = tf.gather(ids, rows).to_tensor().numpy().astype("int64")
    return np.pad(dense, [(0, 0), (0, 1)]) - 1
