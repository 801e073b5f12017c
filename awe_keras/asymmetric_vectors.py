"""Which word entails which."""

import functools
import pathlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from awe_keras._utils import console, files, tensorflow_start
from awe_keras._utils.settings import WIDTH, Setting, whole
from awe_keras.awe import word_pairs
from awe_keras.awe.awe_tables import AweTables
from awe_keras.setting_types import TableSettings
from awe_keras.text import texts
from awe_keras.text.vectors.word_vectors import WordVectors

if TYPE_CHECKING:
    from awe_keras.layers import AsymmetricEmbedding

_COMMON_WORDS = 20_000
_RELATED_WORDS = 100


class AsymmetricVectors(AweTables):
    """Asymmetric word embeddings: train, load, save and query them.

    Pass them as `awe=` to a builder in `awe_keras.models`, or to
    `AsymmetricEmbedding.from_vectors`. To train a classifier with them, save
    them and give their folder as `awe_vectors`.
    """

    @classmethod
    def train(
        cls, pairs: Any, **settings: Unpack[TableSettings]
    ) -> "AsymmetricVectors":
        """Mines word pairs from labelled sentence pairs, and trains on them.

        Args:
            pairs: A file, a DataFrame, or `(premise, hypothesis, label)` rows.
            **settings: Those of `python -m trainers.awe`, such as
                `word_vectors`, `positive_threshold` and `seed`.
        """
        tensorflow_start.for_library("Training")
        # Querying needs no TensorFlow, which takes seconds to import.
        from awe_keras.data import tables
        from awe_keras.data.readers import rows
        from awe_keras.training import preparation, recipes
        from awe_keras.training.loop import strategies

        given: dict[str, Any] = {**settings}
        train = tables.pairs_from(pairs, tables.take_options(given))
        if train.skipped:
            console.warn(
                f"Skipped rows: {rows.describe_skipped(train.skipped)}."
            )
        learned = preparation.learn_awe(
            train, recipes.recipe_for(**given), strategies.create("mirrored")
        )
        return cls.of(learned.tables)

    @classmethod
    def from_word_pairs(
        cls, pairs: Any, dim: int = 64, num_negatives: int = 5, seed: int = 0
    ) -> "AsymmetricVectors":
        """Trains on your own word pairs, by Eq 10 of Ma et al. 2018.

        The tables know these words and no others. docs/word-pairs.md says what
        they can and cannot tell.

        Args:
            pairs: Rows of two words, such as `("dog", "animal")`, in which the
                first entails the second; or a table of two columns.
            dim: Width of a vector.
            num_negatives: Wrong second words to draw for each pair.
        """
        tensorflow_start.for_library("Training")
        from awe_keras.training import recipes
        from awe_keras.training.awe import negative_sampling
        from awe_keras.training.loop import strategies

        trained = negative_sampling.train_tables(
            word_pairs.checked(pairs),
            strategies.create("mirrored"),
            Setting(int, limit=WIDTH).checked("dim", dim),
            Setting(int, limit=whole(1, 100)).checked(
                "num_negatives", num_negatives
            ),
            recipes.SETTINGS["seed"].checked("seed", seed),
            are_exact=True,
        )
        return cls.of(trained)

    @classmethod
    def from_embedding(
        cls,
        embedding: "AsymmetricEmbedding",
        vocabulary: Sequence[str],
        pairs: Any = None,
    ) -> "AsymmetricVectors":
        """Reads the tables of a layer that you trained yourself.

        Args:
            vocabulary: The word of each id, from padding at 0 on.
            pairs: The word pairs that the layer was trained on, if any. A word
                that is never first in them still has a random premise row, so
                it then counts as unknown in a premise. The same holds for
                second words in a hypothesis.
        """
        if len(vocabulary) != embedding.input_dim:
            raise ValueError(
                f"Expected a word for each of the {embedding.input_dim:,} ids, "
                f"padding first. Received: {len(vocabulary):,} words."
            )
        tables = embedding.tables_of(vocabulary)
        if pairs is not None:
            tables = tables.seen_in(word_pairs.checked(pairs))
        return cls.of(tables)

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
        # The `counts` method never pairs a word with itself in training.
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

        Tables of the `counts` method also score "contradicts". Those columns go
        into two more files in `contradiction/`, and you need all four files to
        compute `score`. The rows for unknown words are not written.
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
        # The `counts` method learns only from similar words. Among all words,
        # the best scores would be chance hits.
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
