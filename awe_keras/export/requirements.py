"""What a model must do to be exported. A fault shows here, not in a server."""

from collections.abc import Mapping, Sequence

import keras
import numpy as np
import tensorflow as tf

from awe_keras._utils import console
from awe_keras.models import roles
from awe_keras.text import number_rules
from awe_keras.text.tokenizer import UNKNOWN_IDS, Tokenizer

# Wide enough for a softmax in bfloat16.
_SUM_TOLERANCE = 0.02
_PADDING_TOLERANCE = 1e-4


def check_interface(model: keras.Model, class_names: Sequence[str]) -> None:
    if (
        # The order of a set or a dict need not be that of the outputs.
        isinstance(class_names, str | set | frozenset | Mapping)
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


def check_answers(model: keras.Model, tokenizer: Tokenizer) -> None:
    """Tries the model on an unknown word and on padding, as requests have."""
    model = roles.in_role_order(model)
    largest = tokenizer.vocabulary_size + UNKNOWN_IDS - 1
    if tokenizer.version > 1:
        largest = number_rules.id_of(1e15)

    def answer(padding: int) -> np.ndarray:
        rows = [1, largest], [largest, 1, 1]
        ids = [tf.constant([row + [0] * padding]) for row in rows]
        return tf.cast(model(ids, training=False), tf.float32).numpy()[0]

    try:
        # A GPU gives zeros for an id past a table, where a CPU server fails.
        with tf.device("/CPU:0"):
            row, padded = answer(padding=0), answer(padding=2)
    except tf.errors.InvalidArgumentError as error:
        raise ValueError(
            "The model fails on a pair of unequal lengths with unknown words, "
            f"whose ids run from {tokenizer.vocabulary_size} to {largest}. "
            "Before a stock `Embedding`, clip the ids to its last row."
        ) from error
    if not (np.all(row >= 0) and abs(row.sum() - 1) < _SUM_TOLERANCE):
        raise ValueError(
            "Expected the model to end in a softmax. Received the outputs "
            f"{', '.join(f'{value:.3g}' for value in row[:5])}."
        )
    if (gap := np.abs(padded - row).max()) > _PADDING_TOLERANCE:
        console.warn(
            f"Padding moves this model's probabilities by {gap:.2g}, so a "
            "served answer will depend on the other rows of its request. A "
            "layer drops the mask; docs/layers.md lists the remedies."
        )
