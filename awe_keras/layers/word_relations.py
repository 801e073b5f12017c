"""What asymmetric vectors say about the words that a pair does not share."""

from keras import ops

from awe_keras.awe.awe_tables import GENERALITY_DIM, RELATION_OFFSET
from awe_keras.layers import distinct_words, masking
from awe_keras.layers.masking import Shape, Tensor

_SHARPNESS = 10.0
# Makes the probabilities large enough to count beside the word vectors.
_FEATURE_SCALE = 4.0
_GAIN_SCALE = 0.25


@masking.register
class WordRelations(masking.TwoSentenceLayer):
    """Scores "entails" and "contradicts" between the unmatched words.

    It reads tables of the `counts` method. In `u` and `v`, the first two
    columns hold the words' generality, the rest of the first half scores
    entailment, and the second half contradiction. A word that has a twin in
    the other sentence, with a cosine near 1, is left out.

    Call arguments:
        u: `(batch, premise_length, dim)`, with an even `dim` above 4.
        v: `(batch, hypothesis_length, dim)`.
        interaction: The cosines of the ordinary word vectors, as
            `Interaction` gives them.
        interaction_mask: The same shape, true where both words are real.

    Returns:
        The probability that each premise word entails each hypothesis word,
        shaped like `interaction`; then `(batch, length, 5)` features of the
        premise's words, and of the hypothesis's. The first two are a word's
        highest probabilities of entailment and of contradiction. The others
        compare it with the most similar word of the other sentence: they are
        the same two probabilities, and the gain in generality.

    Example:

    >>> u, v = ops.ones((2, 5, 8)), ops.ones((2, 3, 8))
    >>> outputs = WordRelations()(u, v, ops.zeros((2, 5, 3)))
    >>> [tuple(each.shape) for each in outputs]
    [(2, 5, 3), (2, 5, 5), (2, 3, 5)]
    """

    def build(
        self, u_shape: Shape, v_shape: Shape, interaction_shape: Shape
    ) -> None:
        masking.check_sentence("u", u_shape)
        masking.check_sentence("v", v_shape)
        masking.check_equal("width", u=u_shape[-1], v=v_shape[-1])
        masking.check_interaction(interaction_shape, u=u_shape, v=v_shape)
        if (width := u_shape[-1] or 0) % 2 or width <= 2 * GENERALITY_DIM:
            raise ValueError(
                f"Expected `u` of an even width above 4. Received: {width}."
            )

    def call(
        self,
        u: Tensor,
        v: Tensor,
        interaction: Tensor,
        interaction_mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        mask = masking.real_tokens(interaction, interaction_mask, rank=3)
        is_real = ops.cast(mask, "float32")
        cosines = ops.cast(interaction, "float32") * is_real
        gate = (
            is_real
            * ops.expand_dims(_unmatched(cosines, axis=2), 2)
            * ops.expand_dims(_unmatched(cosines, axis=1), 1)
        )
        half = u.shape[-1] // 2
        scores = [
            masking.dot_products(_columns(u, part), _columns(v, part))
            for part in (slice(GENERALITY_DIM, half), slice(half, None))
        ]
        odds = [ops.exp(ops.minimum(s - RELATION_OFFSET, 30.0)) for s in scores]
        gain = ops.expand_dims(_columns(u, 0), 2) + ops.expand_dims(
            _columns(v, 1), 1
        )
        gain = _GAIN_SCALE * ops.cast(gain, "float32")
        share = gate / (1.0 + odds[0] + odds[1])
        relations = [each * share for each in odds]
        closeness = gate * ops.exp(_SHARPNESS * cosines)

        def features(axis: int) -> Tensor:
            total = ops.sum(closeness, axis) + 1.0
            highest = [masking.max_along(r, axis) for r in relations]
            nearest = [
                ops.sum(r * closeness, axis) / total for r in (*relations, gain)
            ]
            stacked = _FEATURE_SCALE * ops.stack(highest + nearest, axis=-1)
            return self._word_features(stacked, mask, axis)

        entails = ops.cast(relations[0], self.compute_dtype)
        return masking.with_mask(entails, mask), features(2), features(1)

    def compute_output_shape(
        self, u_shape: Shape, v_shape: Shape, interaction_shape: Shape
    ) -> tuple[Shape, Shape, Shape]:
        return interaction_shape, (*u_shape[:2], 5), (*v_shape[:2], 5)


def _columns(vectors: Tensor, part: slice | int) -> Tensor:
    return distinct_words.map_vectors(lambda x: x[..., part], vectors)


def _unmatched(cosines: Tensor, axis: int) -> Tensor:
    """1 up to a best cosine of 0.9, falling to 0 at 1."""
    gap = 1.0 - masking.max_along(cosines, axis)
    # A twin's cosine is 1 only up to rounding. That error must become exactly
    # 0, because the result is later multiplied by an exponential of the cosine.
    return ops.where(gap < 1e-5, 0.0, ops.minimum(10.0 * gap, 1.0))
