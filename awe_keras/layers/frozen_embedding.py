"""Frozen pretrained word vectors."""

from typing import Any

import numpy as np
from keras import ops

from awe_keras.layers import distinct_words, masking, packing
from awe_keras.layers.masking import Shape, Tensor

_SIGN_ROWS = 1024


@masking.register
class FrozenEmbedding(masking.PaddedLayer):
    """Looks up frozen vectors, stored as int8 with one scale a row.

    Id 0 is padding: it gives zeros and is masked. An id of `input_dim` or more
    is an unknown word. Its vector is a pattern of signs that depends only on
    `id - input_dim`, so an unknown word matches itself and no other word.

    Args:
        input_dim: Rows in the table, padding included.
        output_dim: Width of a vector.
        hash_unknown: If false, unknown words give zeros instead.

    Call arguments:
        ids: Integers, `(batch, length)`.

    Returns:
        `(batch, length, output_dim)`.

    Example:

    >>> layer = FrozenEmbedding(input_dim=2, output_dim=2)
    >>> layer.set_table(np.array([[4, -2]]), scales=np.array([0.5]))
    >>> ops.convert_to_numpy(layer(ops.array([[1, 0]]))).tolist()
    [[[2.0, -1.0], [0.0, 0.0]]]
    """

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        hash_unknown: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        masking.check_positive(input_dim=input_dim, output_dim=output_dim)
        self.input_dim = input_dim
        self.output_dim = output_dim
        self.hash_unknown = hash_unknown
        self.autocast = False  # float16 cannot hold large ids.
        frozen = {"initializer": "zeros", "trainable": False, "autocast": False}
        self.codes = self.add_weight(
            name="codes", shape=(input_dim, output_dim), dtype="int8", **frozen
        )
        self.scales = self.add_weight(
            name="scales", shape=(input_dim, 1), **frozen
        )
        if not hash_unknown:
            return
        self.signs = self.add_weight(
            name="signs",
            shape=(2 * _SIGN_ROWS, output_dim),
            dtype="int8",
            **frozen,
        )
        self.unknown_scale = self.add_weight(
            name="unknown_scale", shape=(), **frozen
        )

    def set_table(self, codes: np.ndarray, scales: np.ndarray) -> None:
        """Sets the vector of id `i + 1` to `codes[i] * scales[i]`."""
        self.codes.assign(np.pad(codes.astype("int8"), [(1, 0), (0, 0)]))
        self.scales.assign(np.pad(scales.astype("float32"), (1, 0))[:, None])
        if not self.hash_unknown:
            return
        # Unlike `Generator`, `RandomState` promises the same numbers for good.
        bits = np.random.RandomState(0).randint(2, size=self.signs.shape)
        self.signs.assign((2 * bits - 1).astype("int8"))
        squares = np.einsum("ij,ij->i", codes, codes, dtype="float64")
        typical_length = np.median(np.sqrt(squares) * scales)
        self.unknown_scale.assign(typical_length / np.sqrt(self.output_dim))

    def get_table(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns the `codes` and `scales` that `set_table` took."""
        return self.codes.numpy()[1:], self.scales.numpy()[1:, 0]

    def build(self, ids_shape: Shape) -> None:
        masking.check_axes("ids", ids_shape, "batch", "length")

    def call(self, ids: Tensor) -> Tensor:
        vectors = distinct_words.map_ids(self._look_up, ops.cast(ids, "int32"))
        return ops.cast(vectors, self.compute_dtype)

    def _look_up(self, ids: Tensor) -> Tensor:
        is_unknown = ids >= self.input_dim
        rows = ops.where(is_unknown, 0, ops.maximum(ids, 0))
        scales = ops.take(self.scales, rows, axis=0)
        known = _float_rows(self.codes, rows) * scales
        if not self.hash_unknown:
            return known

        # The product of two sign rows is close to orthogonal to any other
        # such product, so two small tables serve a million words.
        code = packing.pack(ops.maximum(ids - self.input_dim, 0), is_unknown)
        first = _float_rows(self.signs, code % _SIGN_ROWS)
        second = _float_rows(
            self.signs, _SIGN_ROWS + code // _SIGN_ROWS % _SIGN_ROWS
        )
        unknown = first * second * self.unknown_scale
        return known + packing.unpack(unknown, is_unknown)

    def compute_mask(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        return ops.not_equal(ids, 0)

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        return (*ids_shape, self.output_dim)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "input_dim": self.input_dim,
            "output_dim": self.output_dim,
            "hash_unknown": self.hash_unknown,
        }


def _float_rows(table: Tensor, rows: Tensor) -> Tensor:
    variable = table.value
    if not hasattr(variable, "sparse_read"):
        return ops.cast(ops.take(variable, rows, axis=0), "float32")
    # On a GPU, TensorFlow can gather int8 rows only straight from a variable.
    # `ops.take` would move the whole table to the CPU in every step. Of a
    # mirrored variable, we read the copy on this replica's device.
    if hasattr(variable, "distribute_strategy"):
        variable = {v.device: v for v in variable.values}[variable.device]
    return ops.cast(variable.sparse_read(rows), "float32")
