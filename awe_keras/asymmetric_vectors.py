"""Which word entails which."""

import functools
import pathlib
from collections.abc import Callable
from typing import Any

import numpy as np

from awe_keras._utils import console, files, installs
from awe_keras.awe.awe_tables import AweTables
from awe_keras.text import texts
from awe_keras.text.vectors.word_vectors import WordVectors

_COMMON_WORDS = 20_000
_RELATED_WORDS = 100


class AsymmetricVectors(AweTables):
    """Asymmetric word embeddings: train, load, save and query them.

    They go to the builders in `awe_keras.models` as `awe=`, and to
    `AsymmetricEmbedding.from_vectors`. Training takes their folder instead, as
    `awe_vectors`.
    """

    @classmethod
    def train(cls, pairs: Any, **settings: Any) -> "AsymmetricVectors":
        """Mines word pairs from labelled sentence pairs, and trains on them.

        Args:
            pairs: A file, a DataFrame, or `(premise, hypothesis, label)` rows.
            **settings: Those of `python -m trainers.awe`, such as
                `word_vectors`, `positive_threshold` and `seed`.
        """
        installs.require_full("Training")
        # Querying needs no TensorFlow, which takes seconds to import.
        from awe_keras.data import tables
        from awe_keras.data.readers import rows
        from awe_keras.training import preparation, recipes
        from awe_keras.training.loop import strategies

        train = tables.pairs_from(pairs, tables.take_options(settings))
        if train.skipped:
            console.warn(
                f"Skipped rows: {rows.describe_skipped(train.skipped)}."
            )
        trained = preparation.tables_from(
            train,
            recipes.recipe_for(**settings),
            strategies.create("mirrored"),
        )
        return cls.of(trained)

    @classmethod
    def of(cls, tables: AweTables) -> "AsymmetricVectors":
        return cls(
            tables.words,
            tables.premise_table,
            tables.hypothesis_table,
            tables.has_contradiction,
        )

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and bool(self.rows_of([word])[0])

    def score(self, premise_word: str, hypothesis_word: str) -> float:
        """How strongly the first word entails the second, from 0 to 1."""
        first, second = self.rows_of([premise_word, hypothesis_word])
        # Label counts never pair a word with itself.
        if self.has_contradiction and first == second != 0:
            return 1.0
        return float(self.scores(first, second))

    def entailed_by(self, word: str, count: int = 10) -> list[str]:
        """The other words that `word` entails most strongly."""
        return self._best(word, count, self.scores)

    def entailing(self, word: str, count: int = 10) -> list[str]:
        """The other words that entail `word` most strongly."""
        return self._best(word, count, lambda row, rows: self.scores(rows, row))

    def save_word2vec(self, folder: files.PathLike) -> list[pathlib.Path]:
        """Writes `premise.vec` and `hypothesis.vec`, in word2vec's text format.

        Tables that also score "contradicts" put those columns into two files
        of the same names in `contradiction/`; `score` needs all four. The
        unknown rows are left out, as no word names them.
        """
        dim = self.entailment_dim
        if self.has_contradiction:
            self._write(pathlib.Path(folder, "contradiction"), slice(dim, None))
        return self._write(pathlib.Path(folder), slice(dim))

    def _write(
        self, folder: pathlib.Path, columns: slice
    ) -> list[pathlib.Path]:
        tables = {
            folder / "premise.vec": self.premise_table[1:, columns],
            folder / "hypothesis.vec": self.hypothesis_table[1:, columns],
        }
        for path, table in tables.items():
            lines = ["{} {}\n".format(*table.shape)]
            for word, row in zip(self.words, table, strict=True):
                lines.append(f"{word} {' '.join(map(str, row))}\n")
            files.write_text(path, "".join(lines))
        return list(tables)

    def _best(self, word: str, count: int, scores: Callable) -> list[str]:
        (row,) = self.rows_of([word])
        if not row:
            return []
        rows = np.arange(1, len(self.words) + 1)
        # Label counts come from related words only. Among all words, the best
        # scores would be chance hits.
        if self.has_contradiction and (related := _related_words(word)):
            rows = self.rows_of(related)
        rows = rows[(rows != row) & (rows != 0)]
        order = np.argsort(-scores(row, rows), kind="stable")
        return [self.words[each - 1] for each in rows[order][:count]]


@functools.cache
def _builtin_vectors() -> WordVectors:
    return WordVectors.builtin()


def _related_words(word: str) -> list[str]:
    """The common words that are closest in the built-in vectors."""
    builtin = _builtin_vectors()
    if (word := texts.fold(word)) not in builtin.words:
        return []
    own = builtin.floats(np.array(builtin.words.index(word)))
    closeness = builtin.units(slice(_COMMON_WORDS)) @ own
    closest = np.argsort(-closeness)[:_RELATED_WORDS]
    return [builtin.words[row] for row in closest]
