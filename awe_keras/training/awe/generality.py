"""How general each word is, as one direction among the word vectors."""

import numpy as np

from awe_keras.training.awe.label_counts import LabelCounts

_RIDGE = 20.0
_CHUNK_PAIRS = 20_000


def generality_of(mined: LabelCounts, units: np.ndarray) -> np.ndarray:
    """Scores every word, so that "animal" scores above "dog".

    A ridge regression makes the hypothesis word of each entailing pair score
    above its premise word. The score is linear in the word's vector, so it also
    works for words that were never mined. It has mean 0 and deviation 1.

    Args:
        units: The word vectors, of length 1.
    """
    moments = _RIDGE * np.eye(units.shape[1])
    target = np.zeros(units.shape[1])
    entailed = np.flatnonzero(mined.counts[:, 0])
    for pairs in np.array_split(entailed, 1 + len(entailed) // _CHUNK_PAIRS):
        steps = (
            units[mined.hypothesis_rows[pairs]]
            - units[mined.premise_rows[pairs]]
        )
        weighted = steps * np.sqrt(mined.counts[pairs, :1], dtype="float32")
        moments += weighted.T @ steps
        target += weighted.sum(axis=0)
    scores = units @ np.linalg.solve(moments, target).astype("float32")
    return (scores - scores.mean()) / max(scores.std(), 1e-12)
