"""DeIsTe's convolution over words, their matches and where those stand."""

import math
from typing import Any

import keras
from keras import ops

from awe_keras.layers import convolving, distinct_words, masking, packing
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class PositionAwareConv(masking.PaddedLayer):
    """Convolves words together with their alignment to another sentence (Eq 6).

    From Yin et al. 2018, as written in Ma et al. 2018. Each word is joined
    with a learned vector for the position of its best match. The filter sees
    a window of these, and the centre word's attention over the other sentence.

    Args:
        filters: Width of the output.
        kernel_size: Words in a window.
        position_dim: Width of a position's vector.
        num_positions: Positions with a vector; later ones share the last.
        sharpness: If given, the interaction is multiplied by a learned factor
            that starts here. Plain cosines give almost uniform attention.
        empty_logit: If given, attention may fall on an empty slot with this
            score, so that a word without a match attends to nothing.
        match_features: Whether the window also sees how good each word's best
            match is, and not only where it stands.
        activation: Applied to the output.

    Call arguments:
        inputs: `(batch, length, dim)`.
        other: `(batch, other_length, other_dim)`.
        interaction: `(batch, length, other_length)`, as `Interaction` gives it.
        awe_interaction: Optional, the same shape. The larger of the two counts.
        features: Optional `(batch, length, any)`, seen by the window too.
        ids, other_ids: Optional `(batch, length)`, as `ids` of `DynamicConv`.
        inputs_mask, other_mask: `(batch, length)`, true at real tokens.

    Returns:
        `(batch, length, filters)`, zero at padding.

    Example:

    >>> inputs, other = ops.ones((2, 5, 4)), ops.ones((2, 3, 4))
    >>> layer = PositionAwareConv(filters=8)
    >>> tuple(layer(inputs, other, ops.ones((2, 5, 3))).shape)
    (2, 5, 8)
    """

    def __init__(
        self,
        filters: int,
        kernel_size: int = 3,
        position_dim: int = 50,
        num_positions: int = 64,
        sharpness: float | None = None,
        empty_logit: float | None = None,
        match_features: bool = False,
        activation: str | None = "tanh",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        masking.check_positive(
            filters=filters,
            kernel_size=kernel_size,
            position_dim=position_dim,
            num_positions=num_positions,
        )
        if sharpness is not None and sharpness <= 0:
            raise ValueError(
                f"Expected `sharpness` above 0. Received: {sharpness}."
            )
        self.filters = filters
        self.kernel_size = kernel_size
        self.position_dim = position_dim
        self.num_positions = num_positions
        self.sharpness = sharpness
        self.empty_logit = empty_logit
        self.match_features = match_features
        self.activation = keras.activations.get(activation)
        self.supports_masking = True

    def build(
        self,
        inputs_shape: Shape,
        other_shape: Shape,
        interaction_shape: Shape,
        awe_interaction_shape: Shape | None = None,
        features_shape: Shape | None = None,
    ) -> None:
        masking.check_sentence("inputs", inputs_shape)
        masking.check_sentence("other", other_shape)
        masking.check_interaction(
            interaction_shape, inputs=inputs_shape, other=other_shape
        )
        masking.check_awe_interaction(interaction_shape, awe_interaction_shape)
        # Eq 6 has one matrix. Here it has a block for each kind of input.
        self.word_kernel = convolving.add_kernel(
            self,
            "word_kernel",
            inputs_shape[-1],
            self.kernel_size,
            self.filters,
        )
        self.position_kernel = convolving.add_kernel(
            self,
            "position_kernel",
            self.position_dim,
            self.kernel_size,
            self.filters,
        )
        self.attention_kernel = self.add_weight(
            name="attention_kernel", shape=(other_shape[-1], self.filters)
        )
        self.bias = self.add_weight(
            name="bias", shape=(self.filters,), initializer="zeros"
        )
        self.positions = self.add_weight(
            name="positions",
            shape=(self.num_positions, self.position_dim),
            initializer="random_uniform",
        )
        width = 2 * self.match_features
        width += masking.feature_width(inputs_shape, features_shape)
        if width:
            self.match_kernel = self.add_weight(
                name="match_kernel",
                shape=(width * self.kernel_size, self.filters),
            )
        if self.sharpness is not None:
            self.log_sharpness = self.add_weight(
                name="log_sharpness",
                shape=(),
                initializer=keras.initializers.Constant(
                    math.log(self.sharpness)
                ),
            )

    def call(
        self,
        inputs: Tensor,
        other: Tensor,
        interaction: Tensor,
        awe_interaction: Tensor | None = None,
        features: Tensor | None = None,
        ids: Tensor | None = None,
        other_ids: Tensor | None = None,
        inputs_mask: Tensor | None = None,
        other_mask: Tensor | None = None,
    ) -> Tensor:
        mask = masking.real_tokens(inputs, inputs_mask)
        other_mask = masking.real_tokens(other, other_mask)
        if awe_interaction is not None:
            interaction = ops.maximum(interaction, awe_interaction)

        scores = ops.cast(interaction, "float32")
        best = masking.masked_max(scores, other_mask, axis=2)
        attended = self._attend(interaction, mask, other, other_mask, other_ids)
        places = self._places(scores, best, other_mask)
        rows = (
            convolving.convolve(inputs, mask, ids, self.word_kernel)
            + convolving.convolve_table(
                self.positions, places, mask, self.position_kernel
            )
            + packing.pack(attended, mask)
        )
        extras = [self._match_features(best)] if self.match_features else []
        if features is not None:
            extras.append(features)
        added = self.bias
        if extras:
            joined = ops.concatenate(extras, axis=-1)
            windows = convolving.windows(joined, mask, self.kernel_size)
            added = ops.matmul(windows, self.match_kernel) + self.bias
        rows = self.activation(rows + added)
        return masking.with_mask(packing.unpack(rows, mask), mask)

    def _places(
        self, scores: Tensor, best: Tensor, other_mask: Tensor
    ) -> Tensor:
        """Where each word's best match stands, as a row of `positions`."""
        # A repeated word ties with itself, up to rounding that varies with
        # the batch. The first of the near-best always wins.
        is_best = ops.cast(scores >= ops.expand_dims(best - 1e-5, 2), "float32")
        # Only real words are counted, so left padding moves no position.
        counts = ops.cast(other_mask, "float32")
        earliness = counts * ops.relu(
            self.num_positions - ops.cumsum(counts, 1)
        )
        earliest = masking.max_along(is_best * ops.expand_dims(earliness, 1), 2)
        return self.num_positions - 1 - ops.cast(earliest, "int32")

    def _match_features(self, best: Tensor) -> Tensor:
        # The fourth power tells the same word from a merely related one. Both
        # features are spread over -2 to 2, to count as much as the vectors.
        powers = ops.stack([best, ops.square(ops.square(best))], axis=-1)
        return ops.cast(4.0 * powers - 2.0, self.compute_dtype)

    def _attend(
        self,
        interaction: Tensor,
        mask: Tensor,
        other: Tensor,
        other_mask: Tensor,
        other_ids: Tensor | None,
    ) -> Tensor:
        if self.sharpness is not None:
            interaction = interaction * ops.exp(self.log_sharpness)
        weights = masking.attention_weights(
            interaction, other_mask, other.dtype, self.empty_logit, mask
        )
        # The kernel is linear, so it can go before the weighted sum.
        return ops.matmul(
            weights,
            distinct_words.project_words(
                other, other_mask, other_ids, self.attention_kernel
            ),
        )

    def compute_output_shape(
        self,
        inputs_shape: Shape,
        other_shape: Shape,
        interaction_shape: Shape,
        awe_interaction_shape: Shape | None = None,
        features_shape: Shape | None = None,
    ) -> Shape:
        return (*inputs_shape[:2], self.filters)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "filters": self.filters,
            "kernel_size": self.kernel_size,
            "position_dim": self.position_dim,
            "num_positions": self.num_positions,
            "sharpness": self.sharpness,
            "empty_logit": self.empty_logit,
            "match_features": self.match_features,
            "activation": keras.activations.serialize(self.activation),
        }
