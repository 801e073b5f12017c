"""The tokenizer's rules in plain Python, for answering without TensorFlow."""

import collections
import functools
import itertools
import re
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from awe_keras.text import (
    fingerprints,
    number_rules,
    token_rules,
    unicode_tables,
)
from awe_keras.text.rewriter import Rewriter

_NUMBER = re.compile(number_rules.NUMBER, re.ASCII)
_BAD_BYTE = re.compile("[\udc80-\udcff]")


class Encoded(NamedTuple):
    """Some texts, as a list of their distinct words and places in that list.

    Attributes:
        words: The ids of the distinct words, after the 0 of padding.
        places: `(texts, longest text)`, each token's place in `words`.
        lengths, is_cut: Each text's number of tokens, and whether it was cut.
    """

    words: np.ndarray
    places: np.ndarray
    lengths: np.ndarray
    is_cut: np.ndarray


class PlainTokenizer:
    """Gives the tokens and ids of `Tokenizer` with the same arguments.

    >>> tokenizer = PlainTokenizer(["a", "dog"], max_length=3)
    >>> tokenizer.split("A dog isn't")
    (['a', 'dog', 'is'], True)
    >>> tokenizer.look_up(["dog", "a"])
    [2, 1]
    >>> words, places, _, _ = tokenizer.encode(["dog", "a dog"])
    >>> words[places].tolist()
    [[2, 0], [1, 2]]
    """

    def __init__(
        self,
        vocabulary: Sequence[str] = (),
        max_length: int = token_rules.DEFAULT_MAX_LENGTH,
        version: int = 1,
    ) -> None:
        self.max_length = max_length
        self._before, self._after = _rewriters(version)
        self._ids = _shared_ids(tuple(vocabulary), version)

    @property
    def known_ids(self) -> Mapping[str, int]:
        """The id of each word of the vocabulary."""
        return self._ids

    def split(self, text: str) -> tuple[list[str], bool]:
        """Returns the text's tokens, and whether it was cut."""
        max_bytes = self.max_length * token_rules.BYTES_PER_TOKEN
        is_cut, text = len(text) > max_bytes, text[:max_bytes]
        if not text.isascii():
            data = text.encode("utf-8", "surrogatepass")
            is_cut |= len(data) > max_bytes
            text = data[:max_bytes].decode("utf-8", "surrogateescape")
            # No rule before case folding changes an ASCII text.
            text = self._before(_BAD_BYTE.sub(" ", text))
        tokens = self._after(unicode_tables.case_fold(text)).split()
        is_cut |= len(tokens) > self.max_length
        return tokens[: self.max_length], is_cut

    def look_up(self, tokens: Iterable[str]) -> list[int]:
        return list(map(self._ids.__getitem__, tokens))

    def encode(self, texts: Sequence[str]) -> Encoded:
        """Splits each distinct text, and looks up each distinct word, once."""
        distinct_texts, rows = _numbered(texts, start=0)
        tokens, is_cut = zip(*map(self.split, distinct_texts), strict=True)
        words, numbers = _numbered(itertools.chain(*tokens), start=1)
        lengths = np.array(list(map(len, tokens)))
        # Layers need a token to work on, even if every text is empty.
        is_real = np.arange(max(lengths.max(), 1)) < lengths[:, None]
        places = np.zeros(is_real.shape, "int32")
        places[is_real] = numbers
        return Encoded(
            np.array([0, *self.look_up(words)], "int32"),
            places[rows],
            lengths[rows],
            np.array(is_cut)[rows],
        )


def _numbered(items: Iterable[str], start: int) -> tuple[list[str], np.ndarray]:
    """Numbers the distinct items. Returns them, and each item's number."""
    numbers: dict[str, int] = collections.defaultdict(
        itertools.count(start).__next__
    )
    found = np.fromiter(map(numbers.__getitem__, items), "int32")
    return list(numbers), found


class _Ids(dict[str, int]):
    """Each word's id. Unknown words are not kept, so memory stays flat."""

    def __init__(
        self, vocabulary: Sequence[str], rules: token_rules.Rules
    ) -> None:
        self._first_unknown = len(vocabulary) + 1
        self._has_number_ids = rules.has_number_ids
        super().__init__(zip(vocabulary, range(1, self._first_unknown)))  # noqa: B905
        if self._has_number_ids:
            # Comparing the first character spares most words the pattern.
            for word in vocabulary:
                if word < ":" and _NUMBER.fullmatch(word):
                    del self[word]

    def __missing__(self, word: str) -> int:
        if self._has_number_ids and _NUMBER.fullmatch(word):
            return number_rules.id_of(float(word))
        hashed = fingerprints.fingerprint64(word.encode())
        return self._first_unknown + hashed % token_rules.UNKNOWN_IDS


_ids_in_use: weakref.WeakValueDictionary[tuple[tuple[str, ...], int], _Ids] = (
    weakref.WeakValueDictionary()
)


def _shared_ids(vocabulary: tuple[str, ...], version: int) -> _Ids:
    """Models with the same words, as `general` and the checker, share them."""
    ids = _ids_in_use.get((vocabulary, version))
    if ids is None:
        ids = _Ids(vocabulary, token_rules.rules_of(version))
        _ids_in_use[vocabulary, version] = ids
    return ids


@functools.cache
def _rewriters(version: int) -> tuple[Rewriter, Rewriter]:
    """Returns the rewriters for before case folding, and for after it."""
    rules = token_rules.rules_of(version)
    return Rewriter(rules.before_folding), Rewriter(rules.after_folding)
