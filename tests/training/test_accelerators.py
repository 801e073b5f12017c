"""What can be proved about GPUs, XLA and mixed precision without a GPU."""

import functools
import itertools

import keras
import numpy as np
import pytest
import tensorflow as tf
from tensorflow.python.framework import kernels

from awe_keras.models import registry
from awe_keras.training import preparation, recipes
from awe_keras.training.loop import batching, steps, strategies
from awe_keras.training.task import Task
from tests import tiny

# The runtime rewrites these before it places a graph.
_STRUCTURE = {"Placeholder", "If", "StatelessIf"}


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


def _has_gpu_kernel(node):
    def allows(constraint):
        value = node.attr[constraint.name]
        used = set(value.list.type) or {value.type}
        return used <= set(constraint.allowed_values.list.type)

    return any(
        kernel.device_type in ("GPU", "DEFAULT")
        and all(map(allows, kernel.constraint))
        for kernel in kernels.get_registered_kernels_for_op(node.op).kernel
    )


def _without_gpu_kernel(function):
    graph = function.graph.as_graph_def()
    inner = [each.node_def for each in graph.library.function]
    return {
        (node.op, tuple(a.type for a in node.attr.values() if a.type))
        for node in itertools.chain(graph.node, *inner)
        if node.op not in _STRUCTURE and not _has_gpu_kernel(node)
    }


needs_gpu_build = pytest.mark.skipif(
    not tf.test.is_built_with_gpu_support(),
    reason="this TensorFlow build lists no GPU kernels",
)


@needs_gpu_build
@pytest.mark.parametrize("precision", recipes.PRECISIONS)
@pytest.mark.parametrize("model", registry.MODELS)
def test_every_op_of_a_step_has_a_gpu_kernel(one_cpu, model, precision):
    extra = {"intra_attention": True} if model == "decomp_att" else {}
    task = _task(one_cpu, model, precision=precision, dropout=0.1, **extra)
    rows = batching.replica_rows([np.arange(4)], 4, 1)
    spec = strategies.distribute(one_cpu, task.examples, rows, False)
    step = task.step.function(spec.element_spec).get_concrete_function()
    assert _without_gpu_kernel(step) == set()


@needs_gpu_build
def test_the_kernel_check_sees_a_cpu_only_op():
    lower = tf.function(lambda text: tf.strings.lower(text))
    found = _without_gpu_kernel(lower.get_concrete_function(tf.constant("")))
    assert "StringLower" in {op for op, _ in found}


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
