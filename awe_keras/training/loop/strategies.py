"""Where training runs: one device, several, or several machines."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import tensorflow as tf

from awe_keras.training.loop import batching

_CONNECTION_ERRORS = (
    tf.errors.AbortedError,
    tf.errors.CancelledError,
    tf.errors.DeadlineExceededError,
    tf.errors.UnavailableError,
)

Strategy: TypeAlias = tf.distribute.Strategy


def create(name: str = "auto") -> Strategy:
    """Returns a strategy. Call it before any other use of TensorFlow.

    `mirrored` uses every visible GPU, or else every logical CPU. `auto` is
    `multi_worker` if `TF_CONFIG` describes a cluster, and `mirrored` if not.
    """
    if name != "mirrored" and _cluster_is_set():
        return tf.distribute.MultiWorkerMirroredStrategy()
    if name == "multi_worker":
        raise ValueError(f"`strategy={name!r}` needs a cluster in TF_CONFIG.")
    if tf.config.list_logical_devices("GPU"):
        return tf.distribute.MirroredStrategy()
    return on_cpus()


def on_cpus(count: int | None = None) -> Strategy:
    """Mirrors the first `count` logical CPUs, or all of them."""
    # The default, collective ops, allows only one group size in a process.
    return tf.distribute.MirroredStrategy(
        tf.config.list_logical_devices("CPU")[:count],
        cross_device_ops=tf.distribute.ReductionToOneDevice(),
    )


def make_repeatable(xla: bool) -> None:
    """Makes GPU kernels deterministic for the whole process, as CPU ones are.

    It does nothing under XLA, which has no deterministic gradient for `gather`.
    """
    if tf.config.list_logical_devices("GPU") and not xla:
        tf.config.experimental.enable_op_determinism()


@contextlib.contextmanager
def model_scope(strategy: Strategy) -> Iterator[None]:
    """Like `strategy.scope()`, but also works for a model with int8 tables.

    The first worker normally sends a new variable's value to the others, but
    TensorFlow cannot send int8. Those tables are frozen and the same on every
    worker, so each worker fills its own copies.
    """

    def before_strategy(next_creator: Callable, **options: Any) -> tf.Variable:
        if options.get("dtype") == tf.int8:
            options["own_value"] = options["initial_value"]
        return next_creator(**options)

    def on_each_device(next_creator: Callable, **options: Any) -> tf.Variable:
        if "own_value" in options:
            options["initial_value"] = options.pop("own_value")
        return next_creator(**options)

    with (
        tf.variable_creator_scope(on_each_device),
        strategy.scope(),
        tf.variable_creator_scope(before_strategy),
    ):
        yield


def is_chief(strategy: Strategy) -> bool:
    """Whether this process is the one that writes files."""
    return strategy.extended.should_checkpoint


def from_each_replica(strategy: Strategy, value: int) -> list[int]:
    """Collects one number from every replica. All workers wait for it."""
    values = strategy.experimental_distribute_values_from_function(
        lambda _: tf.constant([value], tf.int64)
    )
    return strategy.gather(values, axis=0).numpy().tolist()


def distribute(
    strategy: Strategy,
    examples: batching.Examples,
    rows: np.ndarray,
    fixed_shapes: bool,
) -> "tf.data.Dataset | _HandedOut":
    """Returns the batches, with only the rows for this worker's replicas."""
    own = strategy.experimental_local_results(
        strategy.experimental_distribute_values_from_function(
            lambda context: context.replica_id_in_sync_group
        )
    )
    replicas = slice(own[0], own[-1] + 1)
    shares = batching.as_dataset(examples, rows, replicas, fixed_shapes)
    if strategy.num_replicas_in_sync == 1:
        return shares
    return _HandedOut(strategy, shares, len(rows))


class _HandedOut:
    """Distributes batches to this worker's replicas.

    TensorFlow's distributed data set is not used, because its iterator always
    starts an autotuner, and closing it can wait a minute for that thread.
    """

    def __init__(
        self, strategy: Strategy, shares: tf.data.Dataset, batches: int
    ) -> None:
        self._strategy, self._shares, self._batches = strategy, shares, batches
        # Every replica has a share of every batch, so their shapes are known.
        strategy.extended.experimental_enable_get_next_as_optional = False
        distributed = strategy.distribute_datasets_from_function(
            lambda _: shares
        )
        self.element_spec = distributed.element_spec

    def __iter__(self) -> Iterator[batching.Batch]:
        shares = iter(self._shares)
        for _ in range(self._batches):
            yield self._strategy.experimental_distribute_values_from_function(
                lambda _: next(shares)
            )


@contextlib.contextmanager
def explaining_failures(strategy: Strategy) -> Iterator[None]:
    """Rewords the failures of devices and workers that a user can act on."""
    try:
        yield
    except tf.errors.ResourceExhaustedError as error:
        raise OSError(
            "A device ran out of memory. Lower `batch_size` or `max_length`."
        ) from error
    except _CONNECTION_ERRORS as error:
        if not isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy):
            raise
        cause = error.message.strip().splitlines()[0][:200]
        raise ConnectionError(
            f"Lost contact with another worker ({cause}). Start the same "
            "command on all workers to go on from the last checkpoint."
        ) from error


def _cluster_is_set() -> bool:
    try:
        config = json.loads(os.environ.get("TF_CONFIG") or "{}")
    except json.JSONDecodeError as error:
        raise ValueError(f"TF_CONFIG is not valid JSON: {error}.") from error
    if not isinstance(config, dict) or ("cluster" in config) != (
        "task" in config
    ):
        raise ValueError("TF_CONFIG must hold both `cluster` and `task`.")
    return "cluster" in config
