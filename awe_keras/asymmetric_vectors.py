"""Which word entails which."""

import pathlib
from typing import Any

import numpy as np

from awe_keras import console, files
from awe_keras.awe_tables import AweTables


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
        # Querying needs no TensorFlow, which takes seconds to import.
        from awe_keras.data import rows, tables
        from awe_keras.loop import strategies
        from awe_keras.training import preparation, recipes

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

    def __contains__(self, word: str) -> bool:
        return bool(self.rows_of([word])[0])

    def score(self, premise_word: str, hypothesis_word: str) -> float:
        """How strongly the first word entails the second, from 0 to 1."""
        return float(
            self.scores(*self.rows_of([premise_word, hypothesis_word]))
        )

    def entailed_by(self, word: str, count: int = 10) -> list[str]:
        """The other words that `word` entails most strongly."""
        (row,) = self.rows_of([word])
        return self._best(row, self.scores(row, self._candidates()), count)

    def entailing(self, word: str, count: int = 10) -> list[str]:
        """The other words that entail `word` most strongly."""
        (row,) = self.rows_of([word])
        return self._best(row, self.scores(self._candidates(), row), count)

    def save_word2vec(self, folder: files.PathLike) -> list[pathlib.Path]:
        """Writes `premise.vec` and `hypothesis.vec`, in word2vec's text format.

        The unknown rows are left out, as no word names them.
        """
        tables = {
            pathlib.Path(folder, "premise.vec"): self.premise_table,
            pathlib.Path(folder, "hypothesis.vec"): self.hypothesis_table,
        }
        dim = self.entailment_dim
        for path, table in tables.items():
            lines = [f"{len(self.words)} {dim}\n"]
            for word, row in zip(self.words, table[1:, :dim], strict=True):
                lines.append(f"{word} {' '.join(map(str, row))}\n")
            files.write_text(path, "".join(lines))
        return list(tables)

    def _candidates(self) -> np.ndarray:
        return np.arange(1, len(self.words) + 1)

    def _best(self, row: int, scores: np.ndarray, count: int) -> list[str]:
        if not row:
            return []
        order = np.argsort(-scores, kind="stable")
        return [self.words[place] for place in order[order != row - 1][:count]]
