"""A classifier, its data and its loss, ready for the training loop."""

import contextlib
import dataclasses
from collections.abc import Iterator

import keras
import tensorflow as tf

from awe_keras.models import parts, registry
from awe_keras.models.bundle import Bundle
from awe_keras.training import fine_tuning, objective
from awe_keras.training.loop import batching, steps, strategies, training_loop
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
    ) -> None:
        rows = len(prepared.train)
        loss = objective.Objective(
            prepared.train_labels,
            prepared.soft_labels,
            prepared.classes.names,
            recipe.balance_classes,
        )
        self.examples = dataclasses.replace(
            prepared.train, columns=prepared.train.columns | loss.columns
        )
        self.schedule = _schedule(recipe, rows)
        total = self.schedule.epochs * self.schedule.steps_per_epoch(rows)
        keras.utils.set_random_seed(recipe.seed)
        with strategies.model_scope(strategy):
            self.model = build_model(prepared, recipe, recipe.precision)
            optimizer = objective.optimizer_for(recipe, total)
        if start is not None:
            fine_tuning.copy_weights(start, self.model, prepared.classes)
        self._logits_model = parts.logits_model(self.model)
        if self.examples.derive:
            self._given_awe_model = parts.logits_model(self.model, True)
        self.step = steps.TrainStep(
            strategy,
            self.model,
            optimizer,
            lambda batch: loss.row_losses(self.logits(batch, True), batch),
            recipe.seed,
            recipe.average_decay,
            recipe.xla,
        )

    def logits(
        self, batch: batching.Batch, training: bool = False
    ) -> tf.Tensor:
        model = self._logits_model
        inputs = [batch["premise"], batch["hypothesis"]]
        if "u" in batch:
            model = self._given_awe_model
            inputs += [batch["u"], batch["v"]]
        return tf.cast(model(inputs, training=training), tf.float32)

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
