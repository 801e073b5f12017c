"""The "compare" step of decomposable attention."""

from typing import Any

from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.feed_forward import FeedForward
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class Comparison(masking.PaddedLayer):
    """Compares each word with what it was aligned with (Parikh et al. 2016).

    Args:
        units: Width of the two layers.
        dropout: Rate before each of them.
        match_features: Whether the layers also see the difference and the
            product of the two vectors.

    Call arguments:
        inputs: `(batch, length, dim)`.
        aligned: The same shape, such as `beta` of `AweDecompAttention`.
        features: Optional `(batch, length, any)`, seen by the layers too.
        inputs_mask: `(batch, length)`, true at real tokens.

    Returns:
        `(batch, length, units)`, zero at padding.

    Example:

    >>> words = ops.ones((2, 5, 4))
    >>> tuple(Comparison(units=8)(words, words).shape)
    (2, 5, 8)
    """

    def __init__(
        self,
        units: int,
        dropout: float = 0.0,
        match_features: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.dropout = dropout
        self.match_features = match_features
        self.supports_masking = True
        self.network = FeedForward(
            units, dropout, dtype=self.dtype_policy, trainable=self.trainable
        )

    def build(
        self,
        inputs_shape: Shape,
        aligned_shape: Shape,
        features_shape: Shape | None = None,
    ) -> None:
        masking.check_aligned(inputs_shape, aligned_shape)
        parts = 4 if self.match_features else 2
        width = parts * (inputs_shape[2] or 0)
        width += masking.feature_width(inputs_shape, features_shape)
        self.network.build((None, None, width))

    def call(
        self,
        inputs: Tensor,
        aligned: Tensor,
        features: Tensor | None = None,
        inputs_mask: Tensor | None = None,
        training: bool | None = None,
    ) -> Tensor:
        mask = masking.real_tokens(inputs, inputs_mask)
        parts = [inputs, aligned]
        if self.match_features:
            parts += [inputs - aligned, inputs * aligned]
        if features is not None:
            parts.append(features)
        outputs = self.network(ops.concatenate(parts, -1), training=training)
        return masking.with_mask(masking.zero_padding(outputs, mask), mask)

    def compute_output_shape(
        self,
        inputs_shape: Shape,
        aligned_shape: Shape,
        features_shape: Shape | None = None,
    ) -> Shape:
        return (*inputs_shape[:2], self.units)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "units": self.units,
            "dropout": self.dropout,
            "match_features": self.match_features,
        }
