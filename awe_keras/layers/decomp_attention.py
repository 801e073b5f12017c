"""The "attend" step of decomposable attention, with or without AWE."""

from typing import Any

from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.feed_forward import FeedForward
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class AweDecompAttention(masking.TwoSentenceLayer):
    """Aligns each word softly with the other sentence (Eq 3, 4, 11, 12).

    One alignment scores `F(premise) · F(hypothesis)` with a learned network F
    (Parikh et al. 2016). Given asymmetric vectors, a second one scores
    `u · v`, and the two are mixed with a learned weight η that starts at 0.5
    (Ma et al. 2018).

    Args:
        units: Width of F's two layers.
        dropout: Rate before each of them.
        null_token: Whether attention may also fall on a null word, with a
            score and a vector of zero.

    Call arguments:
        premise: `(batch, premise_length, dim)`.
        hypothesis: `(batch, hypothesis_length, dim)`.
        premise_awe, hypothesis_awe: `u` and `v` of `AsymmetricEmbedding`.
            Pass both or neither, the same way in every call.
        premise_mask, hypothesis_mask: `(batch, length)`, true at real tokens.

    Returns:
        `beta`, the hypothesis as aligned with each premise word, shaped like
        `premise`; and `alpha`, the reverse. Both are zero at padding.

    Example:

    >>> premise, hypothesis = ops.ones((2, 5, 4)), ops.ones((2, 3, 4))
    >>> beta, alpha = AweDecompAttention(units=8)(premise, hypothesis)
    >>> tuple(beta.shape), tuple(alpha.shape)
    ((2, 5, 4), (2, 3, 4))
    """

    def __init__(
        self,
        units: int,
        dropout: float = 0.0,
        null_token: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.dropout = dropout
        self.null_token = null_token
        self.network = FeedForward(
            units, dropout, dtype=self.dtype_policy, trainable=self.trainable
        )
        self.eta_logit = None

    def build(
        self,
        premise_shape: Shape,
        hypothesis_shape: Shape,
        premise_awe_shape: Shape | None = None,
        hypothesis_awe_shape: Shape | None = None,
    ) -> None:
        masking.check_sentence("premise", premise_shape)
        masking.check_sentence("hypothesis", hypothesis_shape)
        masking.check_equal(
            "width", premise=premise_shape[-1], hypothesis=hypothesis_shape[-1]
        )
        self.network.build(premise_shape)
        if premise_awe_shape is None and hypothesis_awe_shape is None:
            return
        if premise_awe_shape is None or hypothesis_awe_shape is None:
            raise ValueError(
                "Expected both `premise_awe` and `hypothesis_awe`, or neither."
            )
        masking.check_sentence("premise_awe", premise_awe_shape)
        masking.check_sentence("hypothesis_awe", hypothesis_awe_shape)
        masking.check_equal(
            "length", premise=premise_shape[1], premise_awe=premise_awe_shape[1]
        )
        masking.check_equal(
            "length",
            hypothesis=hypothesis_shape[1],
            hypothesis_awe=hypothesis_awe_shape[1],
        )
        masking.check_equal(
            "width",
            premise_awe=premise_awe_shape[-1],
            hypothesis_awe=hypothesis_awe_shape[-1],
        )
        self.eta_logit = self.add_weight(
            name="eta_logit", shape=(), initializer="zeros"
        )

    def scores(
        self, premise: Tensor, hypothesis: Tensor, training: bool | None = None
    ) -> Tensor:
        """F's score for each pair of words, in float32 (Eq 3)."""
        return masking.dot_products(
            self.network(premise, training=training),
            self.network(hypothesis, training=training),
        )

    def call(
        self,
        premise: Tensor,
        hypothesis: Tensor,
        premise_awe: Tensor | None = None,
        hypothesis_awe: Tensor | None = None,
        premise_mask: Tensor | None = None,
        hypothesis_mask: Tensor | None = None,
        training: bool | None = None,
    ) -> tuple[Tensor, Tensor]:
        missing = {premise_awe is None, hypothesis_awe is None}
        if missing != {self.eta_logit is None}:
            raise ValueError(
                "Expected `premise_awe` and `hypothesis_awe` in every call to "
                "this layer, or in none."
            )
        premise_mask = masking.real_tokens(premise, premise_mask)
        hypothesis_mask = masking.real_tokens(hypothesis, hypothesis_mask)
        scores = [self.scores(premise, hypothesis, training)]
        if premise_awe is not None:
            scores.append(masking.dot_products(premise_awe, hypothesis_awe))
        swapped = [ops.transpose(each, (0, 2, 1)) for each in scores]
        return (
            self._align(scores, hypothesis, hypothesis_mask, premise_mask),
            self._align(swapped, premise, premise_mask, hypothesis_mask),
        )

    def _align(
        self,
        scores: list[Tensor],
        other: Tensor,
        other_mask: Tensor,
        mask: Tensor,
    ) -> Tensor:
        null_logit = 0.0 if self.null_token else None
        weights, *awe_weights = (
            masking.attention_weights(
                each, other_mask, other.dtype, null_logit, mask
            )
            for each in scores
        )
        if awe_weights:  # Eq 12, applied before the sum that both share.
            eta = ops.sigmoid(self.eta_logit)
            weights = eta * weights + (1.0 - eta) * awe_weights[0]
        return masking.with_mask(ops.matmul(weights, other), mask)

    def compute_output_shape(
        self,
        premise_shape: Shape,
        hypothesis_shape: Shape,
        premise_awe_shape: Shape | None = None,
        hypothesis_awe_shape: Shape | None = None,
    ) -> tuple[Shape, Shape]:
        return premise_shape, hypothesis_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "units": self.units,
            "dropout": self.dropout,
            "null_token": self.null_token,
        }
