"""The one tokenizer: in training, in Python and inside the SavedModel."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import tensorflow as tf
import tensorflow_text as tf_text

from awe_keras.text import number_rules, token_rules, vocabularies
from awe_keras.text.token_rules import (
    BYTES_PER_TOKEN,
    DEFAULT_MAX_LENGTH,
    LONGEST_MAX_LENGTH,
    UNKNOWN_IDS,
)

_CHUNK_ROWS = 4096


class Tokenizer:
    """Turns text into word ids, with TensorFlow ops that TF Serving has.

    Text is case-folded and NFKC-normalised, then split into words, numbers
    and single symbols. Each Chinese or Japanese character is a token, and so
    is the `n't` of a contraction. Invalid UTF-8 counts as a space.

    Id 0 is padding and `vocabulary[i]` has id `i + 1`. Any other word gets
    one of `UNKNOWN_IDS` further ids, from a hash that never changes.

    Version 2 also gives one form to numbers, contractions, quotes and dashes,
    and drops emoji. A number's id is then its value's; see `number_rules`.

    Args:
        vocabulary: Distinct words. They are case-folded, as texts are.
        max_length: Tokens kept from each text.
        version: 1 or 2. A model needs the version that it was trained with.

    >>> tokenizer = Tokenizer(["a", "dog"], max_length=3)
    >>> tokenizer.words(["A dog isn't", "ÉTÉ!"])
    [['a', 'dog', 'is'], ['été', '!']]
    >>> tokenizer(["A dog", "dog"]).numpy().tolist()
    [[1, 2], [2, 0]]
    >>> Tokenizer(version=2).words(["It can’t cost $1,000", "minus five %"])
    [['it', 'can', 'not', 'cost', '1000', 'dollars'], ['-5', 'percent']]
    """

    def __init__(
        self,
        vocabulary: Sequence[str] = (),
        max_length: int = DEFAULT_MAX_LENGTH,
        version: int = 1,
    ) -> None:
        if not 1 <= max_length <= LONGEST_MAX_LENGTH:
            raise ValueError(
                f"Expected `max_length` from 1 to {LONGEST_MAX_LENGTH}. "
                f"Received: {max_length}."
            )
        self._rules = token_rules.rules_of(version)
        self.version = version
        self.vocabulary = vocabularies.folded(vocabulary)
        self.max_length = max_length
        entries = ["", *self.vocabulary]
        if len(set(entries)) < len(entries):
            raise ValueError(
                "Expected distinct, non-empty words in `vocabulary`."
            )
        self.table = tf.lookup.StaticVocabularyTable(
            tf.lookup.KeyValueTensorInitializer(
                entries, np.arange(len(entries), dtype="int64")
            ),
            num_oov_buckets=UNKNOWN_IDS,
        )

    @property
    def vocabulary_size(self) -> int:
        """The number of ids below the unknown words', padding included."""
        return len(self.vocabulary) + 1

    def __call__(self, texts: Any) -> tf.Tensor:
        """Returns `int32[batch, length]` ids, padded with 0."""
        return self.encode_padded(texts)[0]

    def split(self, texts: Any) -> tuple[tf.RaggedTensor, tf.Tensor]:
        """Returns each text's tokens, and whether the text was cut."""
        tokens, truncated = self._split_whole(texts)
        return tokens[:, : self.max_length], truncated

    def _split_whole(self, texts: Any) -> tuple[tf.RaggedTensor, tf.Tensor]:
        if isinstance(texts, str | bytes):
            raise ValueError("Expected a list of texts. Received: one text.")
        if isinstance(texts, list | tuple):
            texts = as_string_tensor(texts)
        max_bytes = self.max_length * BYTES_PER_TOKEN
        too_many_bytes = tf.strings.length(texts) > max_bytes
        texts = tf.strings.unicode_transcode(
            tf.strings.substr(texts, 0, max_bytes),
            "UTF-8",
            "UTF-8",
            replacement_char=ord(" "),
        )
        texts = _rewritten(texts, self._rules.before_folding)
        texts = tf_text.case_fold_utf8(texts)
        texts = _rewritten(texts, self._rules.after_folding)
        tokens = tf.strings.split(texts)
        too_many_tokens = tokens.row_lengths() > self.max_length
        return tokens, too_many_bytes | too_many_tokens

    def encode(self, texts: Any) -> tuple[tf.RaggedTensor, tf.Tensor]:
        """Returns each text's `int32` ids, and whether the text was cut."""
        tokens, truncated = self.split(texts)
        return self.look_up(tokens), truncated

    def encode_padded(self, texts: Any) -> tuple[tf.Tensor, tf.Tensor]:
        """Like `encode`, with the ids padded with 0 to the longest row."""
        tokens, truncated = self._split_whole(texts)
        # Cutting while padding spares the many ops of a ragged slice.
        longest = tf.clip_by_value(
            tf.reduce_max(tokens.row_lengths()), 0, self.max_length
        )
        shape = tf.stack([tokens.nrows(), longest])
        return self.look_up(tokens).to_tensor(shape=shape), truncated

    def look_up(self, tokens: tf.RaggedTensor) -> tf.RaggedTensor:
        ids = tf.cast(self.table.lookup(tokens.values), tf.int32)
        if self._rules.has_number_ids:
            ids = _with_number_ids(tokens.values, ids)
        return tokens.with_values(ids)

    def words(self, texts: Iterable[str]) -> list[list[str]]:
        """Returns each text's tokens as Python strings."""
        return list(self.iter_words(texts))

    def iter_words(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """Like `words`, without holding every text's tokens at once."""
        for chunk in in_chunks(texts):
            tokens, _ = self.split(chunk)
            lines = tf.strings.reduce_join(tokens, axis=1, separator=" ")
            for line in lines.numpy():
                yield [word.decode() for word in line.split()]


def _rewritten(
    texts: tf.Tensor, steps: Sequence[token_rules.Step]
) -> tf.Tensor:
    for step in steps:
        new = texts
        if step.only_if:
            # The other texts go through as empty strings, at almost no cost.
            wanted = f"(?s).*(?:{step.only_if}).*"
            is_due = tf.strings.regex_full_match(texts, wanted)
            new = tf.where(is_due, texts, "")
        for pattern, replacement in step.rewrites:
            new = tf.strings.regex_replace(new, pattern, replacement)
        texts = tf.where(is_due, new, texts) if step.only_if else new
    return texts


def _with_number_ids(tokens: tf.Tensor, ids: tf.Tensor) -> tf.Tensor:
    """`number_rules.id_of`, in TensorFlow."""
    is_number = tf.strings.regex_full_match(tokens, number_rules.NUMBER)
    values = tf.strings.to_number(tf.where(is_number, tokens, "0"), tf.float64)
    steps = tf.round(number_rules.ID_SCALE * tf.asinh(values))
    number_ids = number_rules.ZERO_ID + tf.cast(steps, tf.int32)
    return tf.where(is_number, number_ids, ids)


def as_string_tensor(texts: Iterable[str | bytes]) -> tf.Tensor:
    """Converts any Python text, lone surrogates and all."""
    return tf.constant(
        [
            text.encode("utf-8", "surrogatepass")
            if isinstance(text, str)
            else text
            for text in texts
        ],
        tf.string,
    )


def in_chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(texts)
    while chunk := list(itertools.islice(remaining, _CHUNK_ROWS)):
        yield chunk
