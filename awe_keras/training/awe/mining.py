"""The paper's rule for finding entailing word pairs."""

import numpy as np

from awe_keras.data import labels
from awe_keras.training.awe.corpus import Corpus

WordPairs = list[tuple[str, str]]


def mine(
    corpus: Corpus, positive_threshold: float, negative_threshold: float
) -> WordPairs:
    """Returns distinct (premise word, hypothesis word) pairs.

    A pair is mined if it occurs in an entailment with a cosine above T+,
    unless it also occurs in a neutral pair with a cosine above T−.
    Contradictions are not used.

    Args:
        positive_threshold: T+.
        negative_threshold: T−.
    """
    keys = np.empty(0, "int64")
    for chunk in corpus.word_pairs(labels.ENTAILMENT):
        # Sorting is several times faster than the hashing of `np.unique`.
        merged = np.sort(np.concatenate([keys, chunk]))
        keys = merged[np.diff(merged, prepend=-1) > 0]
    cosines = corpus.cosines(keys)
    doubtful = keys[cosines > max(positive_threshold, negative_threshold)]
    keys = keys[cosines > positive_threshold]
    for chunk in corpus.word_pairs(labels.NEUTRAL):
        keys = np.setdiff1d(keys, chunk[np.isin(chunk, doubtful)])
    words = corpus.vectors.words
    return [
        (words[first], words[second])
        for first, second in zip(*np.divmod(keys, len(words)), strict=True)
    ]
