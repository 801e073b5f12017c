"""Attention between two sentences that starts from their words' similarity."""

import math
from typing import Any

import keras
from keras import ops

from awe_keras.layers import distinct_words, masking
from awe_keras.layers.masking import Shape, Tensor

_SHARPNESS = 5.0
_EMPTY_LOGIT = 1.5


@masking.register
class Alignment(masking.TwoSentenceLayer):
    """Aligns each word softly with the other sentence (Yang et al. 2019).

    Two words score the scaled dot product of their projections, plus a learned
    multiple of their interaction. Attention may also fall on an empty slot.

    Args:
        units: Width of the projection.

    Call arguments:
        premise: `(batch, premise_length, dim)`.
        hypothesis: `(batch, hypothesis_length, dim)`.
        interaction: `(batch, premise_length, hypothesis_length)`, as
            `Interaction` gives it.
        awe_interaction: Optional, the same shape. The larger of the two counts.
        premise_mask, hypothesis_mask: `(batch, length)`, true at real tokens.

    Returns:
        The hypothesis as aligned with each premise word, shaped like
        `premise`; and the reverse. Both are zero at padding.

    Example:

    >>> premise, hypothesis = ops.ones((2, 5, 4)), ops.ones((2, 3, 4))
    >>> aligned = Alignment(units=8)(premise, hypothesis, ops.ones((2, 5, 3)))
    >>> [tuple(each.shape) for each in aligned]
    [(2, 5, 4), (2, 3, 4)]
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        masking.check_positive(units=units)
        self.units = units

    def build(
        self,
        premise_shape: Shape,
        hypothesis_shape: Shape,
        interaction_shape: Shape,
        awe_interaction_shape: Shape | None = None,
    ) -> None:
        masking.check_sentence("premise", premise_shape)
        masking.check_sentence("hypothesis", hypothesis_shape)
        masking.check_equal(
            "width", premise=premise_shape[-1], hypothesis=hypothesis_shape[-1]
        )
        masking.check_interaction(
            interaction_shape,
            premise=premise_shape,
            hypothesis=hypothesis_shape,
        )
        masking.check_awe_interaction(interaction_shape, awe_interaction_shape)
        self.kernel = self.add_weight(
            name="kernel", shape=(premise_shape[-1], self.units)
        )
        self.log_sharpness = self.add_weight(
            name="log_sharpness",
            shape=(),
            initializer=keras.initializers.Constant(math.log(_SHARPNESS)),
        )

    def call(
        self,
        premise: Tensor,
        hypothesis: Tensor,
        interaction: Tensor,
        awe_interaction: Tensor | None = None,
        premise_mask: Tensor | None = None,
        hypothesis_mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        premise_mask = masking.real_tokens(premise, premise_mask)
        hypothesis_mask = masking.real_tokens(hypothesis, hypothesis_mask)
        if awe_interaction is not None:
            interaction = ops.maximum(interaction, awe_interaction)
        products = masking.dot_products(
            distinct_words.project_words(
                premise, premise_mask, None, self.kernel
            ),
            distinct_words.project_words(
                hypothesis, hypothesis_mask, None, self.kernel
            ),
        )
        bias = ops.cast(interaction * ops.exp(self.log_sharpness), "float32")
        scores = products / math.sqrt(self.units) + bias
        swapped = ops.transpose(scores, (0, 2, 1))
        return (
            _aligned(scores, hypothesis, hypothesis_mask, premise_mask),
            _aligned(swapped, premise, premise_mask, hypothesis_mask),
        )

    def compute_output_shape(
        self,
        premise_shape: Shape,
        hypothesis_shape: Shape,
        interaction_shape: Shape,
        awe_interaction_shape: Shape | None = None,
    ) -> tuple[Shape, Shape]:
        return premise_shape, hypothesis_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}


def _aligned(
    scores: Tensor, other: Tensor, other_mask: Tensor, mask: Tensor
) -> Tensor:
    weights = masking.attention_weights(
        scores, other_mask, other.dtype, _EMPTY_LOGIT, mask
    )
    return masking.with_mask(ops.matmul(weights, other), mask)
