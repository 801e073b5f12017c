"""Turns text into the network's token ids, and those into vectors."""

import bisect
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from awe_keras.applications.check.facts import finding
from awe_keras.applications.check.facts.fact import Fact, Kind
from awe_keras.applications.check.reading.excerpts import Span
from awe_keras.text import number_rules
from awe_keras.text.plain_tokenizer import PlainTokenizer

_WORD = re.compile(
    # The first alternative, a plain word before a space, is only for speed.
    # The others would match it too.
    r" ?([A-Za-z]{1,40}+(?= )"
    r"|(?:[A-Za-z]\.){2,6}|[A-Za-z]{1,12}-[A-Za-z]{2,12}\b(?!['-])"
    r"|[^\W\d_]{1,40}(?:[\u0300-\u036f]+[^\W\d_]{0,40}){0,8}"
    r"(?:'[a-zA-Z]{1,2}\b)?"
    r"|\d{1,20}(?:st|nd|rd|th|(?:\.\d{1,20}){1,8})?|[<>]=|[^\s_])"
)
# The tokenizer does nothing to a word of letters but lower its case, unless it
# is one of these.
_REWRITTEN = re.compile(f"cannot|{number_rules.HAS_NUMBER_WORD}")
_JOINED_BY_MARKS = re.compile(r"(?:[a-z]\.)+|[a-z]+-[a-z]+")
_RESPELT = {
    **{
        f"{verb}nt": f"{verb}n't"
        for verb in "do does did is are was were has have had ca wo could "
        "should would must".split()
    },
    **dict.fromkeys(("≤", "<="), "at most"),
    **dict.fromkeys(("≥", ">="), "at least"),
    **dict.fromkeys("~≈", "about"),
    "&": "and",
}
# Symbols and numbers come first in the vocabulary, and then the commonest word.
_COMMONEST_WORD = "the"
# The rows and the columns of a block of cosines.
_BLOCK = 16, 60


def cosines_of(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Returns `first @ second.T`, for two tables of unit vectors.

    NumPy hands a large product to threads of its own, which then wait busily
    and take several times the CPU time. So the product is split into blocks
    that are small enough for NumPy to compute on the calling thread.
    """
    rows, columns = _BLOCK
    whole = len(first) // rows * rows
    blocks = first[:whole].reshape(-1, rows, first.shape[1])
    cosines = np.empty((len(first), len(second)), "float32")
    for start in range(0, len(second), columns):
        own = second[start : start + columns].T
        target = cosines[:, start : start + columns]
        target[:whole] = (blocks @ own).reshape(whole, own.shape[1])
        target[whole:] = first[whole:] @ own
    return cosines


def padded(rows: Sequence[Any], filler: int = 0) -> np.ndarray:
    """Stacks rows of any lengths. Even empty rows get one column."""
    first = np.asarray(rows[0])
    shape = len(rows), max(1, *map(len, rows)), *first.shape[1:]
    table = np.full(shape, filler, first.dtype)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table


class PlacedFact(NamedTuple):
    """A fact, whose ids are `ids[first:last]`."""

    first: int
    last: int
    fact: Fact


class Tokens(NamedTuple):
    """A text's ids, and its facts in order."""

    ids: list[int]
    facts: list[PlacedFact]

    def part(self, first: int, last: int) -> "Tokens":
        earlier = bisect.bisect(self.facts, first, key=lambda each: each.last)
        later = bisect.bisect_left(
            self.facts, last, key=lambda each: each.first
        )
        facts = [
            PlacedFact(max(start - first, 0), min(end, last) - first, fact)
            for start, end, fact in self.facts[earlier:later]
        ]
        return Tokens(self.ids[first:last], facts)

    def windows(self, length: int) -> list[tuple[slice, "Tokens"]]:
        """Cuts over-long text into stretches that overlap by a quarter."""
        if len(self.ids) <= length:
            return [(slice(None), self)] if self.ids else []
        stride = length * 3 // 4
        return [
            (slice(first, first + length), self.part(first, first + length))
            for first in range(0, len(self.ids) - length + stride, stride)
        ]


class Vocabulary:
    """The network's words and their vectors.

    Args:
        codes: The vector of each id, in any scale. Row 0 is for padding.
    """

    def __init__(self, words: Sequence[str], codes: np.ndarray) -> None:
        self._tokenizer = PlainTokenizer(words, version=2)
        self._codes = codes
        self.words = self._tokenizer.known_ids
        self._first_rank = self.words[_COMMONEST_WORD] - 1
        self.ids_of = functools.lru_cache(maxsize=2**16)(self._ids_of)

    def _ids_of(self, word: str) -> list[int]:
        lowered = word.lower()
        is_plain = word.isascii() and word.isalpha() and lowered not in _RESPELT
        if is_plain and not _REWRITTEN.match(lowered):
            return [self.words[lowered]]
        text = _RESPELT.get(lowered, word)
        # "Wi-Fi" is "WiFi", and "U.S." is "US".
        joined = lowered.replace("-", "").replace(".", "")
        if _JOINED_BY_MARKS.fullmatch(lowered) and joined in self.words:
            text = joined
        return self._tokenizer.look_up(self._tokenizer.split(text)[0])

    def ids_of_fact(self, fact: Fact) -> list[int]:
        if fact.kind is Kind.ADDRESS:  # One word, which matches only itself.
            return self._tokenizer.look_up([f"<{fact.spelling!a}>"])
        return self.ids_of(fact.spelling)

    def tokens(self, text: str) -> Tokens:
        """Tokenizes a text. Each fact is read in its standard spelling."""
        ids: list[int] = []
        facts, done = [], 0
        for fact in finding.facts_in(text):
            ids += self._ids_in(text, done, fact.start)
            own = self.ids_of_fact(fact)
            facts.append(PlacedFact(len(ids), len(ids) + len(own), fact))
            ids += own
            done = fact.end
        ids += self._ids_in(text, done, len(text))
        return Tokens(ids, facts)

    def spans(self, text: str, tokens: Tokens) -> list[Span]:
        """Returns the characters that each of a text's tokens stands for."""
        spans: list[Span] = []
        done = 0
        for first, last, fact in tokens.facts:
            spans += self._spans_in(text, done, fact.start)
            spans += [(fact.start, fact.end)] * (last - first)
            done = fact.end
        return spans + self._spans_in(text, done, len(text))

    def _ids_in(self, text: str, start: int, end: int) -> Iterator[int]:
        words = _WORD.findall(text, start, end)
        return itertools.chain.from_iterable(map(self.ids_of, words))

    def _spans_in(self, text: str, start: int, end: int) -> list[Span]:
        words = _WORD.finditer(text, start, end)
        return [word.span(1) for word in words for _ in self.ids_of(word[1])]

    def is_unknown(self, ids: np.ndarray) -> np.ndarray:
        return (ids >= len(self._codes)) & (ids < number_rules.FIRST_NUMBER_ID)

    def unit_vectors(self, ids: np.ndarray) -> np.ndarray:
        """Numbers and unknown words have no vector, and get zeros."""
        rows = np.where(ids < len(self._codes), ids, 0)
        vectors = self._codes[rows].astype("float32")
        squares = np.einsum("ij,ij->i", vectors, vectors)
        vectors /= np.sqrt(np.maximum(squares, 1))[:, None]
        return vectors

    def rarity(self, ids: np.ndarray) -> np.ndarray:
        """From 0 for a symbol or a word such as "the", to 1 for a rare word."""
        rank = np.maximum(ids - self._first_rank, 1)
        return np.clip((np.log(rank) - 3) / 6, 0, 1).astype("float32")
