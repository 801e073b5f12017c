"""Chooses the words that a model knows, and turns sentences into their ids."""

import collections
import dataclasses
import pathlib

import numpy as np
import tensorflow as tf

from awe_keras import presets
from awe_keras._utils import console, files
from awe_keras.data.pairs import Pairs
from awe_keras.models.bundle import Bundle
from awe_keras.text.number_rules import FIRST_NUMBER_ID
from awe_keras.text.token_rules import ANSWERS_MARK
from awe_keras.text.tokenizer import Tokenizer, in_chunks
from awe_keras.text.vectors import (
    spelling,
    vector_archives,
    vector_downloads,
    vector_files,
)
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training.loop import batching
from awe_keras.training.recipes import Recipe, WordSettings

BUILTIN = "builtin"
# A word is added only if this many rows have it, because the vocabulary ships
# with the model and a rarer word may be someone's name. The rarer words get
# hashed vectors, so training also sees examples of those.
_FEWEST_ROWS = 3
_LEAST_KNOWN_SHARE = 0.5


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    """A model's word vectors, and the tokenizer that gives their ids.

    Attributes:
        given: How many of the words came with a vector. They are the first.
            The others are training words, with vectors made from their
            spelling.
    """

    vectors: WordVectors
    tokenizer: Tokenizer
    given: int

    def encode(self, pairs: Pairs, split: str) -> batching.Examples:
        """Tokenizes a split, and reports how many of its tokens are known."""
        (premises, cut_premises), (hypotheses, cut_hypotheses) = map(
            self._ids_of, (pairs.premises, pairs.hypotheses)
        )
        ids = np.concatenate([premises.values, hypotheses.values])
        if not len(ids):
            raise ValueError(f"The {split} data holds no words.")
        known = np.mean((ids <= self.given) | (ids >= FIRST_NUMBER_ID))
        if split == "train" and known < _LEAST_KNOWN_SHARE:
            raise ValueError(
                f"The word vectors know only {known:.0%} of the training "
                "data's tokens, so a model could not tell what they mean. The "
                "built-in vectors and the presets are English. For another "
                "language, train a new model with its vectors as "
                "`word_vectors`, such as a .vec file of fastText."
            )
        message = f"{len(pairs):,} pairs, {known:.1%} of tokens known"
        if cut := int(np.sum(cut_premises | cut_hypotheses)):
            limit = self.tokenizer.max_length
            message += f", {cut:,} cut to {limit} tokens a sentence"
        console.say(f"{split.capitalize()}: {message}.")
        columns = {"premise": premises, "hypothesis": hypotheses}
        return batching.Examples(columns)

    def _ids_of(self, texts: list[str]) -> tuple[tf.RaggedTensor, np.ndarray]:
        """Returns every text's ids, and which texts were cut."""
        chunks = map(self.tokenizer.encode, in_chunks(texts))
        ids, truncated = zip(*chunks, strict=True)
        return tf.concat(list(ids), axis=0), np.concatenate(truncated)


def choose(
    train: Pairs, recipe: Recipe, start: Bundle | None = None
) -> Vocabulary:
    """Adds the training words to those of `start`, or else of the recipe."""
    if start and start.is_own:
        # A user's model has its own table of words, which we cannot extend.
        words = start.tokenizer.vocabulary
        unused = np.zeros((len(words), 0), "int8"), np.ones(len(words))
        tokenizer = Tokenizer(words, recipe.max_length, start.tokenizer.version)
        return Vocabulary(WordVectors(words, *unused), tokenizer, len(words))
    counts = count_rows(train, recipe.max_length, recipe.tokenizer_version)
    if start:
        return _extended(start.word_vectors(), counts, recipe)
    return for_new_model(counts, recipe)


def for_new_model(
    training_words: collections.Counter, recipe: Recipe
) -> Vocabulary:
    """Returns the recipe's vectors and the training words', at its length."""
    given = load_vectors(recipe.word_vectors, training_words)
    words = _extended(given, training_words, recipe)
    if recipe.vector_length is None:
        return words
    lengths = np.maximum(words.vectors.lengths(), 1e-12)
    if not recipe.equal_lengths:
        lengths = np.median(lengths)
    scaled = words.vectors.scaled(recipe.vector_length / lengths)
    return dataclasses.replace(words, vectors=scaled)


def _extended(
    given: WordVectors, training_words: collections.Counter, recipe: Recipe
) -> Vocabulary:
    vectors = with_training_words(given, training_words, recipe.added_words)
    tokenizer = Tokenizer(
        vectors.words, recipe.max_length, recipe.tokenizer_version
    )
    return Vocabulary(vectors, tokenizer, len(given.words))


def count_rows(
    pairs: Pairs, max_length: int, version: int = 1
) -> collections.Counter:
    """Counts the rows that have each word.

    If a row repeats a sentence of an earlier row, the words of that sentence
    are not counted again. So a text and all the claims about it count once.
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
    """Returns the file that holds these vectors, downloaded if need be."""
    if source == BUILTIN:
        return presets.WORD_VECTORS
    path = vector_downloads.locate(source)
    return vector_archives.split_archive_path(path)[0]


def load_vectors(
    source: files.PathLike | WordVectors, training_words: collections.Counter
) -> WordVectors:
    """Returns the source's vectors of common and of recurring words.

    Args:
        source: `builtin`, a vector file, a published name or the vectors.
    """
    if isinstance(source, WordVectors):
        return source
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
