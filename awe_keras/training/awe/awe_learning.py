"""Learns asymmetric tables from a training split, by either method."""

import dataclasses
import pathlib
from collections.abc import Iterable

import numpy as np

from awe_keras._utils import console, files
from awe_keras.awe.awe_tables import AweTables
from awe_keras.training import run_folder
from awe_keras.training.awe import (
    label_counts,
    mining,
    negative_sampling,
    relation_training,
)
from awe_keras.training.awe.corpus import Corpus
from awe_keras.training.loop import strategies
from awe_keras.training.recipes import Recipe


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
            files.write_text(folder / run_folder.MINED_PAIRS, lines)
        self.tables.save(folder)


def learn(
    corpus: Corpus,
    recipe: Recipe,
    strategy: strategies.Strategy,
    folds: np.ndarray | None = None,
) -> Learned | None:
    """Mines word pairs and trains tables on them; None if none is mined.

    Args:
        folds: Each sentence pair's fold, if a model is to train on them too.
    """
    if recipe.awe_method == "counts":
        return _by_counts(corpus, recipe, strategy, folds)
    return _by_threshold(corpus, recipe, strategy)


def _by_threshold(
    corpus: Corpus, recipe: Recipe, strategy: strategies.Strategy
) -> Learned | None:
    pairs = mining.mine(
        corpus, recipe.positive_threshold, recipe.negative_threshold
    )
    if not pairs:
        return None
    console.say(f"Mined {len(pairs):,} word pairs.")
    order = _second_word_order(len(pairs), recipe)
    pairs = [(pairs[i][0], pairs[j][1]) for i, j in enumerate(order)]
    tables = negative_sampling.train_tables(
        pairs, strategy, recipe.awe_dim, seed=recipe.seed
    )
    return Learned(tables, pairs)


def _by_counts(
    corpus: Corpus,
    recipe: Recipe,
    strategy: strategies.Strategy,
    folds: np.ndarray | None,
) -> Learned | None:
    meetings = label_counts.find_meetings(corpus)

    def counted(is_used: np.ndarray) -> label_counts.LabelCounts:
        mined = meetings.counted(is_used)
        order = _second_word_order(len(mined.counts), recipe)
        rows = mined.hypothesis_rows[order]
        return dataclasses.replace(mined, hypothesis_rows=rows)

    def trained(mined: label_counts.LabelCounts) -> AweTables:
        return relation_training.train_tables(
            mined, corpus.vectors, strategy, recipe.counts_dim, recipe.seed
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
    words = corpus.vectors.words
    rows = (
        (words[first], words[second], *(f"{each:.3g}" for each in counts))
        for first, second, counts in zip(
            mined.premise_rows, mined.hypothesis_rows, mined.counts, strict=True
        )
    )
    return Learned(trained(mined), rows, tuple(map(trained, others)))


def _second_word_order(count: int, recipe: Recipe) -> np.ndarray:
    """Mismatches the mined pairs, for the control."""
    if recipe.awe_shuffled:
        return np.random.default_rng(recipe.seed).permutation(count)
    return np.arange(count)
