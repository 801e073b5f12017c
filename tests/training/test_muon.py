import keras
import numpy as np
import tensorflow as tf

from awe_keras.training.loop import batching, steps, strategies
from awe_keras.training.muon import Muon


def _first_update(name, shape):
    variable = keras.Variable(np.zeros(shape, "float32"), name=name)
    gradient = np.random.default_rng(0).normal(size=shape).astype("float32")
    gradient *= np.geomspace(1, 20, shape[-1], dtype="float32")
    Muon(1.0).apply([tf.constant(gradient)], [variable])
    return gradient, -variable.numpy()


def test_a_convolutions_update_is_nearly_orthogonal():
    gradient, update = _first_update("word_kernel", (32, 3, 16))
    singular_values = np.linalg.svdvals(update.reshape(-1, 16))
    assert singular_values.max() < 2 * singular_values.min()
    assert np.sum(gradient * update) > 0


def test_tables_and_narrow_kernels_get_adam():
    for name, shape in ("positions", (64, 50)), ("kernel", (64, 3)):
        gradient, update = _first_update(name, shape)
        np.testing.assert_allclose(update, np.sign(gradient), atol=0.01)


def test_two_replicas_take_the_steps_of_one(one_cpu, two_cpus):
    inputs = np.random.default_rng(0).normal(size=(64, 16)).astype("float32")
    examples = batching.Examples({"x": tf.constant(inputs)})

    def trained(strategy):
        keras.utils.set_random_seed(0)
        with strategies.model_scope(strategy):
            model = keras.Sequential(
                [keras.Input((16,)), keras.layers.Dense(16)]
            )
            optimizer = Muon(0.1, weight_decay=0.5)
        step = steps.TrainStep(
            strategy,
            model,
            optimizer,
            lambda batch: tf.reduce_sum(model(batch["x"]) ** 2, axis=1),
        )
        rows = np.arange(64).reshape(1, strategy.num_replicas_in_sync, -1)
        batches = strategies.distribute(strategy, examples, rows, False)
        function = step.function(batches.element_spec)
        for number in range(3):
            function(next(iter(batches)), number)
        return strategy.experimental_local_results(model.weights[0].value)

    (expected,) = trained(one_cpu)
    for found in trained(two_cpus):
        np.testing.assert_allclose(found.numpy(), expected.numpy(), atol=1e-4)
