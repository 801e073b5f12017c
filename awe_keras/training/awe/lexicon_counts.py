"""Label counts for WordNet's word pairs, and leaving listed pairs out."""

import re
from collections.abc import Sequence

import numpy as np

from awe_keras._utils import files, input_files
from awe_keras.training.awe import wordnet
from awe_keras.training.awe.label_counts import LabelCounts

# For each relation, the counts of entailment, neutral and contradiction that a
# pair gets: from its first word to its second, and then in reverse.
_COUNTS = {
    wordnet.HYPERNYM: ((1.5, 0, 0), (0.05, 0.7, 0)),
    wordnet.SYNONYM: ((1.2, 0.1, 0), (0, 0, 0)),
    wordnet.DERIVED: ((0.5, 0.1, 0), (0, 0, 0)),
    wordnet.ANTONYM: ((0, 0, 3), (0, 0, 3)),
    wordnet.SIBLING: ((0, 0.15, 0.3), (0, 0.15, 0.3)),
}
# A pair counts for less if a word of it is not among this many common ones.
_COMMON_WORDS = 6000


def of_wordnet(folder: files.PathLike, words: Sequence[str]) -> LabelCounts:
    """Counts WordNet's pairs among `words`, which are in order of frequency."""
    pairs = wordnet.word_pairs(folder, words)
    places = {word: row for row, word in enumerate(words)}
    rows = np.array([(places[p.first], places[p.second]) for p in pairs], int)
    first, second = rows.reshape(-1, 2).T
    weights = np.sqrt(
        _COMMON_WORDS / np.maximum([first, second], _COMMON_WORDS)
    )
    counts = np.reshape([_COUNTS[p.relation] for p in pairs], (-1, 2, 3))
    counts = counts * weights.prod(axis=0)[:, None, None]
    return LabelCounts(
        np.concatenate([first, second]),
        np.concatenate([second, first]),
        np.concatenate([counts[:, 0], counts[:, 1]]),
    )


def without(
    mined: LabelCounts, path: files.PathLike, words: Sequence[str]
) -> LabelCounts:
    """Drops the word pairs that a file lists, one at the start of each line.

    A listed pair is dropped in both directions, and with any ending.
    """
    with (
        input_files.opened(path) as stream,
        input_files.as_text(stream, input_files.name_of(path)) as text,
    ):
        content = text.read()
    if input_files.has_bad_bytes(content):
        raise ValueError(f"{path} is not valid UTF-8. Save it as UTF-8.")
    lines = content.lower().splitlines()
    listed = {frozenset(map(_stem, line.split()[:2])) for line in lines}
    stems = list(map(_stem, words))
    rows = zip(mined.premise_rows, mined.hypothesis_rows, strict=True)
    kept = [frozenset((stems[a], stems[b])) not in listed for a, b in rows]
    return mined.take(np.array(kept, bool))


def _stem(word: str) -> str:
    """Removes a word's ending, erring on the side of removing too much.

    >>> {_stem(word) for word in ["hop", "hops", "hopped", "hopping"]}
    {'hop'}
    """
    bare = re.sub(r"(?<=...)(?:ing|ed|s)$", "", word).rstrip("eiy")
    return re.sub(r"(.)\1$", r"\1", bare)
