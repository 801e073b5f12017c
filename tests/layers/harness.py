"""Builds and calls a layer under test."""

import dataclasses
from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf

from tests.layers.batches import WIDTHS, Batch


@dataclasses.dataclass(frozen=True)
class Case:
    """One way to use a layer.

    Attributes:
        arguments: The kind (see `batches`) of each call argument.
        outputs: The leading axes of each output.
        float32: Whether the outputs are float32 under any dtype policy.
    """

    layer_class: type
    equation: Callable
    options: dict
    arguments: dict[str, str]
    outputs: tuple[str, ...]
    float32: bool = False

    def inputs(self, batch=None, masks=True):
        return {
            name: (batch or Batch()).array(name, kind)
            for name, kind in self.arguments.items()
            if masks or not kind.startswith("mask:")
        }

    def symbols(self):
        symbols = {}
        for name, kind in self.arguments.items():
            family, _, axes = kind.rpartition(":")
            shape = [WIDTHS.get(axis) for axis in axes[1:]]
            dtype = {"ids": "int32", "mask": "bool", "": "float32"}[family]
            symbols[name] = keras.Input(shape, dtype=dtype, name=name)
        return symbols

    def layer(self, **options):
        """A built layer with seeded weights, none at its starting value."""
        layer = self.layer_class(**self.options | options)
        layer(**self.symbols())
        random = np.random.RandomState(1)
        for weight in layer.weights:
            if weight.name == "rows":
                weight.assign(np.arange(layer.input_dim) * 3 % layer.num_rows)
            elif weight.name == "bias":  # Keeps ReLU units alive.
                weight.assign(random.uniform(0.1, 0.5, weight.shape))
            elif weight.name == "temperature":
                weight.assign(1.7)
            elif weight.dtype == "float32":
                weight.assign(random.uniform(-0.7, 0.7, weight.shape))
        if hasattr(layer, "set_table"):
            shape = (layer.input_dim - 1, layer.output_dim)
            codes = random.randint(-127, 128, shape)
            layer.set_table(codes, random.uniform(0.005, 0.01, len(codes)))
        return layer

    def model(self, layer):
        symbols = self.symbols()
        return keras.Model(symbols, layer(**symbols))


def tensors(inputs):
    return {name: tf.convert_to_tensor(x) for name, x in inputs.items()}


def arrays(outputs):
    return [np.asarray(x).astype("float32") for x in tf.nest.flatten(outputs)]


def run(layer, inputs, **options):
    return arrays(layer(**tensors(inputs), **options))


def mask_of(tensor):
    """The mask that Keras would hand to the next layer, if any."""
    mask = getattr(tensor, "_keras_mask", None)
    return None if mask is None else np.asarray(mask)


def loss_of(outputs):
    # A plain sum would be constant for probabilities.
    return sum(
        tf.reduce_sum(tf.sin(tf.cast(output, "float32")))
        for output in tf.nest.flatten(outputs)
    )


def gradients(layer, inputs, of_inputs=False):
    """Gradients of the trainable weights, then perhaps of the float inputs."""
    inputs = tensors(inputs)
    sources = [weight.value for weight in layer.trainable_weights]
    if of_inputs:
        sources += [x for x in inputs.values() if x.dtype.is_floating]
    with tf.GradientTape() as tape:
        tape.watch(sources)
        loss = loss_of(layer(**inputs))
    found = tape.gradient(loss, sources, unconnected_gradients="zero")
    return [tf.convert_to_tensor(each).numpy() for each in found]


def assert_close(actual, expected, tolerance=1e-5):
    for first, second in zip(actual, expected, strict=True):
        assert np.shape(first) == np.shape(second)
        np.testing.assert_allclose(
            first, second, tolerance, tolerance, equal_nan=False
        )
