"""Every layer against its NumPy loop, in values and in gradients."""

import numpy as np
import pytest

from awe_keras import layers
from tests.layers import harness
from tests.layers.batches import Batch
from tests.layers.cases import WITH_VARIANTS

BATCH = Batch()


def weights_of(layer):
    return {id(w): w.numpy().astype("float64") for w in layer.weights}


def loop_outputs(case, layer, weights):
    """Returns each row's outputs, computed without any padding."""
    rows = []
    for row in range(len(BATCH)):
        inputs = case.inputs(BATCH.alone(row), masks=False)
        outputs = case.equation(
            layer,
            lambda weight: weights[id(weight)],
            **{
                name: x[0].astype("float64") if x.dtype.kind == "f" else x[0]
                for name, x in inputs.items()
            },
        )
        rows.append(outputs if isinstance(outputs, tuple) else (outputs,))
    return rows


@pytest.mark.parametrize("reusing", [False, True])
@pytest.mark.parametrize("name", WITH_VARIANTS)
def test_values_follow_the_equations(name, reusing):
    case = WITH_VARIANTS[name]
    layer = case.layer()
    with layers.reusing_words(reusing):
        actual = harness.run(layer, case.inputs())

    expected = [np.zeros_like(output) for output in actual]
    for row, outputs in enumerate(loop_outputs(case, layer, weights_of(layer))):
        for i, axes in enumerate(case.outputs):
            part = BATCH.real_part(row, axes)
            assert expected[i][part].shape == np.shape(outputs[i])
            expected[i][part] = outputs[i]
    harness.assert_close(actual, expected)


@pytest.mark.parametrize("name", WITH_VARIANTS)
def test_weight_gradients_follow_the_equations(name):
    case = WITH_VARIANTS[name]
    layer = case.layer()
    gradients = harness.gradients(layer, case.inputs())
    with layers.reusing_words():
        harness.assert_close(harness.gradients(layer, case.inputs()), gradients)

    def loss(weight, step):
        weights = weights_of(layer)
        weights[id(weight)] = weights[id(weight)] + step
        rows = loop_outputs(case, layer, weights)
        return sum(np.sin(output).sum() for row in rows for output in row)

    random = np.random.RandomState(2)
    for weight, found in zip(layer.trainable_weights, gradients, strict=True):
        direction = random.normal(size=tuple(weight.shape))
        step = 1e-6 * direction
        slope = (loss(weight, step) - loss(weight, -step)) / 2e-6
        assert np.sum(found * direction) == pytest.approx(slope, 1e-3, 1e-4)
