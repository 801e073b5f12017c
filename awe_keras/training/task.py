"""A classifier, its data and its loss, ready for the training loop."""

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

_FEWEST_STEPS_PER_CHECK = 100


class Task:
    """Builds a new model on the strategy's devices, and its training step.

    Attributes:
        dev_logits: Call it for the model's current logits of every dev pair.
    """

    def __init__(
        self,
        prepared: Prepared,
        recipe: Recipe,
        strategy: strategies.Strategy,
        callbacks: Sequence[keras.callbacks.Callback] = (),
    ) -> None:
        self._prepared, self._recipe = prepared, recipe
        self._loss = objective.Objective(
            prepared.splits.train.labels,
            prepared.splits.soft_labels,
            prepared.classes.names,
            bool(recipe.balance_classes),
        )
        self.examples = dataclasses.replace(
            prepared.train, columns=prepared.train.columns | self._loss.columns
        )
        epochs = recipe.epochs_for(len(self.examples))
        self.schedule = training_loop.Schedule(
            epochs,
            recipe.batch_size,
            recipe.seed,
            _FEWEST_STEPS_PER_CHECK,
            fixed_shapes=recipe.xla,
        )
        epoch_steps = self.schedule.steps_per_epoch(len(self.examples))

        keras.utils.set_random_seed(recipe.seed)
        with strategies.model_scope(strategy):
            self.model = self._build(recipe.precision)
            optimizer = objective.optimizer_for(
                recipe, epochs * epoch_steps, set_the_rate(callbacks)
            )
        if prepared.start:
            fine_tuning.copy_weights(
                prepared.start, self.model, prepared.classes
            )
        self._logits_model = parts.logits_model(self.model)
        if self.examples.derive and prepared.awe:
            self._held_out = HeldOutModel(self.model, prepared.awe)

        self.step = steps.TrainStep(
            strategy,
            self.model,
            optimizer,
            self._row_losses,
            recipe.seed,
            recipe.average_decay,
            recipe.xla,
        )
        self.dev_logits = steps.ForwardPass(
            strategy, self._logits, prepared.dev, recipe.xla
        )
        self.callbacks = None
        if callbacks:
            self.callbacks = Callbacks(
                callbacks, self.model, optimizer, epochs, epoch_steps
            )

    def take_steps(self) -> Iterator[tf.Tensor]:
        """Trains without ever scoring dev, and yields each step's loss."""
        return training_loop.take_steps(self.step, self.examples, self.schedule)

    def bundle(self, temperature: float) -> Bundle:
        """Returns a copy of the model to save: float32, and on no device."""
        model = self._build("float32")
        model.set_weights(self.model.get_weights())
        model.get_layer(parts.PROBABILITIES).temperature.assign(temperature)
        return Bundle(
            model,
            self._prepared.tokenizer,
            self._prepared.classes.names,
            dict(self._recipe.architecture),
            self._prepared.classes.entailment_label,
        )

    def _build(self, precision: str) -> keras.Model:
        prepared, recipe = self._prepared, self._recipe
        previous = keras.config.dtype_policy()
        keras.config.set_dtype_policy(precision)
        try:
            return registry.entry(recipe.model).builder(
                prepared.vectors,
                len(prepared.classes.names),
                prepared.awe,
                **recipe.architecture,
            )
        finally:
            keras.config.set_dtype_policy(previous)

    def _row_losses(self, batch: batching.Batch) -> tf.Tensor:
        model, inputs = self._model_for(batch)
        logits = tf.cast(model(inputs, training=True), tf.float32)
        penalties = [tf.cast(each, tf.float32) for each in model.losses]
        return sum(penalties, self._loss.row_losses(logits, batch))

    def _logits(self, batch: batching.Batch) -> tf.Tensor:
        model, inputs = self._model_for(batch)
        return tf.cast(model(inputs, training=False), tf.float32)

    def _model_for(
        self, batch: batching.Batch
    ) -> tuple[keras.Model, list[tf.Tensor]]:
        if "u" in batch:  # The batch brings its own AWE vectors.
            return self._held_out.model, self._held_out.inputs(batch)
        return self._logits_model, [batch["premise"], batch["hypothesis"]]
