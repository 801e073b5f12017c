"""How general each word is, as one direction among the word vectors."""

import numpy as np

from awe_keras.training.awe.label_counts import LabelCounts

_RIDGE = 20.0
_CHUNK_PAIRS = 20_000


def generality_of(mined: LabelCounts, units: np.ndarray) -> np.ndarray:
    """Scores every word, so that entailed words score above their premises.

    The scores have mean 0 and deviation 1. Being linear, they carry over to
    words and pairs that were never mined, where the tables only guess.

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
