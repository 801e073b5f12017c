"""Checks a user's own model, and adds the head that training needs.

The head is two layers: one named `logits`, and a softmax with a temperature.
"""

import hashlib
import json
from collections.abc import Callable, Iterator
from typing import Any

import keras
import tensorflow as tf
from keras import ops

from awe_keras import layers
from awe_keras.awe.awe_tables import AweTables
from awe_keras.models import parts, roles
from awe_keras.text.vectors.word_vectors import WordVectors

# Keeps the logarithm and its gradient finite.
_LEAST_PROBABILITY = 1e-20
_CALL = "`build(vectors, num_classes, awe)`"


def build(
    builder: Callable[..., Any],
    vectors: WordVectors,
    num_classes: int,
    awe: AweTables | None,
) -> keras.Model:
    """Returns the builder's model, ending in logits and a temperature."""
    model = builder(vectors, num_classes, awe)
    if not isinstance(model, keras.Model):
        raise ValueError(
            f"Expected {_CALL} to return a `keras.Model`. "
            f"Received: {type(model).__name__}."
        )
    model = as_functional(model)
    check_outputs(model, num_classes)
    return with_head(model)


def as_functional(model: Any) -> keras.Model:
    """Wraps a subclass of `keras.Model`, which has its own `call`."""
    if isinstance(model, keras.Function) or not isinstance(model, keras.Model):
        return model
    ids = [keras.Input((None,), dtype="int32", name=n) for n in roles.ROLES]
    return keras.Model(ids, model(ids))


def check_outputs(model: keras.Model, num_classes: int) -> None:
    shape = tuple(roles.in_role_order(model).output.shape)
    if shape != (None, num_classes):
        raise ValueError(
            f"Expected the model to give {num_classes} probabilities a pair, "
            f'as `Dense({num_classes}, "softmax")` does after pooling. '
            f"Received: shape {shape}."
        )


def with_head(model: keras.Model) -> keras.Model:
    """Returns the same layers, ending in logits and a temperature."""
    model = roles.in_role_order(model)
    names = [layer.name for layer in model.layers[-2:]]
    output = model.output
    if names != [parts.LOGITS, parts.PROBABILITIES] or not isinstance(
        model.layers[-1], layers.CalibratedSoftmax
    ):
        for layer in model.layers:
            if layer.name in (parts.LOGITS, parts.PROBABILITIES):
                layer.name = f"own_{layer.name}"
        logs = ops.log(ops.cast(output, "float32") + _LEAST_PROBABILITY)
        logits = keras.layers.Activation(
            "linear", dtype="float32", name=parts.LOGITS
        )(logs)
        output = layers.CalibratedSoftmax(name=parts.PROBABILITIES)(logits)
    return keras.Model(model.inputs, output, name=parts.OWN_MODEL)


def without_head(model: keras.Model) -> keras.Model:
    """Returns a model that answers as the user's did before `with_head`."""
    logits = model.get_layer(parts.LOGITS)
    if logits.weights:  # It came with our head.
        return model
    return keras.Model(model.inputs, ops.exp(logits.output))


def fingerprint(model: keras.Model) -> str:
    """Hashes the layers' settings and shapes, and what they compute."""
    settings = list(_plain_settings(model.get_config()))
    shapes = [weight.shape for weight in model.trainable_weights]
    text = json.dumps([settings, list(map(list, shapes)), _steps(model)])
    return hashlib.sha256(text.encode()).hexdigest()


def check_trainable(model: keras.Model) -> None:
    for role, ids in zip(roles.ROLES, model.inputs, strict=True):
        if tuple(ids.shape) != (None, None) or ids.dtype != "int32":
            raise ValueError(
                f"Expected the {role}'s ids to be "
                '`keras.Input((None,), dtype="int32")`. '
                f"Received: shape {tuple(ids.shape[1:])} and {ids.dtype}."
            )
    if not model.trainable_weights:
        raise ValueError("The model has no trainable weights.")


def _steps(model: keras.Model) -> list[str]:
    """Lists the graph's ops and constants, so an edit to a `call` shows."""
    ids = tf.TensorSpec((None, None), "int32")
    graph = tf.function(model).get_concrete_function([ids, ids]).graph
    return [
        str(tf.get_static_value(op.outputs[0]))
        if op.type == "Const"
        and op.outputs[0].dtype != tf.string
        and op.outputs[0].shape.rank == 0
        else op.type
        for op in graph.get_operations()
    ]


def _plain_settings(value: Any) -> Iterator[Any]:
    """Yields the classes, activations and numbers in a model's config.

    Layers' names are left out, because Keras numbers them anew in each model.
    """
    if isinstance(value, dict):
        for key, item in value.items():
            if key in ("class_name", "activation") and isinstance(item, str):
                yield item
            elif key != "shared_object_id":
                yield from _plain_settings(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _plain_settings(item)
    elif isinstance(value, int | float):
        yield value
