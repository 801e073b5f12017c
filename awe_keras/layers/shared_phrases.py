"""Whether the words that two sentences share have the same neighbours."""

from collections.abc import Sequence

import keras
from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor

# What each matching neighbour adds to two words' cosine.
_NEIGHBOUR_BONUS = 0.12
_FEATURE_SCALE = 3.0


def matched(cosines: Tensor) -> Tensor:
    """0 up to a cosine of 0.6, rising to 1 for the same word."""
    return ops.relu(2.5 * cosines - 1.5)


def along_diagonal(scores: Tensor, steps: Sequence[int]) -> list[Tensor]:
    """For each step, the score of the two words that many places further on."""
    margin = max(map(abs, steps))
    padded = ops.pad(scores, [[0, 0], [margin, margin], [margin, margin]])
    parts = [slice(margin + step, (step - margin) or None) for step in steps]
    return [padded[:, part, part] for part in parts]


@masking.register
class SharedPhrases(masking.TwoSentenceLayer):
    """Finds the words that match together with their neighbours.

    That tells "from Rome" from "to Rome", and shows which word replaced which.

    Call arguments:
        interaction: `(batch, premise_length, hypothesis_length)`, as
            `Interaction` gives it.
        mask: The same shape, true where both words are real.

    Returns:
        The interaction, raised where the neighbours match; then
        `(batch, length, 3)` features of the premise's words, and of the
        hypothesis's. The first says that a word and the word before it both
        match, as a phrase. The second says the same of the word after it. The
        third says that both neighbours match and the word itself does not.

    Example:

    >>> same = ops.array([[[1.0, 0.0], [0.0, 1.0]]])
    >>> ops.convert_to_numpy(SharedPhrases()(same)[1]).tolist()
    [[[0.0, 3.0, 0.0], [3.0, 0.0, 0.0]]]
    """

    def build(self, interaction_shape: Shape) -> None:
        masking.check_interaction(interaction_shape)

    def call(
        self, interaction: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        mask = masking.real_tokens(interaction, mask, rank=3)
        is_real = ops.cast(mask, "float32")
        cosines = ops.cast(interaction, "float32") * is_real
        lines = matched(cosines)
        before, after = along_diagonal(lines, (-1, 1))
        found = (
            lines * before,
            lines * after,
            before * after * (is_real - lines),
        )

        def features(axis: int) -> Tensor:
            best = [masking.max_along(each, axis) for each in found]
            stacked = _FEATURE_SCALE * ops.stack(best, axis=-1)
            return self._word_features(stacked, mask, axis)

        raised = cosines + _NEIGHBOUR_BONUS * (before + after) * is_real
        raised = masking.with_mask(ops.cast(raised, self.compute_dtype), mask)
        return raised, features(2), features(1)

    def compute_output_shape(
        self, interaction_shape: Shape
    ) -> tuple[Shape, ...]:
        batch, *lengths = interaction_shape
        return interaction_shape, *((batch, each, 3) for each in lengths)

    def compute_output_spec(
        self, interaction: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        shapes = self.compute_output_shape(interaction.shape)
        return tuple(keras.KerasTensor(s, self.compute_dtype) for s in shapes)
