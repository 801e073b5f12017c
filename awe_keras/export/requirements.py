"""What a model must do to be exported. A fault shows here, not in a server."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from awe_keras.data import labels
from awe_keras.models import mask_tracing, own_model, roles
from awe_keras.models.bundle import Bundle
from awe_keras.text import number_rules
from awe_keras.text.tokenizer import UNKNOWN_IDS, Tokenizer

# Wide enough for a model that computes in bfloat16.
_HALF_PRECISION_TOLERANCE = 0.02
_PADDING_TOLERANCE = 1e-4
_PADDING = 8
_OWN_TOKENIZER = (
    "A model with a tokenizer of its own is trained with Keras's `fit`, and "
    "exported as docs/pretrained-encoder.md shows."
)


def adopt(
    model: keras.Model,
    tokenizer: Tokenizer,
    class_names: Sequence[str],
    entailment_label: str | None,
) -> Bundle:
    """Checks a model that Keras's own `fit` trained, and adds our head."""
    model = own_model.as_functional(model)
    check_interface(model, tokenizer, class_names)
    check_answers(model, tokenizer)
    names = tuple(map(labels.canonical_label, class_names))
    positive = labels.positive_class(names, entailment_label)
    return Bundle(own_model.with_head(model), tokenizer, names, {}, positive)


def check_interface(
    model: keras.Model, tokenizer: Any, class_names: Sequence[str]
) -> None:
    if not isinstance(tokenizer, Tokenizer):
        raise ValueError(
            "Expected `tokenizer` to be an `awe_keras.text.Tokenizer`, whose "
            "rules go into saved files and exports. Received: "
            f"{type(tokenizer).__name__}. {_OWN_TOKENIZER}"
        )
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
    own_model.check_outputs(model, len(class_names))


def check_answers(model: keras.Model, tokenizer: Tokenizer) -> None:
    """Tries the model on an unknown word and on padding, as requests have."""
    model = roles.in_role_order(model)
    largest = tokenizer.vocabulary_size + UNKNOWN_IDS - 1
    if tokenizer.version > 1:
        largest = number_rules.id_of(1e15)
    rows = [1, largest], [largest, 1, 1]
    plain = [tf.constant([row]) for row in rows]
    padded = [tf.constant([row + [0] * _PADDING]) for row in rows]
    # A GPU gives zeros for an id past a table, where a CPU server fails.
    with tf.device("/CPU:0"):
        try:
            row, padded_row = (
                np.asarray(model(ids, training=False), "float64")[0]
                for ids in (plain, padded)
            )
        except tf.errors.InvalidArgumentError as error:
            raise ValueError(_why_ids_fail(model, tokenizer)) from error
        _check_softmax(row)
        if not _agree(row, padded_row, model):
            raise ValueError(
                "Padding changes this model's probabilities, so an answer "
                "would depend on the other pairs of its batch. "
                f"{mask_tracing.blame(model, plain, padded)}."
            )


def _check_softmax(row: np.ndarray) -> None:
    if not (
        np.all(row >= 0) and abs(row.sum() - 1) < _HALF_PRECISION_TOLERANCE
    ):
        raise ValueError(
            "Expected the model to end in a softmax. Received the outputs "
            f"{', '.join(f'{value:.3g}' for value in row[:5])}."
        )


def _agree(row: np.ndarray, other: np.ndarray, model: keras.Model) -> bool:
    if any("16" in layer.compute_dtype for layer in model.layers):
        return np.allclose(row, other, 0, _HALF_PRECISION_TOLERANCE)
    # In logarithms, or a model that is sure of its answer would hide a fault.
    first, second = np.log(np.maximum([row, other], 1e-30))
    return np.allclose(first, second, _PADDING_TOLERANCE, _PADDING_TOLERANCE)


def _why_ids_fail(model: keras.Model, tokenizer: Tokenizer) -> str:
    size = tokenizer.vocabulary_size
    for layer in model.layers:
        # It may have a row or two more, for unknown words.
        if isinstance(layer, keras.layers.Embedding) and not (
            size <= layer.input_dim <= size + 2
        ):
            return (
                f"The `Embedding` {layer.name!r} has {layer.input_dim:,} rows, "
                f"so it is not for the {size:,} ids of the tokenizer that "
                "feeds it. For a vocabulary of your own, give `train` its "
                "vectors as `word_vectors`, or give `from_model` a "
                f"`Tokenizer(words)`. {_OWN_TOKENIZER}"
            )
    return (
        "The model fails on a pair of unequal lengths with unknown words, "
        f"whose ids are {size:,} and above. Give a stock `Embedding` "
        f"{size + 1:,} rows, and call it on `keras.ops.minimum(ids, {size})`."
    )
