"""The two ways of learning AWE tables, which `awe_method` chooses between."""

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
from awe_keras.training.awe.corpus import Corpus, NoWordPairsError
from awe_keras.training.awe.label_counts import LabelCounts
from awe_keras.training.loop.strategies import Strategy
from awe_keras.training.recipes import AweSettings

MINED_PAIRS = "mined_pairs.tsv"


@dataclasses.dataclass(frozen=True)
class Learned:
    """AWE tables, and the word pairs that they were trained on.

    Attributes:
        mined: The rows of `mined_pairs.tsv`.
        held_out: For each fold, tables that never saw its sentence pairs.
    """

    tables: AweTables
    mined: Iterable[Iterable[str]] = ()
    held_out: tuple[AweTables, ...] = ()

    def save(self, folder: pathlib.Path) -> None:
        if lines := "".join("\t".join(row) + "\n" for row in self.mined):
            files.write_text(folder / MINED_PAIRS, lines)
        self.tables.save(folder)


def learn(
    corpus: Corpus,
    settings: AweSettings,
    strategy: Strategy,
    folds: np.ndarray | None = None,
) -> Learned:
    """Mines word pairs and trains tables on them.

    Args:
        folds: Each sentence pair's fold, if a model will train on them too.
    """
    if settings.awe_method == "paper":
        return _as_in_the_paper(corpus, settings, strategy)
    return _from_counts(corpus, settings, strategy, folds)


def _as_in_the_paper(
    corpus: Corpus, settings: AweSettings, strategy: Strategy
) -> Learned:
    """Mines word pairs by their cosine, and trains by negative sampling."""
    pairs = mining.mine(
        corpus, settings.positive_threshold, settings.negative_threshold
    )
    if not pairs:
        raise NoWordPairsError(
            "No word pair was mined. Try a lower `positive_threshold`."
        )
    console.say(f"Mined {len(pairs):,} word pairs.")
    order = _second_word_order(len(pairs), settings)
    pairs = [(pairs[i][0], pairs[j][1]) for i, j in enumerate(order)]
    tables = negative_sampling.train_tables(
        pairs, strategy, settings.awe_dim, seed=settings.seed
    )
    return Learned(tables, pairs)


def _from_counts(
    corpus: Corpus,
    settings: AweSettings,
    strategy: Strategy,
    folds: np.ndarray | None,
) -> Learned:
    """Counts the labels of each word pair's sentences, and fits the counts."""
    words, dim = corpus.vectors.words, settings.counts_dim
    occurrences, sentences = label_counts.mine(corpus)
    lexicons = []
    if settings.wordnet:
        lexicons.append(lexicon_counts.of_wordnet(settings.wordnet, words))

    def counted(found: LabelCounts) -> LabelCounts:
        mined = label_counts.summed([found, *lexicons], len(words))
        if path := settings.left_out_pairs:
            mined = lexicon_counts.without(mined, path, words)
        order = _second_word_order(len(mined), settings)
        rows = mined.hypothesis_rows[order]
        return dataclasses.replace(mined, hypothesis_rows=rows)

    def trained(mined: LabelCounts) -> AweTables:
        return relation_training.train_tables(
            mined, corpus.vectors, strategy, dim, settings.seed, bool(lexicons)
        )

    mined = counted(occurrences)
    if not mined:
        raise NoWordPairsError("No word pair was mined. Try more data.")
    console.say(f"Mined {len(mined):,} word pairs.")
    # The counts contain the training labels. A model that trained with tables
    # from its own rows would learn to trust them far too much.
    by_fold = []
    if folds is not None:
        by_fold = [
            counted(occurrences.take(folds[sentences] != fold))
            for fold in range(folds.max() + 1)
        ]
    columns = mined.premise_rows, mined.hypothesis_rows, mined.counts
    rows = (
        (words[first], words[second], *(f"{each:.3g}" for each in counts))
        for first, second, counts in zip(*columns, strict=True)
    )
    tables = trained(mined)
    held_out = tuple(map(trained, by_fold)) if all(by_fold) else ()
    return Learned(tables, rows, held_out)


def _second_word_order(count: int, settings: AweSettings) -> np.ndarray:
    """Returns the order of the second words, which a control run shuffles."""
    if settings.awe_shuffled:
        return np.random.default_rng(settings.seed).permutation(count)
    return np.arange(count)
