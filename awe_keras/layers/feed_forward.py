"""The two-layer network that decomposable attention uses throughout."""

from typing import Any

import keras

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor


class FeedForward(keras.layers.Layer):
    """Twice dropout and a ReLU layer. Only a part of other layers."""

    def __init__(self, units: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        masking.check_positive(units=units)
        self.supports_masking = True
        # Keras hands neither of these down to layers made in `__init__`.
        shared = {"dtype": self.dtype_policy, "trainable": self.trainable}
        self.dropout = keras.layers.Dropout(dropout, **shared)
        self.hidden = keras.layers.Dense(units, "relu", **shared)
        self.last = keras.layers.Dense(units, "relu", **shared)

    def build(self, inputs_shape: Shape) -> None:
        self.hidden.build(inputs_shape)
        self.last.build(self.hidden.compute_output_shape(inputs_shape))

    def call(self, inputs: Tensor, training: bool | None = None) -> Tensor:
        hidden = self.hidden(self.dropout(inputs, training=training))
        return self.last(self.dropout(hidden, training=training))
