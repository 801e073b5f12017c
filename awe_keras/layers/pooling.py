"""Pooling over a sentence's real tokens."""

from typing import Any

from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor


class _Pooling(masking.PaddedLayer):
    def build(self, inputs_shape: Shape) -> None:
        masking.check_sentence("inputs", inputs_shape)

    def compute_mask(self, inputs: Tensor, mask: Tensor | None) -> None:
        return None  # The length axis is gone.

    def compute_output_shape(self, inputs_shape: Shape) -> Shape:
        return (inputs_shape[0], inputs_shape[-1])


@masking.register
class MaskedMaxPooling(_Pooling):
    """Takes each feature's maximum, ignoring padding.

    Call arguments:
        inputs: `(batch, length, dim)`.
        mask: `(batch, length)`, true at real tokens.

    Returns:
        `(batch, dim)`, zeros for a sentence with no real token.

    Example:

    >>> inputs, mask = ops.array([[[-2.0], [6.0]]]), ops.array([[True, False]])
    >>> ops.convert_to_numpy(MaskedMaxPooling()(inputs, mask)).tolist()
    [[-2.0]]
    """

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        mask = masking.real_tokens(inputs, mask)
        return masking.masked_max(inputs, mask, axis=1)


@masking.register
class MaskedSumPooling(_Pooling):
    """Sums each feature, ignoring padding.

    Args:
        length_power: The sum is divided by the number of real tokens to this
            power. With 1 it is a mean.

    Call arguments:
        inputs: `(batch, length, dim)`.
        mask: `(batch, length)`, true at real tokens.

    Returns:
        `(batch, dim)`, zeros for a sentence with no real token.

    Example:

    >>> inputs = ops.array([[[1.0], [2.0], [9.0]]])
    >>> mask = ops.array([[True, True, False]])
    >>> ops.convert_to_numpy(MaskedSumPooling()(inputs, mask)).tolist()
    [[3.0]]
    """

    def __init__(self, length_power: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.length_power = length_power

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        weights = ops.cast(masking.real_tokens(inputs, mask), "float32")
        if self.length_power:
            lengths = ops.maximum(ops.sum(weights, 1, keepdims=True), 1.0)
            weights = weights / lengths**self.length_power
        weights = ops.expand_dims(ops.cast(weights, inputs.dtype), 1)
        return ops.squeeze(ops.matmul(weights, inputs), 1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"length_power": self.length_power}
