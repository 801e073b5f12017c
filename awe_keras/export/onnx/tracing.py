"""Keras's ONNX export, of a model whose weights are kept out of its graph."""

import contextlib
import logging
import os
import pathlib
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import keras
import onnx
import tensorflow as tf

from awe_keras import layers

OPSET = 18
# From a model's inputs to the tensors that its graph gives, by name.
Outputs = Callable[[list[Any]], dict[str, Any]]


def named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    """Names each weight after its layer and its place there."""
    named = {
        id(weight): (f"{layer.name}.{place}", weight)
        for layer in model.layers
        for place, weight in enumerate(layer.weights)
    }
    return dict(named.values())


def traced(
    model: keras.Model, inputs: list[tf.TensorSpec], outputs_of: Outputs
) -> onnx.ModelProto:
    """Returns a graph that takes `inputs`, and then the weights.

    The converter would fold constant weights into new ones, which a preset's
    file does not hold, and would copy the word vectors in each of its passes.
    """
    weights = named_weights(model)
    specs = inputs + [
        tf.TensorSpec(weight.shape, weight.dtype, name)
        for name, weight in weights.items()
    ]
    stateless = _Stateless(outputs_of, list(weights.values()))
    # Without this, the converter copies the graph before each of its passes.
    os.environ.setdefault("TF2ONNX_CATCH_ERRORS", "false")
    with tempfile.TemporaryDirectory() as folder, _without_logs():
        path = pathlib.Path(folder, "model.onnx")
        stateless.export(
            path,
            format="onnx",
            verbose=False,
            input_signature=[specs],
            opset_version=OPSET,
        )
        return onnx.load(path)


@contextlib.contextmanager
def _without_logs() -> Iterator[None]:
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        yield
    finally:
        logging.disable(before)


class _Stateless(keras.Model):
    def __init__(self, outputs_of: Outputs, weights: list[Any]) -> None:
        super().__init__(name="model", autocast=False)

        # A closure, so that Keras does not track the weights.
        def answer(*given: Any) -> dict:
            count = len(given) - len(weights)
            state = list(zip(weights, given[count:], strict=True))
            with keras.StatelessScope(state), layers.reusing_words():
                outputs = outputs_of(list(given[:count]))
            return {k: tf.cast(v, "float32") for k, v in outputs.items()}

        self._answer = answer
        self.built = True

    def call(self, inputs: list[Any]) -> dict:
        return self._answer(*inputs)
