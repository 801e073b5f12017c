"""Word-by-word scores between two sentences."""

from keras import ops

from awe_keras.layers import distinct_words, masking
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class Interaction(masking.TwoSentenceLayer):
    """The cosine of each premise word with each hypothesis word.

    Call arguments:
        premise: `(batch, premise_length, dim)`.
        hypothesis: `(batch, hypothesis_length, dim)`.
        premise_mask, hypothesis_mask: `(batch, length)`, true at real tokens.

    Returns:
        `(batch, premise_length, hypothesis_length)`, zero where either word
        is padding. It carries a mask of that same shape.

    Example:

    >>> premise = ops.array([[[2.0, 0.0], [0.0, 2.0]]])
    >>> cosines = Interaction()(premise, ops.array([[[4.0, 0.0]]]))
    >>> ops.convert_to_numpy(cosines).round(3).tolist()
    [[[1.0], [0.0]]]
    """

    def build(self, premise_shape: Shape, hypothesis_shape: Shape) -> None:
        masking.check_sentence("premise", premise_shape)
        masking.check_sentence("hypothesis", hypothesis_shape)
        masking.check_equal(
            "width", premise=premise_shape[-1], hypothesis=hypothesis_shape[-1]
        )

    def call(
        self,
        premise: Tensor,
        hypothesis: Tensor,
        premise_mask: Tensor | None = None,
        hypothesis_mask: Tensor | None = None,
    ) -> Tensor:
        mask = masking.both_real(
            masking.real_tokens(premise, premise_mask),
            masking.real_tokens(hypothesis, hypothesis_mask),
        )
        cosines = masking.dot_products(
            distinct_words.map_vectors(_unit_vectors, premise),
            distinct_words.map_vectors(_unit_vectors, hypothesis),
        )
        cosines = cosines * ops.cast(mask, "float32")
        return masking.with_mask(ops.cast(cosines, self.compute_dtype), mask)

    def compute_output_shape(
        self, premise_shape: Shape, hypothesis_shape: Shape
    ) -> Shape:
        return (*premise_shape[:2], hypothesis_shape[1])


@masking.register
class SwappedInteraction(masking.TwoSentenceLayer):
    """An interaction and its mask, as the other sentence sees them.

    Call arguments:
        interaction: `(batch, length, other_length)`.
        mask: The same shape, true where both words are real.

    Returns:
        `(batch, other_length, length)`.

    Example:

    >>> tuple(SwappedInteraction()(ops.ones((1, 2, 3))).shape)
    (1, 3, 2)
    """

    def build(self, interaction_shape: Shape) -> None:
        masking.check_interaction(interaction_shape)

    def call(self, interaction: Tensor, mask: Tensor | None = None) -> Tensor:
        mask = masking.real_tokens(interaction, mask, rank=3)
        swapped = ops.transpose(
            interaction * ops.cast(mask, interaction.dtype), (0, 2, 1)
        )
        return masking.with_mask(swapped, ops.transpose(mask, (0, 2, 1)))

    def compute_output_shape(self, interaction_shape: Shape) -> Shape:
        batch, length, other_length = interaction_shape
        return (batch, other_length, length)


@masking.register
class Importance(masking.TwoSentenceLayer):
    """Weights each word by how poorly the other sentence matches it.

    Without AWE it is `1 / (1 + max I0)` (Yin et al. 2018), and with it
    `(1 - min I1) / (1 + max I0)` (Eq 13 of Ma et al. 2018). Unlike in the
    papers the `max` is clamped at 0, because -1 would give infinity.

    Call arguments:
        interaction: I0, the cosines of the word vectors,
            `(batch, length, other_length)`.
        awe_interaction: I1, the cosines of the asymmetric vectors; optional.
        interaction_mask: The same shape, true where both words are real.
        mask: Keras's name for that mask when there is only one input.

    Returns:
        `(batch, length)`, zero at a word that has no real word to meet.

    Example:

    >>> importance = Importance()(ops.array([[[1.0, 0.2], [0.0, -0.5]]]))
    >>> ops.convert_to_numpy(importance).tolist()
    [[0.5, 1.0]]
    """

    def build(
        self,
        interaction_shape: Shape,
        awe_interaction_shape: Shape | None = None,
    ) -> None:
        masking.check_interaction(interaction_shape)
        masking.check_awe_interaction(interaction_shape, awe_interaction_shape)

    def call(
        self,
        interaction: Tensor,
        awe_interaction: Tensor | None = None,
        interaction_mask: Tensor | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        given = mask if interaction_mask is None else interaction_mask
        mask = masking.real_tokens(interaction, given, rank=3)
        is_real = ops.cast(mask, interaction.dtype)
        best = masking.max_along(interaction * is_real, axis=2)
        if awe_interaction is None:
            return masking.max_along(is_real, axis=2) / (1.0 + best)
        # No cosine is above 1, so padding's zero never beats a real word.
        gaps = masking.max_along((1.0 - awe_interaction) * is_real, axis=2)
        return gaps / (1.0 + best)

    def compute_output_shape(
        self,
        interaction_shape: Shape,
        awe_interaction_shape: Shape | None = None,
    ) -> Shape:
        return interaction_shape[:2]


def _unit_vectors(vectors: Tensor) -> Tensor:
    # Squared lengths overflow and underflow in float16.
    vectors = ops.cast(vectors, "float32")
    squares = ops.sum(vectors * vectors, axis=-1, keepdims=True)
    return vectors * ops.rsqrt(squares + 1e-12)
