"""Layers that read the number ids of tokenizer version 2."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from awe_keras.layers import masking, packing, short_cuts
from awe_keras.layers.masking import Shape, Tensor
from awe_keras.layers.shared_phrases import along_diagonal, matched
from awe_keras.text.number_rules import FIRST_NUMBER_ID, ID_SCALE

# The cosine of two different numbers. It makes them related, but no match.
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
        # Each start that a number has passed moves it on to the next word.
        steps = np.diff(self.word_ids, prepend=0).astype("float32")
        words = ops.sum(ops.cast(passed, "float32") * steps, axis=2)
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

    If the other sentence has several numbers, the comparisons are averaged.
    A number counts more in that average if it stands between the same words,
    is of a similar size, and is not already equal to another number.

    Call arguments:
        premise_ids, hypothesis_ids: `(batch, length)`, from
            `Tokenizer(version=2)`.
        interaction: `(batch, premise_length, hypothesis_length)`, as
            `Interaction` gives it.
        interaction_mask: The same shape, true where both words are real.

    Returns:
        The interaction, in which two numbers match only if they are equal;
        then `(batch, length, 5)` features of the premise's words, and of the
        hypothesis's. The first says that the word is a number. The others say
        that it equals the other sentence's number, is larger, is smaller, and
        is near it.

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
        cosines = ops.cast(interaction, "float32") * is_real
        ids = [
            ops.cast(each, "int32") for each in (premise_ids, hypothesis_ids)
        ]
        numbers = [
            ops.cast(each >= FIRST_NUMBER_ID, "float32")
            * masking.max_along(is_real, axis)
            for each, axis in zip(ids, (2, 1), strict=True)
        ]
        # Most pairs have no two numbers to compare, and are skipped.
        counts = [ops.sum(each, axis=1) for each in numbers]
        has_both = counts[0] * counts[1] > 0
        pairs = [packing.pack(x, has_both) for x in (*ids, cosines, is_real)]
        changes, *compared = (
            packing.unpack(each, has_both) for each in _compare_any(*pairs)
        )

        def features(axis: int, own: Tensor, means: Tensor) -> Tensor:
            joined = ops.concatenate([ops.expand_dims(own, -1), means], -1)
            return self._word_features(_FEATURE_SCALE * joined, mask, axis)

        cosines = ops.cast(cosines + changes, self.compute_dtype)
        return (
            masking.with_mask(cosines, mask),
            features(2, numbers[0], compared[0]),
            features(1, numbers[1], compared[1]),
        )

    def compute_output_shape(
        self,
        premise_ids_shape: Shape,
        hypothesis_ids_shape: Shape,
        interaction_shape: Shape,
    ) -> tuple[Shape, Shape, Shape]:
        premise, hypothesis = premise_ids_shape, hypothesis_ids_shape
        return interaction_shape, (*premise, 5), (*hypothesis, 5)


def _compare_any(*pairs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """`_compare`, whose hundred steps are not even begun if no pair is left."""
    if not short_cuts.are_enabled():
        return _compare(*pairs)
    cosines = pairs[2]
    count, *lengths = ops.shape(cosines)
    return ops.cond(
        count > 0,
        lambda: _compare(*pairs),
        lambda: (cosines, *(ops.zeros((count, n, 4)) for n in lengths)),
    )


def _compare(
    premise_ids: Tensor,
    hypothesis_ids: Tensor,
    cosines: Tensor,
    is_real: Tensor,
) -> tuple[Tensor, Tensor, Tensor]:
    """Returns what to add to the cosines, and each sentence's four features."""
    first = ops.expand_dims(premise_ids, 2)
    second = ops.expand_dims(hypothesis_ids, 1)
    both = (
        is_real
        * ops.cast(first >= FIRST_NUMBER_ID, "float32")
        * ops.cast(second >= FIRST_NUMBER_ID, "float32")
    )
    # Subtracting first keeps the last digits, which float32 would lose.
    gaps = ops.cast(first - second, "float32")
    sizes = ops.abs(gaps)
    equal = both * ops.relu(1.0 - sizes)
    changes = (both - equal) * (_OTHER_NUMBER_COSINE - cosines)

    sizes = sizes / ID_SCALE
    context = along_diagonal(matched(cosines + changes), (-2, -1, 1))
    fit = (
        both
        * ops.exp(_SHARPNESS * sum(context[1:], context[0]))
        / (1.0 + sizes)
    )
    rising = ops.clip(gaps, 0.0, 1.0)
    falling = ops.clip(-gaps, 0.0, 1.0)
    near = ops.relu(1.0 - sizes / (2 * _NEAR))

    def means(axis: int, *compared: Tensor) -> Tensor:
        twins = masking.max_along(equal, 3 - axis)
        taken = ops.expand_dims(twins, 3 - axis) * (1.0 - equal)
        weights = fit * (1.0 - 0.9 * taken + 3.0 * equal)
        total = ops.sum(weights, axis) + 1e-3
        # The converter to ONNX needs a positive axis inside a condition.
        return ops.stack(
            [ops.sum(weights * each, axis) / total for each in compared], 2
        )

    return (
        changes,
        means(2, equal, rising, falling, near),
        means(1, equal, falling, rising, near),
    )
