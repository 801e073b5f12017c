"""Whether the words that two sentences share stand in the same order."""

from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor
from awe_keras.layers.shared_phrases import matched

# Makes the features large enough to count beside the word vectors.
_FEATURE_SCALE = 3.0


@masking.register
class Crossings(masking.TwoSentenceLayer):
    """Measures how far each matched word has changed places with others.

    Draw a line between any two words whose cosine is above 0.6. A word's two
    features grow with the lines that cross its own: those from earlier words
    of its sentence, and those from later ones. Repeated words count for less.

    Call arguments:
        interaction: `(batch, premise_length, hypothesis_length)`, as
            `Interaction` gives it.
        mask: The same shape, true where both words are real.

    Returns:
        `(batch, length, 2)` features of the premise's words, and of the
        hypothesis's. All are zero if the order is the same.

    Example:

    >>> swapped = ops.array([[[0.0, 1.0], [1.0, 0.0]]])
    >>> (ops.convert_to_numpy(Crossings()(swapped)[0]) > 0).tolist()
    [[[False, True], [True, False]]]
    """

    def build(self, interaction_shape: Shape) -> None:
        masking.check_interaction(interaction_shape)

    def call(
        self, interaction: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        mask = masking.real_tokens(interaction, mask, rank=3)
        lines = matched(ops.cast(interaction, "float32"))
        lines = lines * ops.cast(mask, "float32")
        repeats = ops.maximum(
            ops.sum(lines, 1, keepdims=True), ops.sum(lines, 2, keepdims=True)
        )
        # A word with several matches would cross lines in any word order.
        lines = lines / ops.square(ops.square(ops.maximum(repeats, 1.0)))

        # For each line, the lines of its premise word that end further to the
        # left in the hypothesis, and those that end further to the right.
        left = ops.cumsum(lines, 2) - lines
        right = ops.sum(lines, 2, keepdims=True) - left - lines
        # Lines that start earlier in the premise and end later, or vice versa.
        falling = lines * (ops.cumsum(right, 1) - right)
        rising = lines * (ops.sum(left, 1, keepdims=True) - ops.cumsum(left, 1))

        def features(axis: int, *crossed: Tensor) -> Tensor:
            counts = ops.stack([ops.sum(each, axis) for each in crossed], -1)
            stacked = _FEATURE_SCALE * ops.tanh(0.5 * counts)
            return self._word_features(stacked, mask, axis)

        return features(2, falling, rising), features(1, rising, falling)

    def compute_output_shape(
        self, interaction_shape: Shape
    ) -> tuple[Shape, Shape]:
        batch, *lengths = interaction_shape
        return (batch, lengths[0], 2), (batch, lengths[1], 2)
