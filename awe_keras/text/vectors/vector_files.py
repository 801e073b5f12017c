"""Reading the words that matter from a word-vector file of any size."""

import logging
import os
from collections.abc import Collection

import numpy as np

from awe_keras._utils import files, input_files
from awe_keras.text import texts
from awe_keras.text.vectors import vector_archives, vector_formats
from awe_keras.text.vectors.word_vectors import WordVectors

_LARGEST_FLOAT32 = float(np.finfo("float32").max)
_ROUNDING_ROWS = 4096


def read_vectors(
    path: files.PathLike, wanted: Collection[str] = (), common: int = 80_000
) -> WordVectors:
    """Streams a GloVe, word2vec (text or binary) or fastText `.vec` file.

    Words are folded as the tokenizer folds them. Of several casings the
    lower-case one wins, else the first. Entries that hold spaces or control
    characters, or are not UTF-8, are dropped: no token can match them.

    Args:
        path: The file: plain, gzipped or zipped. `ARCHIVE.zip/NAME` picks one
            file of an archive that holds several.
        wanted: Tokens to keep wherever they are in the file.
        common: How many words to keep from the start of the file, where the
            commonest are.
    """
    if common < 0:
        raise ValueError(f"Expected `common` of 0 or more. Received: {common}.")
    name, wanted = os.fspath(path), frozenset(wanted)
    vectors: dict[str, np.ndarray] = {}
    ranks: dict[str, int] = {}
    found = undecodable = 0
    with (
        vector_archives.opened(path) as stream,
        vector_formats.entries_of(stream, name) as entries,
    ):
        for number, spelling, numbers in entries:
            found += 1
            if input_files.SURROGATE.search(spelling):
                undecodable += 1
                continue
            word = texts.fold(spelling)
            if word in ranks:
                if _rank(spelling, word) >= ranks[word]:
                    continue
            elif len(ranks) >= common and word not in wanted:
                continue
            if not word or " " in word or not word.isprintable():
                continue
            vector = entries.parse(number, numbers)
            if not np.abs(vector).max() <= _LARGEST_FLOAT32:
                cause = f"the vector of {spelling!r} holds NaN or infinity"
                raise entries.error(number, cause)
            vectors[word] = vector.astype("float32")
            ranks[word] = _rank(spelling, word)
    if not found:
        raise ValueError(f"{name} holds no word vectors.")
    if not vectors:
        raise ValueError(f"None of the {found} words in {name} can be used.")
    if undecodable:
        logging.getLogger(__name__).warning(
            "Words skipped in %s as they are not UTF-8: %d.", name, undecodable
        )
    return _rounded(vectors)


def _rank(spelling: str, word: str) -> int:
    """Orders the spellings of one word, best first: fine, ﬁne, Fine."""
    return 0 if spelling == word else 1 if spelling == spelling.lower() else 2


def _rounded(vectors: dict[str, np.ndarray]) -> WordVectors:
    # In blocks, as rounding makes several copies of its input.
    words = list(vectors)
    parts = []
    for start in range(0, len(words), _ROUNDING_ROWS):
        block = words[start : start + _ROUNDING_ROWS]
        rows = np.stack([vectors[word] for word in block])
        parts.append(WordVectors.rounded(block, rows))
    return WordVectors(
        words,
        np.concatenate([part.codes for part in parts]),
        np.concatenate([part.scales for part in parts]),
    )
