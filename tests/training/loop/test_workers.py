"""Two workers on loopback, each with two devices."""

import json
import os
import subprocess
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf

from awe_keras import layers
from awe_keras.training.loop import batching, steps, strategies, training_loop
from tests import tiny
from tests.export.test_deployment import free_ports


def _trained(strategy, xla):
    random = np.random.default_rng(0)
    with strategies.model_scope(strategy):
        table = layers.FrozenEmbedding(9, 4)
        table.set_table(random.integers(-9, 9, (8, 4)), np.full(8, 0.1))
        dense = keras.layers.Dense(1, kernel_initializer="ones")
        ids = keras.Input((None,), dtype="int32")
        model = keras.Model(ids, dense(layers.MaskedSumPooling()(table(ids))))
        optimizer = keras.optimizers.SGD(0.1)

    def row_losses(batch):
        return model(batch["ids"])[:, 0] ** 2

    examples = batching.Examples({"ids": random.integers(1, 12, (21, 3))})
    step = steps.TrainStep(strategy, model, optimizer, row_losses, xla=xla)
    training_loop.train(step, examples, training_loop.Schedule(1, 8))
    return steps.ForwardPass(strategy, row_losses, examples, xla)()


@pytest.mark.slow
def test_xla_on_two_workers_of_two_devices_matches_one_device(one_cpu):
    cluster = {"worker": [f"127.0.0.1:{port}" for port in free_ports(2)]}
    workers = [
        subprocess.Popen(
            [sys.executable, "-m", "tests.training.loop.test_workers"],
            cwd=tiny.ROOT,
            env=os.environ | {"TF_CONFIG": json.dumps(config)},
            stdout=subprocess.PIPE,
        )
        for index in range(2)
        for config in [
            {"cluster": cluster, "task": {"type": "worker", "index": index}}
        ]
    ]
    try:
        for worker in workers:
            replicas, found = json.loads(worker.communicate()[0])
            assert replicas == 4
            expected = _trained(one_cpu, xla=False)
            np.testing.assert_allclose(found, expected, atol=1e-5)
    finally:
        for worker in workers:
            worker.kill()


def _work():
    from tensorflow.python.distribute import collective_all_reduce_strategy

    tf.config.set_logical_device_configuration(
        tf.config.list_physical_devices("CPU")[0],
        [tf.config.LogicalDeviceConfiguration()] * 2,
    )
    # TensorFlow gives a worker several devices only if they are accelerators.
    extended = collective_all_reduce_strategy.CollectiveAllReduceExtended
    extended._initialize_local_devices = lambda _, __, worker: (
        tuple(f"{worker}/device:CPU:{number}" for number in range(2)),
        "CPU",
    )
    strategy = strategies.create("multi_worker")
    losses = _trained(strategy, xla=True).tolist()
    print(json.dumps([strategy.num_replicas_in_sync, losses]))


if __name__ == "__main__":
    _work()
