"""Every graph of a run can run on a GPU, by TensorFlow's own registry."""

import contextlib
import functools

import numpy as np
import pytest

from awe_keras.models import registry
from awe_keras.training import preparation, recipes
from awe_keras.training.loop import batching, steps, strategies, training_loop
from awe_keras.training.task import Task
from tests import gpu_kernels, tiny

pytestmark = gpu_kernels.needs_gpu_build


@functools.cache
def _prepared(model):
    # The stacked model stands for all that train with held-out tables.
    tables = {"awe_vectors": str(tiny.DEISTE_RUN)}
    if model == "stacked":
        tables = {"awe_method": "counts"}
    recipe = tiny.recipe(model, **tables)
    return preparation.prepare(tiny.splits(), recipe, strategies.on_cpus(1))


def _step_faults(step, examples, xla=False):
    replicas = step.strategy.num_replicas_in_sync
    rows = batching.replica_rows([np.arange(4)], 4, replicas)
    batches = strategies.distribute(step.strategy, examples, rows, xla)
    return gpu_kernels.faults_of(step.function(batches.element_spec))


def _task_faults(strategy, model, **changes):
    changes |= {
        "decomp_att": {"intra_attention": True},
        "stacked": {"blocks": 2, "vector_dropout": 0.1},
    }.get(model, {})
    recipe = tiny.recipe(model, dropout=0.1, **changes)
    task = Task(_prepared(model), recipe, strategy)
    dev = _prepared(model).dev
    forward = steps.ForwardPass(strategy, task.logits, dev, recipe.xla)
    return {
        "training": _step_faults(task.step, task.examples, recipe.xla),
        "evaluation": gpu_kernels.faults_of(forward.function),
    }


@pytest.mark.slow
@pytest.mark.parametrize("model", registry.MODELS)
@pytest.mark.parametrize(
    "changes",
    [
        *({"precision": precision} for precision in recipes.PRECISIONS),
        {"xla": True, "optimizer": "adagrad"},
    ],
    ids=str,
)
def test_training_and_evaluation(one_cpu, model, changes):
    found = _task_faults(one_cpu, model, **changes)
    assert found == {"training": [], "evaluation": []}


@pytest.mark.slow
def test_the_exchange_between_replicas(two_cpus):
    found = _task_faults(two_cpus, "deiste", precision="mixed_float16")
    assert found == {"training": [], "evaluation": []}


@pytest.mark.slow
@pytest.mark.parametrize("method", ["counts", "paper"])
def test_the_training_of_awe_tables(one_cpu, monkeypatch, method):
    found = []

    def check_and_stop(step, examples, *_, **__):
        found.append(_step_faults(step, examples))
        raise StopIteration

    monkeypatch.setattr(training_loop, "train", check_and_stop)
    with contextlib.suppress(StopIteration):
        recipe = tiny.recipe(awe_method=method)
        preparation.prepare(tiny.splits(), recipe, one_cpu)
    assert found == [[]]
