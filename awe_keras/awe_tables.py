"""Trained asymmetric tables and their file. NumPy only, so layers can load it.

A folder of tables holds `awe_tables.npz`, with the arrays `format_version`,
`words.utf8` (joined by newlines), `premise_table` and
`hypothesis_table`.
"""

import dataclasses
import functools
import pathlib
import unicodedata
from collections.abc import Iterable
from typing import Self

import numpy as np

from awe_keras import array_files, files

FORMAT_VERSION = 1
FILE_NAME = "awe_tables.npz"


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class AweTables:
    """A premise vector `u` and a hypothesis vector `v` for some words.

    Attributes:
        words: `words[i]` has row `i + 1` of both tables. Row 0 is the unknown
            row, which stands for every other word.
        premise_table, hypothesis_table: `(len(words) + 1, dim)`.
    """

    words: list[str]
    premise_table: np.ndarray
    hypothesis_table: np.ndarray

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

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words, start=1)}

    def rows_of(self, words: Iterable[str]) -> np.ndarray:
        """Returns each word's row, whatever its letter case; 0 if unknown."""
        rows = [self._rows.get(_folded(word), 0) for word in words]
        return np.array(rows, "int64")

    def save(self, folder: files.PathLike) -> None:
        array_files.write(
            pathlib.Path(folder) / FILE_NAME,
            FORMAT_VERSION,
            {
                "words": self.words,
                "premise_table": self.premise_table,
                "hypothesis_table": self.hypothesis_table,
            },
        )

    @classmethod
    def load(cls, folder: files.PathLike) -> Self:
        """Reads a folder that `save` or a trainer wrote."""
        arrays = array_files.read(locate(folder), FORMAT_VERSION)
        return cls(
            arrays["words"], arrays["premise_table"], arrays["hypothesis_table"]
        )


def locate(folder: files.PathLike) -> pathlib.Path:
    path = pathlib.Path(folder) / FILE_NAME
    if not path.is_file():
        raise FileNotFoundError(
            f"No AWE tables in {folder}: expected a folder with {FILE_NAME}, "
            "as `python -m trainers.awe` writes it."
        )
    return path


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()
