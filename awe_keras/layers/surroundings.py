"""Lets each word see past a convolution's window."""

from typing import Any

import numpy as np
from keras import ops

from awe_keras.layers import masking, packing
from awe_keras.layers.masking import Shape, Tensor

# Each sum's direction, and what is left of a signal after one word.
_SIDES = np.array([1, 1, -1, -1], "float32")[:, None, None]
_LOG_DECAYS = np.log([0.7, 0.93, 0.7, 0.93]).astype("float32")[:, None, None]
_SUMS = len(_SIDES)


@masking.register
class Surroundings(masking.PaddedLayer):
    """Adds to each word what stands before it and what stands after it.

    Every word sends signals that fade with distance, quickly or slowly, so a
    "not", an "if" or a "said" reaches the words in its scope. A new layer adds
    nothing, so it can be put into a trained model.

    Args:
        units: Signals for each side and each rate of fading.

    Call arguments:
        inputs: `(batch, length, dim)`.
        mask: `(batch, length)`, true at real tokens.

    Returns:
        The shape of `inputs`, zero at padding.

    Example:

    >>> tuple(Surroundings(units=2)(ops.ones((2, 5, 4))).shape)
    (2, 5, 4)
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        masking.check_positive(units=units)
        self.units = units
        self.supports_masking = True

    def build(self, inputs_shape: Shape) -> None:
        masking.check_sentence("inputs", inputs_shape)
        dim, width = inputs_shape[2], _SUMS * self.units
        self.kernel = self.add_weight(name="kernel", shape=(dim, width))
        self.bias = self.add_weight(
            name="bias", shape=(width,), initializer="zeros"
        )
        self.output_kernel = self.add_weight(
            name="output_kernel", shape=(width, dim), initializer="zeros"
        )

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        mask = masking.real_tokens(inputs, mask)
        batch, length = ops.shape(mask)
        words = packing.pack(inputs, mask)
        signals = ops.relu(ops.matmul(words, self.kernel) + self.bias)
        signals = packing.unpack(signals, mask)
        # With the batch in the columns, four products serve all sentences.
        signals = ops.reshape(signals, (batch, length, _SUMS, self.units))
        columns = ops.reshape(
            ops.transpose(signals, (2, 1, 0, 3)),
            (_SUMS, length, batch * self.units),
        )
        sums = ops.matmul(ops.cast(_fading(length), columns.dtype), columns)
        sums = ops.reshape(sums, (_SUMS, length, batch, self.units))
        sums = ops.reshape(
            ops.transpose(sums, (2, 1, 0, 3)),
            (batch, length, _SUMS * self.units),
        )
        heard = ops.tanh(packing.pack(sums, mask))
        rows = ops.matmul(heard, self.output_kernel) + words
        return masking.with_mask(packing.unpack(rows, mask), mask)

    def compute_output_shape(self, inputs_shape: Shape) -> Shape:
        return inputs_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}


def _fading(length: Tensor) -> Tensor:
    """`(sums, length, length)`: how much each word hears of each other one."""
    places = ops.arange(length, dtype="float32")
    distances = (ops.expand_dims(places, 1) - places) * _SIDES
    heard = ops.exp(ops.abs(distances) * _LOG_DECAYS)
    # A sum that fades slowly holds more words, so each word counts for less.
    return heard * ops.clip(distances, 0.0, 1.0) * np.sqrt(-_LOG_DECAYS)
