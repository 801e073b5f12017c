"""What a model must do to be exported. A fault shows here, not in a server."""

from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from awe_keras.text.tokenizer import UNKNOWN_IDS, Tokenizer

_ROLES = ("premise", "hypothesis")
# Wide enough for a softmax in bfloat16.
_SUM_TOLERANCE = 0.02


def check_interface(model: keras.Model, class_names: Sequence[str]) -> None:
    if (
        isinstance(class_names, str)
        or not all(isinstance(name, str) for name in class_names)
        or len(set(class_names)) < len(class_names)
    ):
        raise ValueError(
            "Expected `class_names` to be a list of distinct strings. "
            f"Received: {class_names!r}."
        )
    if not getattr(model, "inputs", None):
        raise ValueError(
            "Expected a functional model. Call yours on two `keras.Input`s of "
            "ids, and wrap the result in `keras.Model`."
        )
    for ids in model.inputs:
        if tuple(ids.shape) != (None, None) or ids.dtype == "string":
            raise ValueError(
                "Expected inputs of ids, of any batch size and length. "
                f"Received: {ids.dtype} of shape {ids.shape}."
            )
    if isinstance(model.input, dict) and set(model.input) != set(_ROLES):
        raise ValueError(
            "Expected a dict of inputs to have the keys `premise` and "
            f"`hypothesis`. Received: {', '.join(model.input)}."
        )


def check_answers(model: keras.Model, tokenizer: Tokenizer) -> None:
    """Tries the model on an unknown word, which any request may hold."""
    largest = tokenizer.vocabulary_size + UNKNOWN_IDS - 1
    ids = [tf.constant([[1, largest]]), tf.constant([[largest, 1, 1]])]
    is_dict = isinstance(model.input, dict)
    inputs = dict(zip(_ROLES, ids, strict=True)) if is_dict else ids
    try:
        outputs = model(inputs, training=False)
    except tf.errors.InvalidArgumentError as error:
        raise ValueError(
            "The model fails on a pair of unequal lengths with unknown words, "
            f"whose ids run from {tokenizer.vocabulary_size} to {largest}. "
            "Before a stock `Embedding`, clip the ids to its last row."
        ) from error
    row = tf.cast(tf.nest.flatten(outputs)[0], tf.float32).numpy()[0]
    if not (np.all(row >= 0) and abs(row.sum() - 1) < _SUM_TOLERANCE):
        raise ValueError(
            "Expected the model to end in a softmax. Received the outputs "
            f"{', '.join(f'{value:.3g}' for value in row[:5])}."
        )
