"""Mines word pairs with the labels of the sentence pairs that they stood in."""

import dataclasses

import numpy as np
import tensorflow as tf

from awe_keras.data import labels
from awe_keras.training.awe.corpus import Corpus

_CHUNK_ROWS = 128
# Low, because opposites can be far apart: "man" and "woman" have 0.2 in the
# built-in vectors.
_LOWEST_COSINE = 0.1


@dataclasses.dataclass(frozen=True)
class LabelCounts:
    """Distinct word pairs, and how their sentence pairs were labelled.

    Attributes:
        premise_rows, hypothesis_rows: Rows of the word vectors, `(pairs,)`.
        counts: `(pairs, 3)`, for entailment, neutral and contradiction.
    """

    premise_rows: np.ndarray
    hypothesis_rows: np.ndarray
    counts: np.ndarray


@dataclasses.dataclass(frozen=True)
class Meetings:
    """Word pairs, with an entry for each sentence pair that they occur in.

    Attributes:
        keys: `premise_row * num_words + hypothesis_row`.
        sentences: The sentence pair's row.
        classes: Its label's place in `labels.THREE_WAY`.
        shares: The word pair's share of that label.
    """

    keys: np.ndarray
    sentences: np.ndarray
    classes: np.ndarray
    shares: np.ndarray
    num_words: int

    def counted(self, is_used: np.ndarray) -> LabelCounts:
        """Adds up the labels of the sentence pairs that `is_used` marks."""
        kept = is_used[self.sentences]
        distinct, index = np.unique(self.keys[kept], return_inverse=True)
        counts = np.zeros((len(distinct), len(labels.THREE_WAY)))
        np.add.at(counts, (index, self.classes[kept]), self.shares[kept])
        return LabelCounts(*np.divmod(distinct, self.num_words), counts)


def find_meetings(corpus: Corpus) -> Meetings:
    """Pairs each new hypothesis word with its closest unmatched premise word.

    A word is new, or unmatched, if the other sentence lacks it. A sentence
    pair's label counts once in all, shared between its new words: the fewer
    there are, the surer it is that they decided the label.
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
        keys = closest * size + second[row, place]
        found.append((keys, rows[row], 1 / is_new.sum(axis=1)[row]))

    keys, sentences, shares = map(np.concatenate, zip(*found, strict=True))
    return Meetings(keys, sentences, classes[sentences], shares, size)


def _word_rows(ids: tf.RaggedTensor, rows: np.ndarray) -> np.ndarray:
    """Rows of the word vectors, padded with at least one -1."""
    dense = tf.gather(ids, rows).to_tensor().numpy().astype("int64")
    return np.pad(dense, [(0, 0), (0, 1)]) - 1
