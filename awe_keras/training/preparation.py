"""What comes before a model is built: classes, words, ids and AWE tables."""

import dataclasses
import pathlib

from awe_keras._utils import console
from awe_keras.awe.awe_tables import AweTables
from awe_keras.data.pairs import Pairs, Splits
from awe_keras.models.bundle import Bundle
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training import seen_data, vocabulary
from awe_keras.training.awe import held_out, methods
from awe_keras.training.awe.corpus import Corpus, NoWordPairsError
from awe_keras.training.classes import Classes
from awe_keras.training.loop import batching, strategies
from awe_keras.training.recipes import Recipe


@dataclasses.dataclass(frozen=True)
class Prepared:
    """All that a model is built from and trained on.

    Attributes:
        start: The model to fine-tune, if any.
        train, dev: The ids of those two splits.
    """

    splits: Splits
    start: Bundle | None
    classes: Classes
    vectors: WordVectors
    tokenizer: Tokenizer
    awe: AweTables | None
    train: batching.Examples
    dev: batching.Examples


def prepare(
    splits: Splits,
    recipe: Recipe,
    strategy: strategies.Strategy,
    folder: pathlib.Path | None = None,
    start: Bundle | None = None,
) -> Prepared:
    """Learns words and AWE tables from the training split, and makes ids.

    Args:
        folder: Where to save the AWE tables.
        start: A model to fine-tune. Its words and tables are taken over. The
            recipe must then come from `fine_tuning.recipe_for`.
    """
    seen_data.warn_if_seen(splits.train, recipe, start)
    classes = Classes.of(splits, recipe.entailment_label)
    if start and start.class_names == classes.names:
        label = classes.entailment_label or start.entailment_label
        classes = Classes(classes.names, label)
    words = vocabulary.choose(splits.train, recipe, start)
    train = words.encode(splits.train, "train")
    dev = words.encode(splits.dev, "dev")

    learned = None
    if recipe.awe_vectors:
        learned = methods.Learned(AweTables.load(recipe.awe_vectors))
    elif start and not recipe.relearn_awe:
        tables = start.awe_tables()
        learned = methods.Learned(tables) if tables else None
    elif recipe.awe:
        gold, label = splits.train.labels, classes.entailment_label
        folds = held_out.folds_of(splits.train, held_out.FOLDS, recipe.seed)
        try:
            corpus = Corpus.of(train, gold, label, words.vectors)
            learned = methods.learn(corpus, recipe, strategy, folds)
        except NoWordPairsError as error:
            if start:
                raise ValueError(
                    f"{error} Or leave `relearn_awe` out, to keep the model's "
                    "AWE tables."
                ) from None
            console.warn(f"Training goes on without AWE. {error}")
        if learned and learned.held_out:
            train = held_out.with_vectors(train, folds, learned.held_out)
    if learned and folder and strategies.is_chief(strategy):
        learned.save(folder)
    awe = learned.tables if learned else None
    return Prepared(
        splits, start, classes, words.vectors, words.tokenizer, awe, train, dev
    )


def learn_awe(
    train: Pairs, recipe: Recipe, strategy: strategies.Strategy
) -> methods.Learned:
    """Learns AWE tables without a model. Finding no word pair is an error."""
    classes = Classes.of(Splits(train, train), recipe.entailment_label)
    words = vocabulary.choose(train, recipe)
    ids = words.encode(train, "train")
    corpus = Corpus.of(
        ids, train.labels, classes.entailment_label, words.vectors
    )
    return methods.learn(corpus, recipe, strategy)
