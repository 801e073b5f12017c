"""What comes before a model is built: classes, words, ids and AWE tables."""

import dataclasses
import pathlib

from awe_keras._utils import console
from awe_keras.awe.awe_tables import AweTables
from awe_keras.data import labels
from awe_keras.data.pairs import Pairs, Splits
from awe_keras.models.bundle import Bundle
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training import vocabulary
from awe_keras.training.awe import held_out, methods
from awe_keras.training.awe.corpus import Corpus, NoWordPairsError
from awe_keras.training.loop import batching, strategies
from awe_keras.training.recipes import Recipe

_MOST_CLASSES = 100


@dataclasses.dataclass(frozen=True)
class Classes:
    names: tuple[str, ...]
    entailment_label: str | None


@dataclasses.dataclass(frozen=True)
class Prepared:
    classes: Classes
    vectors: WordVectors
    tokenizer: Tokenizer
    awe: AweTables | None
    train: batching.Examples
    train_labels: list[str]
    soft_labels: dict[int, dict[str, float]]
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
        start: A model to fine-tune. Its words and tables are taken over.
    """
    classes = classes_for(splits, recipe)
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
    return Prepared(
        classes,
        words.vectors,
        words.tokenizer,
        learned.tables if learned else None,
        train,
        splits.train.labels,
        splits.soft_labels,
        dev,
    )


def learn_awe(
    train: Pairs, recipe: Recipe, strategy: strategies.Strategy
) -> methods.Learned:
    """Learns AWE tables without a model. Finding no word pair is an error."""
    label = classes_for(Splits(train, train), recipe).entailment_label
    words = vocabulary.choose(train, recipe)
    ids = words.encode(train, "train")
    corpus = Corpus.of(ids, train.labels, label, words.vectors)
    return methods.learn(corpus, recipe, strategy)


def classes_for(splits: Splits, recipe: Recipe) -> Classes:
    """Returns the model's classes, after checking every split against them."""
    names = labels.class_names_of(
        set(splits.train.labels).union(*splits.soft_labels.values())
    )
    if len(names) < 2:
        raise ValueError(
            "Training needs two classes or more, and the training data has "
            f"only: {', '.join(names) or 'none'}."
        )
    if len(names) > _MOST_CLASSES:
        raise ValueError(
            f"The training data has {len(names):,} different labels, and the "
            f"limit is {_MOST_CLASSES}. Is the label column the right one?"
        )
    tested = splits.test.labels if splits.test else []
    for label in dict.fromkeys(splits.dev.labels + tested):
        labels.classes_meant_by(label, names)  # It refuses an unknown label.
    return Classes(names, labels.positive_class(names, recipe.entailment_label))
