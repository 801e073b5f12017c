"""Updates each word from what it was aligned with."""

from typing import Any

from keras import ops

from awe_keras.layers import masking, packing
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class Fusion(masking.PaddedLayer):
    """Adds to each word what a comparison with its alignment finds.

    After Yang et al. 2019. One hidden layer sees the word, its difference from
    the aligned vector, and their product.

    Args:
        units: Width of the hidden layer.

    Call arguments:
        inputs: `(batch, length, dim)`.
        aligned: The same shape, as `Alignment` gives it.
        inputs_mask: `(batch, length)`, true at real tokens.

    Returns:
        The shape of `inputs`, zero at padding.

    Example:

    >>> words = ops.ones((2, 5, 4))
    >>> tuple(Fusion(units=8)(words, words).shape)
    (2, 5, 4)
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        masking.check_positive(units=units)
        self.units = units
        self.supports_masking = True

    def build(self, inputs_shape: Shape, aligned_shape: Shape) -> None:
        masking.check_aligned(inputs_shape, aligned_shape)
        dim = inputs_shape[2] or 0
        self.kernel = self.add_weight(
            name="kernel", shape=(3 * dim, self.units)
        )
        self.bias = self.add_weight(
            name="bias", shape=(self.units,), initializer="zeros"
        )
        self.output_kernel = self.add_weight(
            name="output_kernel", shape=(self.units, dim)
        )

    def call(
        self, inputs: Tensor, aligned: Tensor, inputs_mask: Tensor | None = None
    ) -> Tensor:
        mask = masking.real_tokens(inputs, inputs_mask)
        words, aligned = packing.pack(inputs, mask), packing.pack(aligned, mask)
        # The kernel has a block for the word, the difference and the product.
        # Regrouping the blocks spares joining those three for every token.
        own, difference, product = ops.split(self.kernel, 3)
        hidden = ops.matmul(words, own + difference) + self.bias
        hidden = ops.matmul(aligned, -difference) + hidden
        hidden = ops.relu(ops.matmul(words * aligned, product) + hidden)
        rows = ops.matmul(hidden, self.output_kernel) + words
        return masking.with_mask(packing.unpack(rows, mask), mask)

    def compute_output_shape(
        self, inputs_shape: Shape, aligned_shape: Shape
    ) -> Shape:
        return inputs_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}
