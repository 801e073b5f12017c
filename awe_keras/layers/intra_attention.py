"""Attention of a sentence over itself."""

from typing import Any

from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.feed_forward import FeedForward
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class IntraAttention(masking.PaddedLayer):
    """Joins each word with its attention over its own sentence.

    From Parikh et al. 2016. Word `i` scores word `j` with `F(i) · F(j)` plus
    a learned bias for their distance, which adds a little word order.

    Args:
        units: Width of F's two layers.
        max_distance: All longer distances share one bias.
        dropout: Rate before each of F's layers.

    Call arguments:
        inputs: `(batch, length, dim)`.
        mask: `(batch, length)`, true at real tokens.

    Returns:
        `(batch, length, 2 * dim)`, zero at padding.

    Example:

    >>> tuple(IntraAttention(units=8)(ops.ones((2, 5, 4))).shape)
    (2, 5, 8)
    """

    def __init__(
        self,
        units: int,
        max_distance: int = 10,
        dropout: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        masking.check_positive(max_distance=max_distance)
        self.units = units
        self.max_distance = max_distance
        self.dropout = dropout
        self.supports_masking = True
        self.network = FeedForward(
            units, dropout, dtype=self.dtype_policy, trainable=self.trainable
        )

    def build(self, inputs_shape: Shape) -> None:
        masking.check_sentence("inputs", inputs_shape)
        self.network.build(inputs_shape)
        self.distance_bias = self.add_weight(
            name="distance_bias",
            shape=(self.max_distance + 2,),
            initializer="zeros",
            autocast=False,
        )

    def call(
        self,
        inputs: Tensor,
        mask: Tensor | None = None,
        training: bool | None = None,
    ) -> Tensor:
        mask = masking.real_tokens(inputs, mask)
        features = self.network(inputs, training=training)
        places = ops.arange(ops.shape(inputs)[1], dtype="int32")
        distances = ops.abs(places[:, None] - places[None, :])
        bias = ops.take(
            self.distance_bias,
            ops.minimum(distances, self.max_distance + 1),
            axis=0,
        )
        scores = masking.dot_products(features, features) + bias
        weights = masking.attention_weights(scores, mask, inputs.dtype)
        joined = ops.concatenate([inputs, ops.matmul(weights, inputs)], -1)
        return masking.zero_padding(joined, mask)

    def compute_output_shape(self, inputs_shape: Shape) -> Shape:
        return (*inputs_shape[:2], 2 * (inputs_shape[2] or 0))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "units": self.units,
            "max_distance": self.max_distance,
            "dropout": self.dropout,
        }
