"""Chooses the words that a model knows, and their vectors."""

import collections
import pathlib

from awe_keras import presets
from awe_keras._utils import files
from awe_keras.data.pairs import Pairs
from awe_keras.text.token_rules import ANSWERS_MARK
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.vectors import (
    spelling,
    vector_archives,
    vector_downloads,
    vector_files,
)
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training.recipes import WordSettings

BUILTIN = "builtin"
# A word is added only if this many rows have it, because the vocabulary ships
# with the model and a rarer word may be someone's name. The rarer words get
# hashed vectors, so training also sees examples of those.
_FEWEST_ROWS = 3


def count_rows(
    pairs: Pairs, max_length: int, version: int = 1
) -> collections.Counter:
    """Counts the unrelated rows that have each word.

    A row does not count for the words of a sentence that an earlier row had.
    So a text with all the claims that were made about it counts once.
    """
    counts: collections.Counter = collections.Counter()
    tokenizer = Tokenizer(max_length=max_length, version=version)
    sides = map(tokenizer.iter_words, (pairs.premises, pairs.hypotheses))
    seen: set[str] = set()
    for sentences in zip(*sides, strict=True):
        by_text = {" ".join(words): words for words in sentences}
        counted = [by_text[text] for text in by_text.keys() & seen]
        counts.update(set().union(*sentences).difference(*counted))
        seen.update(by_text)
    return counts


def file_of(source: files.PathLike) -> pathlib.Path:
    """The file that holds these vectors, downloaded if need be."""
    if source == BUILTIN:
        return presets.WORD_VECTORS
    path = vector_downloads.locate(source)
    return vector_archives.split_archive_path(path)[0]


def load_vectors(
    source: files.PathLike, training_words: collections.Counter
) -> WordVectors:
    """Returns the source's vectors of common and of recurring words.

    Args:
        source: `builtin`, a vector file or a published name.
    """
    if source == BUILTIN:
        return WordVectors.builtin()
    recurring = {w for w, n in training_words.items() if n >= _FEWEST_ROWS}
    vectors = vector_files.read_vectors(
        vector_downloads.locate(source), wanted=recurring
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
        if count >= _FEWEST_ROWS and word not in known and word.isalpha()
    )
    words = [word for _, word in missing[:most_added]]
    if ANSWERS_MARK in training_words and ANSWERS_MARK not in known:
        words.append(ANSWERS_MARK)
    if not words:
        return vectors
    return vectors.joined(spelling.vectors_by_spelling(words, vectors))
