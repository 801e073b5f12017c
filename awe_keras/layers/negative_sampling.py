"""The loss that trains asymmetric word embeddings."""

import keras
from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class NegativeSamplingLoss(masking.PaddedLayer):
    """Eq 10 of Ma et al. 2018, for a batch of entailing word pairs.

    It raises `u · v`, and lowers `u · negative`, `u · unknown_v` and
    `unknown_u · v`. Unlike the paper it also lowers `unknown_u · unknown_v`:
    otherwise two unknown words come to look like an entailment.

    Call arguments:
        u: The premise words, `(batch, dim)`.
        v: The hypothesis words, `(batch, dim)`.
        negatives: Other hypothesis words, `(batch, num_negatives, dim)`.
        unknown_u: The premise table's unknown row, `(dim,)` or `(batch, dim)`.
        unknown_v: The hypothesis table's, likewise.
        negatives_mask: `(batch, num_negatives)`, false at those to ignore.

    Returns:
        One loss a pair, `(batch,)`, in float32 under any dtype policy.

    Example:

    >>> word, unknown = ops.zeros((1, 4)), ops.zeros((4,))
    >>> negatives = ops.zeros((1, 5, 4))
    >>> loss = NegativeSamplingLoss()(word, word, negatives, unknown, unknown)
    >>> round(float(loss[0]), 3)  # Nine terms of log 2.
    6.238
    """

    def build(
        self,
        u_shape: Shape,
        v_shape: Shape,
        negatives_shape: Shape,
        unknown_u_shape: Shape,
        unknown_v_shape: Shape,
    ) -> None:
        masking.check_axes("u", u_shape, "batch", "dim")
        masking.check_axes("v", v_shape, "batch", "dim")
        masking.check_axes(
            "negatives", negatives_shape, "batch", "num_negatives", "dim"
        )
        unknown = {"unknown_u": unknown_u_shape, "unknown_v": unknown_v_shape}
        for name, shape in unknown.items():
            if len(shape) != 1:
                masking.check_axes(name, shape, "batch", "dim")
        masking.check_equal(
            "width",
            u=u_shape[-1],
            v=v_shape[-1],
            negatives=negatives_shape[-1],
            unknown_u=unknown_u_shape[-1],
            unknown_v=unknown_v_shape[-1],
        )

    def call(
        self,
        u: Tensor,
        v: Tensor,
        negatives: Tensor,
        unknown_u: Tensor,
        unknown_v: Tensor,
        negatives_mask: Tensor | None = None,
    ) -> Tensor:
        is_real = masking.real_tokens(negatives, negatives_mask)
        # -log sigmoid(x) is softplus(-x).
        sampled = ops.softplus(_dot(ops.expand_dims(u, 1), negatives))
        return (
            ops.softplus(-_dot(u, v))
            + ops.sum(ops.where(is_real, sampled, 0.0), axis=1)
            + ops.softplus(_dot(u, unknown_v))
            + ops.softplus(_dot(unknown_u, v))
            + ops.softplus(_dot(unknown_u, unknown_v))
        )

    def compute_mask(self, inputs: Tensor, mask: Tensor | None = None) -> None:
        return None

    def compute_output_shape(
        self,
        u_shape: Shape,
        v_shape: Shape,
        negatives_shape: Shape,
        unknown_u_shape: Shape,
        unknown_v_shape: Shape,
    ) -> Shape:
        return u_shape[:1]

    def compute_output_spec(
        self, u: Tensor, *others: Tensor, **named_others: Tensor
    ) -> Tensor:
        return keras.KerasTensor(u.shape[:1], "float32")


def _dot(first: Tensor, second: Tensor) -> Tensor:
    products = ops.cast(first, "float32") * ops.cast(second, "float32")
    return ops.sum(products, axis=-1)
