"""A training step and a forward pass, alike on any number of replicas."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf

from awe_keras import layers
from awe_keras._utils import precision
from awe_keras.training.loop import batching, strategies

RowFunction = Callable[[batching.Batch], tf.Tensor]

_PREDICT_BATCH_SIZE = 64
# No seed generator draws this often in a step, so steps never share a seed.
_DRAWS_PER_STEP = 64


class TrainStep:
    """Updates a model from one distributed batch.

    Args:
        row_losses: Gives one loss for each of the rows that a replica gets.
        average_decay: If above 0, keeps a moving average of the weights.
        xla: Compiles the forward and backward pass. The exchange of gradients
            stays outside, which is why it works with any number of replicas.
    """

    def __init__(
        self,
        strategy: strategies.Strategy,
        model: keras.Model,
        optimizer: keras.Optimizer,
        row_losses: RowFunction,
        seed: int = 0,
        average_decay: float = 0.0,
        xla: bool = False,
    ) -> None:
        self.strategy = strategy
        self.weights = list(model.trainable_variables)
        self.statistics = _statistics_of(model)
        self._optimizer = optimizer
        self._row_losses = row_losses
        self._average_decay = average_decay
        self._xla = xla
        self._seed_states = [
            variable
            for variable in model.variables
            if variable.name == "seed_generator_state"
        ]
        self._seeds = np.random.default_rng(seed).integers(
            2**30, size=len(self._seed_states)
        )
        with strategy.scope():
            optimizer.build(self.weights)
            self.averages = [
                tf.Variable(weight.numpy(), trainable=False)
                for weight in (self.weights if average_decay else [])
            ]
        self.variables = [*self.weights, *self.averages, *optimizer.variables]
        self.variables += self.statistics

    def function(
        self, batch_spec: object
    ) -> tf.types.experimental.PolymorphicFunction:
        """Returns a graph for batches of every length.

        It takes a batch and the step's number, and gives the mean loss over
        the batch's real rows.
        """
        return tf.function(
            self._step,
            input_signature=[batch_spec, tf.TensorSpec((), tf.int64)],
            autograph=False,
        )

    def _step(self, batch: batching.Batch, step: tf.Tensor) -> tf.Tensor:
        losses = self.strategy.run(self._replica_step, (batch, step))
        if self.averages:
            # The decay starts low, so that the random start is soon forgotten.
            steps = tf.cast(step, tf.float32)
            rate = 1 - tf.minimum(self._average_decay, steps / (steps + 9))
            for average, weight in zip(
                self.averages, self.weights, strict=True
            ):
                average.assign_add(rate * (weight.value - average))
        return self.strategy.reduce("sum", losses, axis=None)

    def _replica_step(
        self, batch: batching.Batch, step: tf.Tensor
    ) -> tf.Tensor:
        # Seeding from the replica and the step gives each replica its own
        # dropout, and a resumed run the same dropout as an unbroken one.
        replica = tf.distribute.get_replica_context().replica_id_in_sync_group
        for state, seed in zip(self._seed_states, self._seeds, strict=True):
            key = [seed + tf.cast(replica, tf.int64), step * _DRAWS_PER_STEP]
            state.assign(tf.cast(tf.stack(key), state.dtype))
        loss, gradients = _compiled(self._gradients, self._xla)(batch)
        if isinstance(self._optimizer, keras.optimizers.LossScaleOptimizer):
            gradients[0] += _nan_if_any_replica_overflowed(gradients)
        self._optimizer.apply(gradients, self.weights)
        return loss

    def _gradients(
        self, batch: batching.Batch
    ) -> tuple[tf.Tensor, list[tf.Tensor]]:
        with tf.GradientTape() as tape, layers.reusing_words(not self._xla):
            loss = tf.reduce_sum(self._row_losses(batch) * batch["share"])
            scaled_loss = self._optimizer.scale_loss(loss)
        gradients = tape.gradient(scaled_loss, self.weights)
        return loss, [
            tf.zeros(weight.shape)
            if each is None
            else tf.convert_to_tensor(each)
            for each, weight in zip(gradients, self.weights, strict=True)
        ]


class ForwardPass:
    """Computes a function of fixed examples on all replicas, in row order."""

    def __init__(
        self,
        strategy: strategies.Strategy,
        row_outputs: RowFunction,
        examples: batching.Examples,
        xla: bool = False,
    ) -> None:
        def replica_outputs(batch: batching.Batch) -> tf.Tensor:
            with layers.reusing_words(not xla):
                return _compiled(row_outputs, xla)(batch)

        def outputs(batch: batching.Batch) -> tf.Tensor:
            return strategy.gather(strategy.run(replica_outputs, (batch,)), 0)

        replicas = strategy.num_replicas_in_sync
        size = _PREDICT_BATCH_SIZE * replicas
        plan = batching.plan_batches(examples, size, seed=None)
        self._rows = batching.replica_rows(plan, size, replicas)
        self._batches = strategies.distribute(
            strategy, examples, self._rows, xla
        )
        self.function = tf.function(
            outputs,
            input_signature=[self._batches.element_spec],
            autograph=False,
        )

    @precision.full_float32()
    def __call__(self) -> np.ndarray:
        batches = iter(self._batches)
        outputs = np.concatenate(
            [self.function(next(batches)) for _ in self._rows]
        )
        rows = self._rows.ravel()
        return outputs[rows >= 0][np.argsort(rows[rows >= 0])]


def _statistics_of(model: keras.Model) -> list[keras.Variable]:
    """Weights that a layer updates by itself, as batch normalization does."""
    return [
        weight
        for weight in model.non_trainable_weights
        if weight.name.startswith("moving_")
    ]


def _nan_if_any_replica_overflowed(gradients: list[tf.Tensor]) -> tf.Tensor:
    # Keras looks only at the first replica's gradients before it skips a step.
    is_finite = tf.math.is_finite(tf.add_n(list(map(tf.reduce_sum, gradients))))
    signal = tf.where(is_finite, 0.0, np.nan)
    return tf.distribute.get_replica_context().all_reduce("sum", signal)


def _compiled(function: Callable, xla: bool) -> Callable:
    if not xla:
        return function
    return tf.function(function, jit_compile=True, autograph=False)
