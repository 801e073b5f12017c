"""Layers that read the number ids of tokenizer version 2."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor
from awe_keras.layers.shared_phrases import along_diagonal, matched
from awe_keras.text.number_rules import FIRST_NUMBER_ID, ID_SCALE

# What two different numbers get: related, but no match.
_OTHER_NUMBER_COSINE = 0.55
# Numbers that differ by about this share count as near.
_NEAR = 0.1
_SHARPNESS = 3.0
_FEATURE_SCALE = 3.0


@masking.register
class NumberWords(masking.PaddedLayer):
    """Replaces each number's id by that of a word for its size.

    Args:
        starts: Number ids, in rising order.
        word_ids: The word for the numbers from each start to the next.

    Call arguments:
        ids: Integers, `(batch, length)`.

    Returns:
        The same shape. An id below the first start stays as it is.

    Example:

    >>> layer = NumberWords(starts=[100, 200], word_ids=[7, 3])
    >>> ops.convert_to_numpy(layer(ops.array([[5, 150, 200, 0]]))).tolist()
    [[5, 7, 3, 0]]
    """

    def __init__(
        self, starts: Sequence[int], word_ids: Sequence[int], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        masking.check_equal("length", starts=len(starts), ids=len(word_ids))
        self.starts = tuple(starts)
        self.word_ids = tuple(word_ids)
        self.autocast = False  # float16 cannot hold large ids.

    def build(self, ids_shape: Shape) -> None:
        masking.check_axes("ids", ids_shape, "batch", "length")

    def call(self, ids: Tensor) -> Tensor:
        ids = ops.cast(ids, "int32")
        passed = ops.expand_dims(ids, -1) >= np.array(self.starts, "int32")
        steps = np.diff(self.word_ids, prepend=0).astype("float32")
        words = ops.sum(ops.cast(passed, "float32") * steps, axis=-1)
        return ops.where(ids >= self.starts[0], ops.cast(words, "int32"), ids)

    def compute_output_spec(self, ids: Tensor) -> Tensor:
        return keras.KerasTensor(ids.shape, "int32")

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "starts": list(self.starts),
            "word_ids": list(self.word_ids),
        }


@masking.register
class NumberRelations(masking.TwoSentenceLayer):
    """Compares each number with the other sentence's numbers.

    A number is held mostly against one that has no twin, stands between the
    same words, and is of a like size.

    Call arguments:
        premise_ids, hypothesis_ids: `(batch, length)`, from
            `Tokenizer(version=2)`.
        interaction: `(batch, premise_length, hypothesis_length)`, as
            `Interaction` gives it.
        interaction_mask: The same shape, true where both words are real.

    Returns:
        The interaction, in which two numbers match only if they are equal;
        then `(batch, length, 5)` features of the premise's words, and of the
        hypothesis's. They say that it is a number, and that it is equal to
        the other, larger, smaller, and near it.

    Example:

    >>> from awe_keras.text.number_rules import id_of
    >>> seven, five = ops.array([[id_of(7)]]), ops.array([[id_of(5)]])
    >>> outputs = NumberRelations()(seven, five, ops.ones((1, 1, 1)))
    >>> (ops.convert_to_numpy(outputs[1]) > 1).tolist()
    [[[True, False, True, False, False]]]
    """

    def build(
        self,
        premise_ids_shape: Shape,
        hypothesis_ids_shape: Shape,
        interaction_shape: Shape,
    ) -> None:
        shapes = {
            "premise_ids": premise_ids_shape,
            "hypothesis_ids": hypothesis_ids_shape,
        }
        for name, shape in shapes.items():
            masking.check_axes(name, shape, "batch", "length")
        masking.check_interaction(interaction_shape, **shapes)

    def call(
        self,
        premise_ids: Tensor,
        hypothesis_ids: Tensor,
        interaction: Tensor,
        interaction_mask: Tensor | None = None,
    ) -> tuple[Tensor, Tensor, Tensor]:
        mask = masking.real_tokens(interaction, interaction_mask, rank=3)
        is_real = ops.cast(mask, "float32")
        first = ops.expand_dims(ops.cast(premise_ids, "int32"), 2)
        second = ops.expand_dims(ops.cast(hypothesis_ids, "int32"), 1)
        numbers = [
            ops.cast(ids >= FIRST_NUMBER_ID, "float32") * is_real
            for ids in (first, second)
        ]
        both = numbers[0] * numbers[1]
        # Subtracting first keeps the last digits, which float32 would lose.
        gaps = ops.cast(first - second, "float32")
        sizes = ops.abs(gaps)
        equal = both * ops.relu(1.0 - sizes)
        cosines = ops.cast(interaction, "float32") * is_real
        cosines += (both - equal) * (_OTHER_NUMBER_COSINE - cosines)

        sizes = sizes / ID_SCALE
        lines = matched(cosines)
        context = sum(along_diagonal(lines, n) for n in (-2, -1, 1))
        fit = both * ops.exp(_SHARPNESS * context) / (1.0 + sizes)
        rising = ops.clip(gaps, 0.0, 1.0)
        falling = ops.clip(-gaps, 0.0, 1.0)
        near = ops.relu(1.0 - sizes / (2 * _NEAR))

        def features(axis: int, own: Tensor, *compared: Tensor) -> Tensor:
            twins = ops.relu(masking.max_along(equal, 3 - axis))
            taken = ops.expand_dims(twins, 3 - axis) * (1.0 - equal)
            weights = fit * (1.0 - 0.9 * taken + 3.0 * equal)
            total = ops.sum(weights, axis) + 1e-3
            means = [ops.sum(weights * each, axis) / total for each in compared]
            is_number = ops.relu(masking.max_along(own, axis))
            stacked = _FEATURE_SCALE * ops.stack([is_number, *means], axis=-1)
            return masking.with_mask(
                ops.cast(stacked, self.compute_dtype), ops.any(mask, axis)
            )

        return (
            masking.with_mask(ops.cast(cosines, self.compute_dtype), mask),
            features(2, numbers[0], equal, rising, falling, near),
            features(1, numbers[1], equal, falling, rising, near),
        )

    def compute_output_shape(
        self,
        premise_ids_shape: Shape,
        hypothesis_ids_shape: Shape,
        interaction_shape: Shape,
    ) -> tuple[Shape, Shape, Shape]:
        premise, hypothesis = premise_ids_shape, hypothesis_ids_shape
        return interaction_shape, (*premise, 5), (*hypothesis, 5)
