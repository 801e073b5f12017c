"""Trains one classifier. The trainers and the Python API both come here."""

import contextlib
import dataclasses
import pathlib
from collections.abc import Iterator

import keras
import numpy as np
import scipy.special
import tensorflow as tf

from awe_keras import console, models
from awe_keras.awe_tables import AweTables
from awe_keras.bundle import Bundle
from awe_keras.data import batching
from awe_keras.data.pairs import Splits
from awe_keras.evaluation import answers, calibration, curves
from awe_keras.loop import steps, strategies, training_loop
from awe_keras.models import parts
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.word_vectors import WordVectors
from awe_keras.training import fine_tuning, objective, preparation, run_folder
from awe_keras.training.recipes import Recipe

_MOST_CHECKS_PER_EPOCH = 4
_FEWEST_STEPS_PER_CHECK = 100


def fit(
    splits: Splits,
    recipe: Recipe,
    strategy: strategies.Strategy,
    folder: pathlib.Path | None = None,
    start: Bundle | None = None,
) -> tuple[Bundle, training_loop.Outcome]:
    """Returns the model that did best on dev, calibrated there.

    The test split is not read, apart from a check of its label names.

    Args:
        folder: For the checkpoint, the mined pairs and the AWE tables.
        start: A model to fine-tune, in place of `recipe.init_from`.
    """
    classes = preparation.classes_for(splits, recipe)
    if start is None and recipe.init_from:
        start = Bundle.load(recipe.init_from)
    if start is not None:
        recipe = fine_tuning.adopt_architecture(recipe, start)
        classes = fine_tuning.classes_for(classes, start)
    vectors = preparation.vectors_for(splits.train, recipe, start)
    tokenizer = Tokenizer(vectors.words, recipe.max_length)
    train = preparation.encode(splits.train, tokenizer, "train")
    dev = preparation.encode(splits.dev, tokenizer, "dev")

    awe = None
    if start is not None:
        awe = start.awe_tables()
    elif recipe.awe_vectors:
        awe = AweTables.load(recipe.awe_vectors)
    elif recipe.awe and classes.entailment_label is None:
        console.warn(
            "No class means entailment, so training goes on without AWE. "
            "Name one with `entailment_label`."
        )
    elif recipe.awe and classes.entailment_label is not None:
        awe = preparation.learn_awe(
            splits.train,
            train,
            vectors,
            classes.entailment_label,
            recipe,
            strategy,
            folder,
        )
        if awe is None:
            console.warn(
                "No word pair was mined, so training goes on without AWE."
            )

    keras.utils.set_random_seed(recipe.seed)
    with strategy.scope(), _dtype_policy(recipe.precision):
        model = _build(recipe, vectors, classes, awe)
    if start is not None:
        fine_tuning.copy_weights(start, model, classes.names)
    outcome = _train(
        model, splits, train, dev, classes.names, recipe, strategy, folder
    )

    # What is saved and served is float32, and tied to no device.
    with _dtype_policy("float32"):
        plain = _build(recipe, vectors, classes, awe)
    plain.set_weights(model.get_weights())
    bundle = Bundle(
        plain,
        tokenizer,
        classes.names,
        dict(recipe.architecture),
        classes.entailment_label,
    )
    return bundle, outcome


def _build(
    recipe: Recipe,
    vectors: WordVectors,
    classes: preparation.Classes,
    awe: AweTables | None,
) -> keras.Model:
    builder = getattr(models, recipe.model)
    return builder(vectors, len(classes.names), awe, **recipe.architecture)


def _train(
    model: keras.Model,
    splits: Splits,
    train: batching.Examples,
    dev: batching.Examples,
    class_names: tuple[str, ...],
    recipe: Recipe,
    strategy: strategies.Strategy,
    folder: pathlib.Path | None,
) -> training_loop.Outcome:
    logits_model = parts.logits_model(model)

    def logits(batch: batching.Batch, training: bool = False) -> tf.Tensor:
        ids = [batch["premise"], batch["hypothesis"]]
        return tf.cast(logits_model(ids, training=training), tf.float32)

    dev_logits = steps.ForwardPass(strategy, logits, dev, recipe.xla)

    def score_dev() -> training_loop.Figures:
        probabilities = scipy.special.softmax(dev_logits(), axis=1)
        scored = answers.line_up(probabilities, class_names, splits.dev.labels)
        return {"dev_accuracy": scored.accuracy, "dev_loss": scored.loss}

    def log_check(figures: training_loop.Figures) -> None:
        if folder is not None:
            curves.log_to_tensorboard(figures, folder / run_folder.LOGS)

    schedule = _schedule(recipe, len(train))
    with strategy.scope():
        optimizer = objective.optimizer_for(
            recipe, schedule.epochs * schedule.steps_per_epoch(len(train))
        )
    train_step = steps.TrainStep(
        strategy,
        model,
        optimizer,
        lambda batch: objective.row_losses(logits(batch, True), batch),
        recipe.seed,
        recipe.average_decay,
        recipe.xla,
    )
    targets = objective.targets(
        splits.train.labels, class_names, recipe.balance_classes
    )
    outcome = training_loop.train(
        train_step,
        batching.Examples(train.columns | targets),
        schedule,
        score_dev,
        folder and folder / run_folder.CHECKPOINT,
        log_check,
    )
    temperature = calibration.fit_temperature(
        dev_logits().astype(np.float64),
        answers.gold_matrix(splits.dev.labels, class_names),
    )
    model.get_layer(parts.PROBABILITIES).temperature.assign(temperature)
    return outcome


def _schedule(recipe: Recipe, rows: int) -> training_loop.Schedule:
    schedule = training_loop.Schedule(
        recipe.epochs_for(rows),
        recipe.batch_size,
        recipe.seed,
        fixed_shapes=recipe.xla,
    )
    checks = schedule.steps_per_epoch(rows) // _FEWEST_STEPS_PER_CHECK
    return dataclasses.replace(
        schedule, checks_per_epoch=min(max(checks, 1), _MOST_CHECKS_PER_EPOCH)
    )


@contextlib.contextmanager
def _dtype_policy(name: str) -> Iterator[None]:
    previous = keras.config.dtype_policy()
    keras.config.set_dtype_policy(name)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(previous)
