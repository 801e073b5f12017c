"""Gives a sequence back the mask that an earlier layer dropped."""

from typing import Any

import keras
from keras import ops

from awe_keras.layers import masking
from awe_keras.layers.masking import Shape, Tensor


@masking.register
class RestoreMask(masking.TwoSentenceLayer):
    """Masks a sequence wherever another one has padding.

    Put it after a layer that drops the mask, such as a transformer block, a
    recurrent layer or a pretrained encoder. That layer must itself ignore the
    padding, which cannot be taken out of the real tokens afterwards.

    Call arguments:
        inputs: `(batch, length, dim)`.
        like: The ids, `(batch, length)`, in which 0 is padding. It may also be
            the sequence from before the mask was dropped,
            `(batch, length, any)`.
        like_mask: `(batch, length)`, true at real tokens. Keras fills it in.

    Returns:
        `inputs` with that mask, and zero at padding.

    Example:

    >>> encoded, ids = ops.array([[[-2.0], [6.0]]]), ops.array([[7, 0]])
    >>> ops.convert_to_numpy(RestoreMask()(encoded, like=ids)).tolist()
    [[[-2.0], [0.0]]]
    """

    def __call__(self, inputs: Tensor, like: Tensor, **kwargs: Any) -> Tensor:
        # When a model runs, Keras's attention layers take the mask off their
        # input, which `like` often is. As an argument, the mask is safe.
        if isinstance(like, keras.KerasTensor):
            kwargs.setdefault("like_mask", masking.mask_of(like))
        return super().__call__(inputs, like, **kwargs)

    def build(self, inputs_shape: Shape, like_shape: Shape) -> None:
        masking.check_sentence("inputs", inputs_shape)
        if len(like_shape) != 2:
            masking.check_sentence("like", like_shape)
        masking.check_equal(
            "length", inputs=inputs_shape[1], like=like_shape[1]
        )

    def call(
        self, inputs: Tensor, like: Tensor, like_mask: Tensor | None = None
    ) -> Tensor:
        if len(like.shape) == 2:
            like_mask = ops.not_equal(like, 0)
        elif like_mask is None:
            raise ValueError(
                "`like` has no mask to restore. It had none, or an attention "
                "layer has taken it off. Pass the ids as `like`."
            )
        mask = masking.real_tokens(inputs, like_mask)
        return masking.with_mask(masking.zero_padding(inputs, mask), mask)

    def compute_output_shape(
        self, inputs_shape: Shape, like_shape: Shape
    ) -> Shape:
        return inputs_shape
