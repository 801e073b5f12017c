"""What can be proved about GPUs, XLA and mixed precision without a GPU."""

import contextlib
import functools
import itertools

import keras
import numpy as np
import pytest
import tensorflow as tf

from awe_keras.models import registry
from awe_keras.training import preparation, recipes
from awe_keras.training.loop import batching, steps, strategies, training_loop
from awe_keras.training.task import Task
from tests import gpu_kernels, tiny

pytestmark = pytest.mark.slow


@functools.cache
def _prepared(model):
    # The stacked model stands for all that train with held-out tables.
    tables = {"awe_vectors": str(tiny.DEISTE_RUN)}
    if model == "stacked":
        tables = {"awe_method": "counts"}
    recipe = tiny.recipe(model, **tables)
    return preparation.prepare(tiny.splits(), recipe, strategies.on_cpus(1))


def _task(strategy, model="deiste", **changes):
    if model == "stacked":  # One block is quicker to trace.
        changes |= {"blocks": 1, "vector_dropout": changes["dropout"]}
    return Task(_prepared(model), tiny.recipe(model, **changes), strategy)


def _losses(task):
    return [float(loss) for loss in itertools.islice(task.take_steps(), 4)]


def _step_faults(step, examples, xla=False):
    replicas = step.strategy.num_replicas_in_sync
    rows = batching.replica_rows([np.arange(4)], 4, replicas)
    batches = strategies.distribute(step.strategy, examples, rows, xla)
    return gpu_kernels.faults_of(step.function(batches.element_spec))


def _task_faults(strategy, model, **changes):
    if model == "decomp_att":
        changes["intra_attention"] = True
    if model == "stacked":  # It has all the layers of the first revision.
        changes["revision"] = 2
    task = _task(strategy, model, dropout=0.1, **changes)
    xla = task.schedule.fixed_shapes
    return {
        "training": _step_faults(task.step, task.examples, xla),
        "evaluation": gpu_kernels.faults_of(task.dev_logits.function),
    }


@gpu_kernels.needs_gpu_build
@pytest.mark.parametrize("model", registry.MODELS)
@pytest.mark.parametrize(
    "changes",
    [
        *({"precision": precision} for precision in recipes.PRECISIONS),
        {"xla": True, "optimizer": "adagrad"},
    ],
    ids=str,
)
def test_a_gpu_can_train_and_evaluate(one_cpu, model, changes):
    found = _task_faults(one_cpu, model, **changes)
    assert found == {"training": [], "evaluation": []}


@gpu_kernels.needs_gpu_build
def test_gpus_can_exchange_gradients_and_outputs(two_cpus):
    found = _task_faults(two_cpus, "deiste", precision="mixed_float16")
    assert found == {"training": [], "evaluation": []}


@gpu_kernels.needs_gpu_build
@pytest.mark.parametrize("method", ["counts", "paper"])
def test_a_gpu_can_train_awe_tables(one_cpu, monkeypatch, method):
    found = []

    def check_and_stop(step, examples, *_, **__):
        found.append(_step_faults(step, examples))
        raise StopIteration

    monkeypatch.setattr(training_loop, "train", check_and_stop)
    with contextlib.suppress(StopIteration):
        recipe = tiny.recipe(awe_method=method)
        preparation.prepare(tiny.splits(), recipe, one_cpu)
    assert found == [[]]


@pytest.mark.parametrize("model", registry.MODELS)
def test_xla_on_two_replicas_matches_plain_training(model, one_cpu, two_cpus):
    expected = _losses(_task(one_cpu, model, dropout=0.0))
    found = _losses(_task(two_cpus, model, dropout=0.0, xla=True))
    np.testing.assert_allclose(found, expected, atol=1e-4)


@pytest.mark.parametrize("precision", recipes.PRECISIONS[1:])
def test_mixed_precision_stays_close_to_float32(precision, one_cpu, two_cpus):
    expected = _losses(_task(one_cpu))
    task = _task(two_cpus, precision=precision)
    before = task.step.weights[0].numpy()
    np.testing.assert_allclose(_losses(task), expected, atol=0.03)
    assert task.step.weights[0].dtype == "float32"
    assert not np.array_equal(task.step.weights[0].numpy(), before)


def test_an_overflow_on_the_second_replica_skips_the_step(two_cpus):
    with two_cpus.scope():
        model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
        optimizer = keras.optimizers.LossScaleOptimizer(keras.optimizers.SGD())
    before = model.get_weights()
    step = steps.TrainStep(
        two_cpus, model, optimizer, lambda batch: model(batch["x"])[:, 0]
    )
    examples = batching.Examples({"x": tf.constant([[1.0], [1e38]])})
    rows = np.array([[[0], [1]]])
    batches = strategies.distribute(two_cpus, examples, rows, False)
    step.function(batches.element_spec)(next(iter(batches)), 0)
    np.testing.assert_equal(model.get_weights(), before)
