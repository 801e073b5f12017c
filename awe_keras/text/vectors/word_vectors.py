"""Pretrained word vectors in memory."""

import dataclasses
import hashlib
from collections.abc import Sequence

import numpy as np

from awe_keras import presets
from awe_keras._utils import array_files
from awe_keras.text import texts, vocabularies

_FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class WordVectors:
    """Words and their vectors, as int8 with one scale for each row.

    Attributes:
        words: Distinct words, as the tokenizer gives them, commonest first.
        codes: `int8[len(words), dim]`.
        scales: `float32[len(words)]`. Word `i` is `codes[i] * scales[i]`.
    """

    words: list[str]
    codes: np.ndarray
    scales: np.ndarray

    @classmethod
    def builtin(cls) -> "WordVectors":
        """The English vectors that ship with the package."""
        stored = array_files.read(
            presets.WORD_VECTORS, _FORMAT_VERSION, mapped=True
        )
        # The table also has a row for padding, and then the presets' own words.
        count = len(stored["scales"])
        codes = stored["codes"][1 : count + 1]
        return cls(stored["words"][:count], codes, stored["scales"])

    @classmethod
    def from_floats(
        cls, words: Sequence[str], vectors: np.ndarray, levels: int = 127
    ) -> "WordVectors":
        """Takes a user's vectors, and spells the words as the tokenizer does.

        Of words that differ only in case, the first is kept. Each row is
        rounded to whole numbers from `-levels` to `levels`.

        Raises:
            ValueError: Most of the words could never be looked up.
        """
        vectors = np.asarray(vectors)
        if vectors.ndim != 2 or len(vectors) != len(words):
            raise ValueError(
                f"Expected `vectors` with a row for each of {len(words):,} "
                f"words. Received the shape {vectors.shape}."
            )
        if not (is_finite := np.isfinite(vectors).all(axis=1)).all():
            raise ValueError(
                f"The vector of {words[is_finite.argmin()]!r} holds NaN or "
                "infinity."
            )
        rows: dict[str, int] = {}
        for row, word in enumerate(words):
            rows.setdefault(texts.fold(word), row)
        vocabularies.check_findable(list(rows))
        return cls.rounded(list(rows), vectors[list(rows.values())], levels)

    @classmethod
    def rounded(
        cls, words: list[str], vectors: np.ndarray, levels: int = 127
    ) -> "WordVectors":
        """Like `from_floats`, for words that are already the tokenizer's."""
        return cls(words, *array_files.quantize(vectors, levels))

    def fingerprint(self) -> str:
        parts = "\n".join(self.words).encode(), self.codes, self.scales
        return hashlib.sha256(b"".join(map(bytes, parts))).hexdigest()

    @property
    def dim(self) -> int:
        return self.codes.shape[1]

    def floats(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self.codes[rows] * self.scales[rows][..., None]

    def code_lengths(self) -> np.ndarray:
        squares = np.einsum("ij,ij->i", self.codes, self.codes, dtype="float32")
        return np.sqrt(squares)

    def lengths(self) -> np.ndarray:
        return self.code_lengths() * self.scales

    def units(self, rows: slice = slice(None)) -> np.ndarray:
        """The vectors at length 1. A zero vector stays zero."""
        lengths = np.maximum(self.lengths()[rows], 1e-12)
        return self.floats(rows) / lengths[:, None]

    def scaled(self, factors: np.ndarray | float) -> "WordVectors":
        scales = (self.scales * factors).astype("float32")
        return dataclasses.replace(self, scales=scales)

    def joined(self, other: "WordVectors") -> "WordVectors":
        return WordVectors(
            self.words + other.words,
            np.concatenate([self.codes, other.codes]),
            np.concatenate([self.scales, other.scales]),
        )
