"""The ways of fitting asymmetric tables, by the names of `awe_method`."""

import abc
import dataclasses
import pathlib
from collections.abc import Iterable

import numpy as np

from awe_keras._utils import console, files
from awe_keras.awe.awe_tables import AweTables
from awe_keras.training.awe import (
    label_counts,
    lexicon_counts,
    mining,
    negative_sampling,
    relation_training,
)
from awe_keras.training.awe.corpus import Corpus
from awe_keras.training.loop import strategies
from awe_keras.training.recipes import AweSettings

MINED_PAIRS = "mined_pairs.tsv"


@dataclasses.dataclass(frozen=True)
class Learned:
    """Tables, and the rows of `mined_pairs.tsv`.

    Attributes:
        held_out: For each fold, tables that never saw its sentence pairs.
    """

    tables: AweTables
    mined: Iterable[Iterable[str]] = ()
    held_out: tuple[AweTables, ...] = ()

    def save(self, folder: pathlib.Path) -> None:
        if lines := "".join("\t".join(row) + "\n" for row in self.mined):
            files.write_text(folder / MINED_PAIRS, lines)
        self.tables.save(folder)


@dataclasses.dataclass(frozen=True)
class Method(abc.ABC):
    settings: AweSettings
    strategy: strategies.Strategy

    nothing_mined = "No word pair was mined."

    @abc.abstractmethod
    def learn(
        self, corpus: Corpus, folds: np.ndarray | None = None
    ) -> Learned | None:
        """Mines word pairs and trains tables on them; None if none is mined.

        Args:
            folds: Each sentence pair's fold, if a model trains on them too.
        """

    def second_word_order(self, count: int) -> np.ndarray:
        """Returns the order of the second words: shuffled in a control run."""
        if self.settings.awe_shuffled:
            return np.random.default_rng(self.settings.seed).permutation(count)
        return np.arange(count)


class PaperMethod(Method):
    """Pairs mined by their cosine, fitted by negative sampling."""

    nothing_mined = "No word pair was mined. Try a lower `positive_threshold`."

    def learn(
        self, corpus: Corpus, folds: np.ndarray | None = None
    ) -> Learned | None:
        settings = self.settings
        pairs = mining.mine(
            corpus, settings.positive_threshold, settings.negative_threshold
        )
        if not pairs:
            return None
        console.say(f"Mined {len(pairs):,} word pairs.")
        order = self.second_word_order(len(pairs))
        pairs = [(pairs[i][0], pairs[j][1]) for i, j in enumerate(order)]
        tables = negative_sampling.train_tables(
            pairs, self.strategy, settings.awe_dim, seed=settings.seed
        )
        return Learned(tables, pairs)


class CountsMethod(Method):
    """Pairs with the labels of their sentences, fitted to those counts."""

    def learn(
        self, corpus: Corpus, folds: np.ndarray | None = None
    ) -> Learned | None:
        meetings = label_counts.find_meetings(corpus)
        dim, seed = self.settings.counts_dim, self.settings.seed
        words = corpus.vectors.words
        lexicon = self.settings.wordnet and lexicon_counts.of_wordnet(
            self.settings.wordnet, words
        )

        def counted(is_used: np.ndarray) -> label_counts.LabelCounts:
            mined = meetings.counted(is_used)
            if lexicon:
                mined = lexicon_counts.summed([mined, lexicon], len(words))
            if path := self.settings.left_out_pairs:
                mined = lexicon_counts.without(mined, path, words)
            order = self.second_word_order(len(mined.counts))
            rows = mined.hypothesis_rows[order]
            return dataclasses.replace(mined, hypothesis_rows=rows)

        def trained(mined: label_counts.LabelCounts) -> AweTables:
            return relation_training.train_tables(
                mined, corpus.vectors, self.strategy, dim, seed, bool(lexicon)
            )

        mined = counted(np.ones(len(corpus.roles), bool))
        if not len(mined.counts):
            return None
        console.say(f"Mined {len(mined.counts):,} word pairs.")
        # Counts hold their sentence pairs' labels. A model that trained with
        # tables from its own rows would learn to trust them far too much.
        others = []
        if folds is not None:
            others = [counted(folds != fold) for fold in range(folds.max() + 1)]
        if not all(len(each.counts) for each in others):
            others = []
        columns = mined.premise_rows, mined.hypothesis_rows, mined.counts
        rows = (
            (words[first], words[second], *(f"{each:.3g}" for each in counts))
            for first, second, counts in zip(*columns, strict=True)
        )
        return Learned(trained(mined), rows, tuple(map(trained, others)))


METHODS: dict[str, type[Method]] = {
    "paper": PaperMethod,
    "counts": CountsMethod,
}
