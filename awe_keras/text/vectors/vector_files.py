"""Reading the words that matter from a word-vector file of any size."""

import contextlib
import os
from collections.abc import Collection

import numpy as np

from awe_keras._utils import array_files, console, files, input_files
from awe_keras.text import texts
from awe_keras.text.vectors import vector_archives, vector_formats
from awe_keras.text.vectors.word_vectors import WordVectors


def read_vectors(
    path: files.PathLike, wanted: Collection[str] = (), common: int = 80_000
) -> WordVectors:
    """Streams a GloVe, word2vec (text or binary) or fastText `.vec` file.

    Words are spelt as the tokenizer spells them. If the file has a word in
    several cases, the lower-case one is kept, or else the first. Entries that
    no token can match are dropped: those with spaces or control characters,
    and those that are not UTF-8.

    Args:
        path: The file: plain, gzipped or zipped. `ARCHIVE.zip/NAME` picks one
            file of an archive that holds several.
        wanted: Tokens to keep wherever they are in the file.
        common: How many words to keep from the start of the file, where the
            commonest are.
    """
    name, wanted = os.fspath(path), frozenset(wanted)
    codes, scales = {}, {}
    ranks: dict[str, int] = {}
    undecodable = 0
    with (
        vector_archives.opened(path) as stream,
        contextlib.closing(vector_formats.entries_of(stream, name)) as entries,
    ):
        for place, spelling, numbers in entries:
            undecodable += input_files.has_bad_bytes(spelling)
            word = texts.fold(spelling)
            if word in ranks:
                if _rank(spelling, word) >= ranks[word]:
                    continue
            elif len(ranks) >= common and word not in wanted:
                continue
            if not word or " " in word or not word.isprintable():
                continue
            try:
                vector = vector_formats.parse(numbers)
            except ValueError as error:
                raise ValueError(f"{place}: {error!s:.100}.") from None
            codes[word], scales[word] = array_files.quantize(vector[None], 127)
            ranks[word] = _rank(spelling, word)
    if not ranks:
        raise ValueError(f"{name} holds no word vectors that can be used.")
    if undecodable:
        console.warn(f"Words skipped in {name} as not UTF-8: {undecodable}.")
    return WordVectors(
        list(ranks),
        np.concatenate(list(codes.values())),
        np.concatenate(list(scales.values())),
    )


def _rank(spelling: str, word: str) -> int:
    """Orders the spellings of one word, best first: fine, ﬁne, Fine."""
    return 0 if spelling == word else 1 if spelling == spelling.lower() else 2
