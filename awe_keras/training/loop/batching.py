"""Groups rows of similar length into batches, and splits them by replica."""

import dataclasses
import math
from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf

# Rows are sorted within pools of this many batches: enough to remove most
# padding, and few enough that batches differ between epochs.
_POOL_BATCHES = 36
_SHORTEST_FIXED_LENGTH = 16

Batch = dict[str, tf.Tensor]


@dataclasses.dataclass(frozen=True)
class Examples:
    """Columns with one entry a row. Sentences are ragged columns of ids.

    Attributes:
        derive: Adds columns to each padded batch, for values that would take
            too much memory to store for every row.
    """

    columns: dict[str, tf.Tensor | tf.RaggedTensor]
    derive: Callable[[Batch], Batch] | None = None

    def __len__(self) -> int:
        return next(iter(self.columns.values())).shape[0]

    def sentence_lengths(self) -> list[np.ndarray]:
        return [
            column.row_lengths().numpy()
            for column in self.columns.values()
            if isinstance(column, tf.RaggedTensor)
        ]


def plan_batches(
    examples: Examples, batch_size: int, seed: Sequence[int] | None
) -> list[np.ndarray]:
    """Returns the rows of each batch. Only one batch may be short.

    The plan depends on `seed` alone, not on the devices. Without a seed,
    nothing is shuffled.
    """
    random = np.random.default_rng(seed or 0)
    count = len(examples)
    rows = np.arange(count) if seed is None else random.permutation(count)
    lengths = examples.sentence_lengths()
    batches = []
    for pool in _pieces(rows, _POOL_BATCHES * batch_size):
        groups = [pool]
        if lengths:
            # Both sentences are padded, so sort coarsely by one, then finely
            # by the other.
            thirds = _POOL_BATCHES // 3 * batch_size
            groups = [
                _sorted_by(group, lengths[0])
                for group in _pieces(_sorted_by(pool, lengths[-1]), thirds)
            ]
        for group in groups:
            batches += _pieces(group, batch_size)
    if seed is None:
        return batches
    return [batches[place] for place in random.permutation(len(batches))]


def replica_rows(
    plan: Sequence[np.ndarray], batch_size: int, num_replicas: int
) -> np.ndarray:
    """Splits each batch between the replicas.

    Returns:
        `(batches, replicas, rows)`, with -1 where a batch has too few rows.
    """
    rows_each = math.ceil(batch_size / num_replicas)
    table = np.full((len(plan), num_replicas * rows_each), -1, "int64")
    for target, rows in zip(table, plan, strict=True):
        target[: len(rows)] = rows
    return table.reshape(len(plan), num_replicas, rows_each)


def as_dataset(
    examples: Examples, rows: np.ndarray, replicas: slice, fixed_shapes: bool
) -> tf.data.Dataset:
    """Returns the rows that each of `replicas` gets, batch after batch.

    Filler rows give every replica the same number of rows, so that none is ever
    empty. The column `share` is each row's weight in the loss. It is zero for
    a filler, and otherwise one over the number of real rows in the whole batch.

    Args:
        rows: What `replica_rows` returns.
        fixed_shapes: Pad lengths to powers of two, for XLA.
    """
    is_real = rows >= 0
    shares = is_real / is_real.sum(axis=(1, 2), keepdims=True)
    # A filler repeats a row of its own batch, so it adds no length.
    rows = np.where(is_real, rows, rows[:, :1, :1])

    @tf.autograph.experimental.do_not_convert
    def gather(rows: tf.Tensor, share: tf.Tensor) -> Batch:
        batch = {"share": share}
        for name, column in examples.columns.items():
            values = tf.gather(column, rows)
            if isinstance(values, tf.RaggedTensor):
                values = _padded(values, fixed_shapes)
            batch[name] = values
        return batch | examples.derive(batch) if examples.derive else batch

    rows_each = rows.shape[2]
    slices = (
        rows[:, replicas].reshape(-1, rows_each),
        shares[:, replicas].reshape(-1, rows_each).astype("float32"),
    )
    # Autotuning is off, because closing an iterator can wait a minute for the
    # autotuner's thread to wake.
    options = tf.data.Options()
    options.autotune.enabled = False
    dataset = tf.data.Dataset.from_tensor_slices(slices).map(gather)
    return dataset.prefetch(4).with_options(options)


def _padded(ids: tf.RaggedTensor, fixed_shapes: bool) -> tf.Tensor:
    length = tf.maximum(tf.reduce_max(ids.row_lengths()), 1)
    if fixed_shapes:
        sizes = tf.constant(_SHORTEST_FIXED_LENGTH << np.arange(12), tf.int64)
        length = sizes[tf.searchsorted(sizes, [length])[0]]
    dense = ids.to_tensor(shape=tf.stack([ids.nrows(), length]))
    return tf.ensure_shape(dense, [ids.shape[0], None])


def _pieces(rows: np.ndarray, size: int) -> list[np.ndarray]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _sorted_by(rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return rows[np.argsort(lengths[rows], kind="stable")]
