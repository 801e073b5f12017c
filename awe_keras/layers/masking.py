"""Masked operations and shape checks, written once for all layers."""

from typing import Any, TypeAlias

import keras
from keras import ops

Tensor: TypeAlias = keras.KerasTensor  # Also stands for backend tensors.
Shape = tuple[int | None, ...]

register = keras.saving.register_keras_serializable(package="awe_keras")


def check_axes(name: str, shape: Shape, *axes: str) -> None:
    if len(shape) != len(axes):
        raise ValueError(
            f"Expected `{name}` of shape ({', '.join(axes)}). "
            f"Received: {tuple(shape)}."
        )


def check_sentence(name: str, shape: Shape) -> None:
    check_axes(name, shape, "batch", "length", "dim")


def check_equal(what: str, **sizes: int | None) -> None:
    """Checks that the sizes that are known agree."""
    if len(set(sizes.values()) - {None}) > 1:
        received = ", ".join(f"{size} in `{n}`" for n, size in sizes.items())
        raise ValueError(f"Expected the same {what}. Received: {received}.")


def check_aligned(inputs_shape: Shape, aligned_shape: Shape) -> None:
    check_sentence("inputs", inputs_shape)
    check_sentence("aligned", aligned_shape)
    check_equal("length", inputs=inputs_shape[1], aligned=aligned_shape[1])
    check_equal("width", inputs=inputs_shape[2], aligned=aligned_shape[2])


def feature_width(inputs_shape: Shape, features_shape: Shape | None) -> int:
    """Checks a sentence's optional extra features, and returns their width."""
    if features_shape is None:
        return 0
    check_sentence("features", features_shape)
    check_equal("length", inputs=inputs_shape[1], features=features_shape[1])
    return features_shape[2] or 0


def check_interaction(shape: Shape, **sentences: Shape) -> None:
    """Checks an interaction, and the lengths of its two sentences if given."""
    check_axes("interaction", shape, "batch", "length", "other_length")
    for size, (name, sentence) in zip(
        shape[1:], sentences.items(), strict=False
    ):
        check_equal("length", **{name: sentence[1], "interaction": size})


def check_awe_interaction(shape: Shape, awe_shape: Shape | None) -> None:
    if awe_shape is None:
        return
    check_axes("awe_interaction", awe_shape, "batch", "length", "other_length")
    for size, awe_size in zip(shape[1:], awe_shape[1:], strict=True):
        check_equal("length", interaction=size, awe_interaction=awe_size)


def check_positive(**options: int) -> None:
    for name, value in options.items():
        if value < 1:
            raise ValueError(
                f"Expected `{name}` of 1 or more. Received: {value}."
            )


def real_tokens(inputs: Tensor, mask: Tensor | None, rank: int = 2) -> Tensor:
    """Returns a boolean mask over the first `rank` axes of `inputs`."""
    if mask is None:
        return ops.ones(ops.shape(inputs)[:rank], "bool")
    expected = tuple(inputs.shape[:rank])
    # A mask of length 1 would broadcast without complaint.
    if len(mask.shape) != rank or any(
        len({size, mask_size} - {None}) > 1
        for size, mask_size in zip(expected, mask.shape, strict=True)
    ):
        raise ValueError(
            f"Expected a mask of shape {expected}. "
            f"Received: {tuple(mask.shape)}."
        )
    return ops.cast(mask, "bool")


def both_real(mask: Tensor, other_mask: Tensor) -> Tensor:
    """Where two sentences' real tokens meet: `(batch, length, other)`."""
    return ops.logical_and(
        ops.expand_dims(mask, 2), ops.expand_dims(other_mask, 1)
    )


def zero_padding(inputs: Tensor, mask: Tensor) -> Tensor:
    """Zeroes the padded tokens of `(batch, length, dim)` inputs."""
    return inputs * ops.expand_dims(ops.cast(mask, inputs.dtype), -1)


def masked_max(inputs: Tensor, mask: Tensor, axis: int) -> Tensor:
    """The largest real value along `axis`, or zero if there is none.

    The inputs have three axes. The mask covers the first one and `axis`.
    """
    # Filling with zero would hide negative values. Adding is much faster than
    # a broadcast `where`.
    penalty = ops.cast(ops.where(mask, 0.0, float("-inf")), inputs.dtype)
    largest = max_along(
        inputs + ops.expand_dims(penalty, 3 - axis), axis, float("-inf")
    )
    return ops.where(ops.any(mask, axis=1, keepdims=True), largest, 0.0)


def max_along(inputs: Tensor, axis: int, floor: float = 0.0) -> Tensor:
    """The largest value along `axis`, or `floor` if that is larger.

    Unlike `ops.max`, it also takes an axis of length 0.
    """
    if 0 in tuple(inputs.shape):
        return ops.sum(inputs, axis=axis) + floor
    return ops.max(inputs, axis=axis, initial=floor)


def attention_weights(
    scores: Tensor,
    key_mask: Tensor,
    dtype: str,
    empty_logit: float | None = None,
    query_mask: Tensor | None = None,
) -> Tensor:
    """Softmax of `(batch, queries, keys)` scores over the real keys.

    With `empty_logit`, one more slot with that score takes its share, so the
    weights sum to less than one. A row with no real key gives zeros, and so
    does a row at which `query_mask` is false.
    """
    if query_mask is None:
        mask = ops.expand_dims(key_mask, 1)
    else:
        mask = both_real(query_mask, key_mask)
    # In float32, because the penalty would overflow float16.
    is_real = ops.cast(mask, "float32")
    logits = ops.cast(scores, "float32") + (is_real - 1.0) * 1e30
    # This is `ops.softmax` written out. That op is slow on short rows, and the
    # empty slot would have to be added to the scores and cut off again.
    floor = -1e29 if empty_logit is None else empty_logit
    highest = ops.stop_gradient(max_along(logits, 2, floor))
    # Padding is kept out of `exp`, which is four times slower if it underflows.
    powers = is_real * ops.exp(is_real * (logits - ops.expand_dims(highest, 2)))
    totals = ops.sum(powers, axis=2) + ops.exp(floor - highest)
    return ops.cast(powers * ops.expand_dims(1.0 / totals, 2), dtype)


def dot_products(first: Tensor, second: Tensor) -> Tensor:
    """Each token of `first` with each of `second`: `(batch, first, second)`.

    In float32, because such sums overflow float16.
    """
    # A batch of one would broadcast without complaint.
    check_equal(
        "batch size", premise=first.shape[0], hypothesis=second.shape[0]
    )
    first, second = ops.cast(first, "float32"), ops.cast(second, "float32")
    return ops.matmul(first, ops.transpose(second, (0, 2, 1)))


def mask_of(tensor: Tensor) -> Tensor | None:
    """The mask that Keras would hand to the next layer, if there is one."""
    # Keras's guide to masking reads it by this name.
    return getattr(tensor, "_keras_mask", None)


def with_mask(outputs: Tensor, mask: Tensor | None) -> Tensor:
    """Attaches the mask that Keras hands to the next layer.

    `compute_mask` sees only a layer's first argument, which is not enough for
    a layer that reads two sentences.
    """
    return _MaskCarrier(name="mask", autocast=False)(outputs, mask=mask)


class _MaskCarrier(keras.layers.Layer):
    # Keras has no public way to set a mask, but it does pass one through.

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        return inputs

    def compute_mask(self, inputs: Tensor, mask: Tensor | None) -> Tensor:
        return mask


class PaddedLayer(keras.layers.Layer):
    """A layer on padded batches. It pads ragged ids, and refuses the rest."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return super().__call__(
            *map(_padded, args), **{k: _padded(v) for k, v in kwargs.items()}
        )


def _padded(value: Any) -> Any:
    is_symbolic = isinstance(value, keras.KerasTensor)
    if not (value.ragged if is_symbolic else hasattr(value, "row_splits")):
        return value
    # Id 0 says where the padding is. A vector of zeros would not.
    if not keras.backend.is_int_dtype(value.dtype):
        raise ValueError(
            "Expected a padded batch. Received a ragged tensor. Pad the ids "
            "with 0, as `ids.to_tensor()` does, and embed them with a mask."
        )
    return value if is_symbolic else ops.convert_to_tensor(value, ragged=False)


class TwoSentenceLayer(PaddedLayer):
    """A layer whose outputs get their masks from `with_mask`."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        outputs = super().__call__(*args, **kwargs)
        # While Keras builds a model, `call` does not run and so sets no mask.
        # `Concatenate` would then take the padding for real tokens, and Keras
        # 3.15 would store that wrong mask in the model.
        for output in keras.tree.flatten(outputs):
            if isinstance(output, keras.KerasTensor):
                output._keras_mask = MaskOf()(output)
        return outputs

    def compute_mask(self, inputs: Tensor, mask: Tensor | None = None) -> None:
        return None

    def _word_features(
        self, features: Tensor, mask: Tensor, axis: int
    ) -> Tensor:
        """Gives one sentence's features the layer's dtype, and their mask.

        Args:
            mask: The mask of the interaction that the features sum up.
            axis: The axis of the other sentence in that interaction.
        """
        features = ops.cast(features, self.compute_dtype)
        return with_mask(features, ops.any(mask, axis))


@register
class MaskOf(keras.layers.Layer):
    """Stands for the mask that a tensor will have when the model runs."""

    def call(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        return real_tokens(inputs, None) if mask is None else mask

    def compute_mask(self, inputs: Tensor, mask: Tensor | None) -> None:
        return None

    def compute_output_spec(
        self, inputs: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        return keras.KerasTensor(inputs.shape[:2], "bool")
