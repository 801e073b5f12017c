"""Logits to probabilities, with a temperature."""

from typing import Any

import keras
from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class CalibratedSoftmax(masking.PaddedLayer):
    """Softmax of the logits divided by a temperature.

    The temperature is a frozen weight that starts at 1. Assigning it changes
    how sure the answers are, and never which class wins.

    Call arguments:
        logits: `(batch, classes)`.

    Returns:
        Probabilities of that shape, in float32 under any dtype policy.

    Example:

    >>> ops.convert_to_numpy(CalibratedSoftmax()(ops.zeros((1, 2)))).tolist()
    [[0.5, 0.5]]
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.temperature = self.add_weight(
            name="temperature",
            shape=(),
            initializer="ones",
            trainable=False,
            autocast=False,
        )

    def build(self, logits_shape: Shape) -> None:
        masking.check_axes("logits", logits_shape, "batch", "classes")

    def call(self, logits: Tensor) -> Tensor:
        return ops.softmax(ops.cast(logits, "float32") / self.temperature)

    def compute_output_shape(self, logits_shape: Shape) -> Shape:
        return logits_shape

    def compute_output_spec(self, logits: Tensor) -> Tensor:
        return keras.KerasTensor(logits.shape, "float32")
