"""A classifier, its data and its loss, ready for the training loop."""

import contextlib
import dataclasses
from collections.abc import Iterator, Sequence

import keras
import tensorflow as tf

from awe_keras.models import parts, registry
from awe_keras.models.bundle import Bundle
from awe_keras.training import fine_tuning, objective
from awe_keras.training.awe.held_out import HeldOutModel
from awe_keras.training.loop import batching, steps, strategies, training_loop
from awe_keras.training.loop.callbacks import Callbacks, set_the_rate
from awe_keras.training.preparation import Prepared
from awe_keras.training.recipes import Recipe

_MOST_CHECKS_PER_EPOCH = 4
_FEWEST_STEPS_PER_CHECK = 100


class Task:
    """Holds a newly initialised model under a strategy.

    Args:
        start: A model to fine-tune, whose learned weights are copied.
    """

    def __init__(
        self,
        prepared: Prepared,
        recipe: Recipe,
        strategy: strategies.Strategy,
        start: Bundle | None = None,
        callbacks: Sequence[keras.callbacks.Callback] = (),
    ) -> None:
        rows = len(prepared.train)
        loss = objective.Objective(
            prepared.train_labels,
            prepared.soft_labels,
            prepared.classes.names,
            bool(recipe.balance_classes),
        )
        self.examples = dataclasses.replace(
            prepared.train, columns=prepared.train.columns | loss.columns
        )
        self.schedule = _schedule(recipe, rows)
        total = self.schedule.epochs * self.schedule.steps_per_epoch(rows)
        keras.utils.set_random_seed(recipe.seed)
        with strategies.model_scope(strategy):
            self.model = build_model(prepared, recipe, recipe.precision)
            optimizer = objective.optimizer_for(
                recipe, total, set_the_rate(callbacks)
            )
        if start is not None:
            fine_tuning.copy_weights(start, self.model, prepared.classes)
        self._logits_model = parts.logits_model(self.model)
        if self.examples.derive and prepared.awe:
            self._held_out = HeldOutModel(self.model, prepared.awe)

        def row_losses(batch: batching.Batch) -> tf.Tensor:
            model, inputs = self._model_for(batch)
            logits = tf.cast(model(inputs, training=True), tf.float32)
            penalties = [tf.cast(each, tf.float32) for each in model.losses]
            return sum(penalties, loss.row_losses(logits, batch))

        self.step = steps.TrainStep(
            strategy,
            self.model,
            optimizer,
            row_losses,
            recipe.seed,
            recipe.average_decay,
            recipe.xla,
        )
        self.callbacks = None
        if callbacks:
            epochs = self.schedule.epochs
            self.callbacks = Callbacks(
                callbacks, self.model, optimizer, epochs, total // epochs
            )

    def logits(self, batch: batching.Batch) -> tf.Tensor:
        model, inputs = self._model_for(batch)
        return tf.cast(model(inputs, training=False), tf.float32)

    def _model_for(
        self, batch: batching.Batch
    ) -> tuple[keras.Model, list[tf.Tensor]]:
        if "u" in batch:
            return self._held_out.model, self._held_out.inputs(batch)
        return self._logits_model, [batch["premise"], batch["hypothesis"]]

    def take_steps(self) -> Iterator[tf.Tensor]:
        """Trains step by step, with no checks. Yields each step's loss."""
        return training_loop.take_steps(self.step, self.examples, self.schedule)


def build_model(
    prepared: Prepared, recipe: Recipe, precision: str
) -> keras.Model:
    builder = registry.entry(recipe.model).builder
    with _dtype_policy(precision):
        return builder(
            prepared.vectors,
            len(prepared.classes.names),
            prepared.awe,
            **recipe.architecture,
        )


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
