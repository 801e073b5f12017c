"""Chooses the words that a model knows, and their vectors."""

import collections
import pathlib
from collections.abc import Iterable

from awe_keras import presets
from awe_keras._utils import files
from awe_keras.text.token_rules import ANSWERS_MARK
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.vectors import (
    spelling,
    vector_downloads,
    vector_files,
    vector_streams,
)
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training.recipes import WordSettings

BUILTIN = "builtin"
# Rarer words keep their hashed vectors, so that training meets such vectors
# about as often as later use does.
_FEWEST_SENTENCES = 2


def count_words(
    texts: Iterable[str], max_length: int, version: int = 1
) -> collections.Counter:
    """Counts the distinct texts that each word occurs in."""
    counts: collections.Counter = collections.Counter()
    tokenizer = Tokenizer(max_length=max_length, version=version)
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
    """Returns the source's vectors of common words and of training words.

    Args:
        source: `builtin`, a vector file or a published name.
    """
    if source == BUILTIN:
        return WordVectors.builtin()
    vectors = vector_files.read_vectors(
        vector_downloads.locate(source), wanted=training_words
    )
    words = set(filter(str.isalpha, training_words))
    if words and words.isdisjoint(vectors.words):
        examples = ", ".join(f"{word!r:.30}" for word in vectors.words[:3])
        raise ValueError(
            f"No word of the training pairs is in {source}, whose entries look "
            f"like {examples}. Expected plain words of the same language, "
            "without a prefix or a tag."
        )
    return vectors


def with_training_words(
    vectors: WordVectors,
    training_words: collections.Counter,
    most_added: int = WordSettings.added_words,
) -> WordVectors:
    """Adds a row for each recurring training word that has none."""
    known = set(vectors.words)
    missing = sorted(
        (-count, word)
        for word, count in training_words.items()
        if count >= _FEWEST_SENTENCES and word not in known and word.isalpha()
    )
    words = [word for _, word in missing[:most_added]]
    if ANSWERS_MARK in training_words and ANSWERS_MARK not in known:
        words.append(ANSWERS_MARK)
    if not words:
        return vectors
    return vectors.joined(spelling.vectors_by_spelling(words, vectors))
