"""Copies of a user's trained model, for fine-tuning it without its builder."""

import dataclasses
from typing import Any

import keras
import numpy as np

from awe_keras.layers.masking import Tensor
from awe_keras.models import parts


@dataclasses.dataclass(frozen=True)
class CopyBuilder:
    """A builder that copies a model and its weights, with a new last layer."""

    model: keras.Model

    def __call__(self, vectors: Any, num_classes: int, awe: Any) -> keras.Model:
        features, *_ = split_at_head(self.model)
        body = keras.Model(self.model.inputs, features)
        copy = keras.models.clone_model(body, recursive=True)
        copy.set_weights(body.get_weights())
        for layer in copy.layers:
            if layer.name == parts.LOGITS:
                layer.name = "log_probabilities"
        return parts.with_head(
            copy.inputs, copy.output, num_classes, parts.OWN_MODEL
        )


def split_at_head(model: keras.Model) -> tuple[Tensor, np.ndarray, np.ndarray]:
    """Returns the features, kernel and bias that give a classifier's logits."""
    logits = model.get_layer(parts.LOGITS)
    dense = logits if logits.weights else _dense_before_softmax(model)
    if dense is None:  # Then the logits themselves are the features.
        classes = logits.output.shape[-1]
        return logits.output, np.eye(classes), np.zeros(classes)
    kernel, *bias = dense.get_weights()
    return dense.input, kernel, bias[0] if bias else np.zeros(dense.units)


def _dense_before_softmax(model: keras.Model) -> keras.layers.Dense | None:
    """Returns the `Dense` that feeds a user's softmax, if there is one."""
    # The last two layers are those that `own_model.with_head` added.
    *_, before, last = model.layers[:-2]
    activation = getattr(last, "activation", None)
    is_softmax = activation is keras.activations.softmax
    if type(last) is keras.layers.Dense and is_softmax:
        return last
    if (
        (is_softmax or isinstance(last, keras.layers.Softmax))
        and type(before) is keras.layers.Dense
        and before.activation is keras.activations.linear
        and before.output is last.input
    ):
        return before
    return None
