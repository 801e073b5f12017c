"""Chooses the words that a model knows, and their vectors."""

import collections
import pathlib
from collections.abc import Iterable

from awe_keras import presets
from awe_keras._utils import files
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.vectors import (
    spelling,
    vector_downloads,
    vector_files,
    vector_streams,
)
from awe_keras.text.vectors.word_vectors import WordVectors

BUILTIN = "builtin"
# Rarer words keep their hashed vectors, so that training meets such vectors
# about as often as later use does.
_FEWEST_SENTENCES = 2
_MOST_ADDED_WORDS = 10_000


def count_words(texts: Iterable[str], max_length: int) -> collections.Counter:
    """Counts the distinct texts that each word occurs in."""
    counts: collections.Counter = collections.Counter()
    tokenizer = Tokenizer(max_length=max_length)
    for words in tokenizer.iter_words(dict.fromkeys(texts)):
        counts.update(set(words))
    return counts


def file_of(source: files.PathLike) -> pathlib.Path:
    """The file that holds these vectors, downloaded if need be."""
    if source == BUILTIN:
        return presets.WORD_VECTORS
    return vector_streams.split_archive_path(vector_downloads.locate(source))[0]


def load_vectors(
    source: files.PathLike, training_words: collections.Counter
) -> WordVectors:
    """Returns vectors for the common words and for the training words.

    Args:
        source: `builtin`, a vector file or a published name.
    """
    if source == BUILTIN:
        vectors = WordVectors.builtin()
    else:
        vectors = vector_files.read_vectors(
            vector_downloads.locate(source), wanted=training_words
        )
    return with_training_words(vectors, training_words)


def with_training_words(
    vectors: WordVectors, training_words: collections.Counter
) -> WordVectors:
    """Adds a row for each recurring training word that has none."""
    known = set(vectors.words)
    missing = sorted(
        (-count, word)
        for word, count in training_words.items()
        if count >= _FEWEST_SENTENCES and word not in known and word.isalpha()
    )
    words = [word for _, word in missing[:_MOST_ADDED_WORDS]]
    if not words:
        return vectors
    return vectors.joined(spelling.vectors_by_spelling(words, vectors))
