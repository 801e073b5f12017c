"""What comes before a model is built: classes, words, ids and AWE tables."""

import dataclasses
import pathlib

import numpy as np

from awe_keras._utils import console
from awe_keras.awe.awe_tables import AweTables
from awe_keras.data import labels
from awe_keras.data.pairs import Pairs, Splits
from awe_keras.evaluation import answers
from awe_keras.models.bundle import Bundle
from awe_keras.text.number_rules import FIRST_NUMBER_ID
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training import vocabulary
from awe_keras.training.awe import held_out
from awe_keras.training.awe.corpus import Corpus
from awe_keras.training.awe.methods import METHODS, Learned
from awe_keras.training.loop import batching, strategies
from awe_keras.training.recipes import Recipe

_MOST_CLASSES = 100
_LEAST_KNOWN = 0.5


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
    """Everything is learned from the training split, or taken from `start`."""
    classes = classes_for(splits, recipe)
    if start and start.class_names == classes.names:
        label = classes.entailment_label or start.entailment_label
        classes = Classes(classes.names, label)
    vectors, known = vectors_for(splits.train, recipe, start)
    tokenizer = _tokenizer(vectors, recipe, start)
    train = encode(splits.train, tokenizer, "train", known)
    _check_language(train, known)
    dev = encode(splits.dev, tokenizer, "dev", known)

    label = classes.entailment_label
    learned = None
    if recipe.awe_vectors:
        learned = Learned(AweTables.load(recipe.awe_vectors))
    elif start is not None and not recipe.relearn_awe:
        tables = start.awe_tables()
        learned = Learned(tables) if tables else None
    elif recipe.awe and label is None:
        console.warn(
            "No class means entailment, so training goes on without AWE. "
            "Name one with `entailment_label`."
        )
    elif recipe.awe and label is not None:
        corpus = Corpus.of(train, splits.train.labels, label, vectors)
        folds = held_out.folds_of(splits.train, held_out.FOLDS, recipe.seed)
        method = METHODS[recipe.awe_method](recipe, strategy)
        learned = method.learn(corpus, folds)
        if learned is None:
            console.warn(
                "No word pair was mined, so training goes on without AWE."
            )
        elif learned.held_out:
            train = held_out.with_vectors(train, folds, learned.held_out)
    if start is not None and recipe.awe and learned is None:
        raise ValueError(
            "The data gives no new AWE tables. Leave `relearn_awe` out, to "
            "keep the model's."
        )
    if learned and folder and strategies.is_chief(strategy):
        learned.save(folder)
    awe = learned.tables if learned else None
    return Prepared(
        classes,
        vectors,
        tokenizer,
        awe,
        train,
        splits.train.labels,
        splits.soft_labels,
        dev,
    )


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
    for pairs in (splits.dev, splits.test):
        if pairs is not None:
            answers.gold_matrix(pairs.labels, names)
    return Classes(names, labels.positive_class(names, recipe.entailment_label))


def vectors_for(
    train: Pairs, recipe: Recipe, start: Bundle | None = None
) -> tuple[WordVectors, int]:
    """Returns the model's word vectors, and how many of them were given.

    The given vectors come first: those of `start`, or else the recipe's. The
    rest are for added training words, and are made from their spelling.
    """
    if start is not None and start.is_own:  # No table of ours can grow.
        words = start.tokenizer.vocabulary
        unused = np.zeros((len(words), 0), "int8"), np.ones(len(words))
        return WordVectors(words, *unused), len(words)
    counts = vocabulary.count_rows(
        train, recipe.max_length, recipe.tokenizer_version
    )
    if start is not None:
        given = start.word_vectors()
    elif isinstance(recipe.word_vectors, WordVectors):
        given = recipe.word_vectors
    else:
        given = vocabulary.load_vectors(recipe.word_vectors, counts)
    vectors = vocabulary.with_training_words(given, counts, recipe.added_words)
    if start is not None or recipe.vector_length is None:
        return vectors, len(given.words)
    lengths = np.maximum(vectors.lengths(), 1e-12)
    if not recipe.equal_lengths:
        lengths = np.median(lengths)
    return vectors.scaled(recipe.vector_length / lengths), len(given.words)


def _tokenizer(
    vectors: WordVectors, recipe: Recipe, start: Bundle | None = None
) -> Tokenizer:
    version = recipe.tokenizer_version
    if start is not None and start.is_own:
        version = start.tokenizer.version
    return Tokenizer(vectors.words, recipe.max_length, version)


def encode(
    pairs: Pairs, tokenizer: Tokenizer, split: str, known: int
) -> batching.Examples:
    """Tokenizes a split once, and reports what the tokenizer made of it."""
    premises, cut_premises = batching.encode_texts(tokenizer, pairs.premises)
    others, cut_others = batching.encode_texts(tokenizer, pairs.hypotheses)
    examples = batching.Examples({"premise": premises, "hypothesis": others})
    if not (premises.values.shape[0] or others.values.shape[0]):
        raise ValueError(f"The {split} data holds no words.")
    message = (
        f"{split.capitalize()}: {len(pairs):,} pairs, "
        f"{_known_share(examples, known):.1%} of tokens known"
    )
    if cut := int(np.sum(cut_premises | cut_others)):
        message += f", {cut:,} cut to {tokenizer.max_length} tokens a sentence"
    console.say(message + ".")
    return examples


def _known_share(examples: batching.Examples, known: int) -> float:
    ids = np.concatenate([side.values for side in examples.columns.values()])
    return float(np.mean((ids <= known) | (ids >= FIRST_NUMBER_ID)))


def _check_language(train: batching.Examples, known: int) -> None:
    if (share := _known_share(train, known)) < _LEAST_KNOWN:
        raise ValueError(
            f"The word vectors know only {share:.0%} of the training data's "
            "tokens, so a model could not tell what they mean. The built-in "
            "vectors and the presets are English. For another language, train "
            "a new model with its vectors as `word_vectors`, such as a .vec "
            "file of fastText."
        )


def tables_from(
    train: Pairs,
    recipe: Recipe,
    strategy: strategies.Strategy,
    folder: pathlib.Path | None = None,
) -> AweTables:
    """Learns AWE tables without a model. Finding no word pair is an error."""
    label = classes_for(Splits(train, train), recipe).entailment_label
    if label is None:
        raise ValueError(
            "No class means entailment. Name one with `entailment_label`."
        )
    vectors, known = vectors_for(train, recipe)
    examples = encode(train, _tokenizer(vectors, recipe), "train", known)
    _check_language(examples, known)
    corpus = Corpus.of(examples, train.labels, label, vectors)
    method = METHODS[recipe.awe_method](recipe, strategy)
    learned = method.learn(corpus)
    if learned is None:
        raise ValueError(method.nothing_mined)
    if folder is not None and strategies.is_chief(strategy):
        learned.save(folder)
    return learned.tables
