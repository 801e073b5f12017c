"""Keras's ONNX export, of a model whose weights are kept out of its graph."""

import contextlib
import logging
import os
import pathlib
import tempfile
from collections.abc import Iterator
from typing import Any

import keras
import onnx
import tensorflow as tf

from awe_keras import layers
from awe_keras.inference.onnx.onnx_model import INPUTS, PROBABILITIES
from awe_keras.models import alignments

OPSET = 18


def named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    """Names each weight after its layer and its place there."""
    named = {
        id(weight): (f"{layer.name}.{place}", weight)
        for layer in model.layers
        for place, weight in enumerate(layer.weights)
    }
    return dict(named.values())


def traced(model: keras.Model) -> onnx.ModelProto:
    """Returns a graph whose inputs are the ids, and then the weights.

    The converter would fold constant weights into new ones, which a preset's
    file does not hold, and would copy the word vectors in each of its passes.
    """
    weights = named_weights(model)
    specs = [tf.TensorSpec([None, None], "int32", name) for name in INPUTS]
    specs += [
        tf.TensorSpec(weight.shape, weight.dtype, name)
        for name, weight in weights.items()
    ]
    stateless = _Stateless(model, list(weights.values()))
    # Or the converter copies the graph before each of its many passes.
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
    def __init__(self, model: keras.Model, weights: list[Any]) -> None:
        super().__init__(name="model", autocast=False)
        aligned = alignments.alignment_function(model)

        # A closure, so that Keras does not track the weights.
        def answer(premise: Any, hypothesis: Any, *values: Any) -> dict:
            state = list(zip(weights, values, strict=True))
            with keras.StatelessScope(state), layers.reusing_words():
                outputs = {
                    PROBABILITIES: model([premise, hypothesis], training=False)
                }
                if aligned is not None:
                    outputs |= aligned(premise, hypothesis)
            return {k: tf.cast(v, "float32") for k, v in outputs.items()}

        self._answer = answer
        self.built = True

    def call(self, inputs: list[Any]) -> dict:
        return self._answer(*inputs)
