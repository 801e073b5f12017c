"""DeIsTe's convolution over importance-weighted words."""

from typing import Any

import keras

from awe_keras.layers import convolving, masking, packing
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class DynamicConv(masking.PaddedLayer):
    """Convolves words that are scaled by their importance (Eq 5).

    From Yin et al. 2018, as written in Ma et al. 2018. Padding and the space
    beyond the sentence's ends count as zeros.

    Args:
        filters: Width of the output.
        kernel_size: Words in a window.
        activation: Applied to the output.
        residual: Whether the inputs are added to the output, after the
            activation. They must then have the width `filters`.

    Call arguments:
        inputs: `(batch, length, dim)`.
        importance: `(batch, length)`, as `Importance` gives it. Without it,
            this is a convolution that ignores padding.
        ids: Optional `(batch, length)`. Inside `reusing_words()`, tokens with
            the same id are multiplied by the kernel only once. So pass it only
            if equal ids have equal inputs.
        inputs_mask: `(batch, length)`, true at real tokens.
        mask: Keras's name for that mask when there is only one input.

    Returns:
        `(batch, length, filters)`, zero at padding.

    Example:

    >>> from keras import ops
    >>> layer = DynamicConv(filters=8)
    >>> tuple(layer(ops.ones((2, 5, 4)), ops.ones((2, 5))).shape)
    (2, 5, 8)
    """

    def __init__(
        self,
        filters: int,
        kernel_size: int = 3,
        activation: str | None = "tanh",
        residual: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        masking.check_positive(filters=filters, kernel_size=kernel_size)
        self.filters = filters
        self.kernel_size = kernel_size
        self.activation = keras.activations.get(activation)
        self.residual = residual
        self.supports_masking = True

    def build(
        self, inputs_shape: Shape, importance_shape: Shape | None = None
    ) -> None:
        masking.check_sentence("inputs", inputs_shape)
        if self.residual:
            masking.check_equal(
                "width", inputs=inputs_shape[2], filters=self.filters
            )
        if importance_shape is not None:
            masking.check_axes(
                "importance", importance_shape, "batch", "length"
            )
            masking.check_equal(
                "length", inputs=inputs_shape[1], importance=importance_shape[1]
            )
        self.kernel = convolving.add_kernel(
            self, "kernel", inputs_shape[-1], self.kernel_size, self.filters
        )
        self.bias = self.add_weight(
            name="bias", shape=(self.filters,), initializer="zeros"
        )

    def call(
        self,
        inputs: Tensor,
        importance: Tensor | None = None,
        ids: Tensor | None = None,
        inputs_mask: Tensor | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        mask = masking.real_tokens(
            inputs, mask if inputs_mask is None else inputs_mask
        )
        rows = convolving.convolve(inputs, mask, ids, self.kernel, importance)
        rows = self.activation(rows + self.bias)
        if self.residual:
            rows = rows + packing.pack(inputs, mask)
        return masking.with_mask(packing.unpack(rows, mask), mask)

    def compute_output_shape(
        self, inputs_shape: Shape, importance_shape: Shape | None = None
    ) -> Shape:
        return (*inputs_shape[:2], self.filters)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "filters": self.filters,
            "kernel_size": self.kernel_size,
            "activation": keras.activations.serialize(self.activation),
            "residual": self.residual,
        }
