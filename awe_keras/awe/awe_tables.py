"""Trained AWE tables, and their file. This module needs only NumPy.

docs/formats.md describes the file.
"""

import dataclasses
import functools
import pathlib
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from awe_keras import presets
from awe_keras._utils import array_files, files
from awe_keras._utils.array_files import quantize
from awe_keras.text import texts

FORMAT_VERSION = 1
FILE_NAME = "awe_tables.npz"

# The next three are for tables of the `counts` method, which score both
# "entails" and "contradicts". This offset is subtracted from both scores, so
# that a row of zeros means neutral.
RELATION_OFFSET = 3.0
# A word of generality g has a `u` that starts with (-g, 1), and a `v` that
# starts with (1, g). The product is how much more general the second word is.
GENERALITY_DIM = 2
# The tables are rounded to this many levels on each side of zero.
LEVELS = 31

_TABLES = ("premise_table", "hypothesis_table")


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class AweTables:
    """A premise vector `u` and a hypothesis vector `v` for some words.

    Attributes:
        words: `words[i]` has row `i + 1` of both tables. Row 0 is the unknown
            row, which stands for every other word.
        premise_table, hypothesis_table: `(len(words) + 1, dim)`.
        has_contradiction: Whether only the first half of a row scores
            "entails", and the second half scores "contradicts".
    """

    words: list[str]
    premise_table: np.ndarray
    hypothesis_table: np.ndarray
    has_contradiction: bool = False

    def __post_init__(self) -> None:
        shapes = self.premise_table.shape, self.hypothesis_table.shape
        if set(shapes) != {(len(self.words) + 1, self.dim)}:
            raise ValueError(
                f"Expected two tables of one shape with {len(self.words) + 1} "
                f"rows: the unknown row and one a word. Received: {shapes}."
            )

    @property
    def dim(self) -> int:
        return self.premise_table.shape[-1]

    @property
    def entailment_dim(self) -> int:
        return self.dim // 2 if self.has_contradiction else self.dim

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, start=1)}

    def rows_of(self, words: Iterable[str]) -> np.ndarray:
        """Returns each word's row, whatever its letter case; 0 if unknown."""
        rows = [self._rows.get(texts.fold(word), 0) for word in words]
        return np.array(rows, "int64")

    def scores(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The probability that each premise row entails its hypothesis row."""
        products = self.premise_table[first] * self.hypothesis_table[second]
        entails = products[..., : self.entailment_dim].sum(-1, dtype="float64")
        others = 0.0
        if self.has_contradiction:
            contradicts = products[..., self.entailment_dim :].sum(-1)
            others = np.logaddexp(RELATION_OFFSET, contradicts)
        return np.exp(entails - np.logaddexp(entails, others))

    def seen_in(self, pairs: Sequence[tuple[str, str]]) -> Self:
        """Keeps only the rows that training on `pairs` has reached.

        A word that is never first gets the unknown row in the premise table. A
        word that is never second gets it in the hypothesis table.
        """
        rows = np.arange(len(self.words) + 1)
        first, second = (
            np.where(np.isin(rows, self.rows_of(words)), rows, 0)
            for words in zip(*pairs, strict=True)
        )
        return dataclasses.replace(
            self,
            premise_table=self.premise_table[first],
            hypothesis_table=self.hypothesis_table[second],
        )

    def save(self, folder: files.PathLike) -> None:
        path = pathlib.Path(folder) / FILE_NAME
        array_files.write(path, FORMAT_VERSION, self.to_arrays(), compress=True)

    @classmethod
    def load(cls, source: files.PathLike) -> Self:
        """Reads `"general"`, or a folder that `save` or a trainer wrote."""
        path = locate(source)
        arrays = array_files.read(path, FORMAT_VERSION)
        if path in presets.AWE_TABLES.values():
            # A preset's tables end in zero rows, for the words that its model
            # added to the vocabulary.
            rows = len(arrays["words"]) + 1
            for name in _TABLES:
                for key in (name, f"{name}_scales"):
                    arrays[key] = arrays[key][:rows]
        return cls.from_arrays(arrays)

    def to_arrays(self) -> dict[str, Any]:
        arrays: dict[str, Any] = {"words": self.words}
        for name in _TABLES:
            arrays[name] = getattr(self, name)
            if self.has_contradiction:  # These are large, so they are rounded.
                arrays[name], arrays[f"{name}_scales"] = quantize(
                    arrays[name], LEVELS
                )
        return arrays | {"has_contradiction": np.array(self.has_contradiction)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> Self:
        premise_table, hypothesis_table = (
            arrays[name]
            * arrays.get(f"{name}_scales", np.ones(1, "float32"))[:, None]
            for name in _TABLES
        )
        has_contradiction = bool(arrays.get("has_contradiction", False))
        return cls(
            arrays["words"], premise_table, hypothesis_table, has_contradiction
        )

    @classmethod
    def of_relations(
        cls, words: list[str], u: np.ndarray, v: np.ndarray
    ) -> Self:
        """Rounds the rows as `save` does, and adds zero unknown rows."""
        tables = [
            np.pad(codes * scales[:, None], [(1, 0), (0, 0)])
            for codes, scales in (quantize(each, LEVELS) for each in (u, v))
        ]
        return cls(words, tables[0], tables[1], has_contradiction=True)


def locate(folder: files.PathLike) -> pathlib.Path:
    if isinstance(folder, str) and folder in presets.AWE_TABLES:
        return presets.AWE_TABLES[folder]
    path = pathlib.Path(folder, FILE_NAME)
    if not path.is_file():
        raise FileNotFoundError(
            f"No AWE tables in {folder}: expected `general`, or a folder with "
            f"{FILE_NAME}, as `python -m trainers.awe` writes it."
        )
    return path
