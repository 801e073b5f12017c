"""What every exported layer owes once it leaves the process."""

import importlib.util
import os
import subprocess
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf

from tests import tiny
from tests.layers import harness, run_saved, write_golden
from tests.layers.batches import Batch
from tests.layers.cases import CASES

pytestmark = pytest.mark.slow

BATCH = Batch((5, 0, 4), (2, 4, 0))


@pytest.fixture(scope="module")
def models():
    return {name: case.model(case.layer()) for name, case in CASES.items()}


@pytest.fixture(scope="module")
def saved(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("layers")
    for name, model in models.items():
        model.save(folder / f"{name}.keras")
        np.savez(folder / f"{name}.npz", **CASES[name].inputs(BATCH))
    return folder


@pytest.fixture(scope="module", params=["tensorflow", "jax", "torch"])
def fresh_process(request, saved, tmp_path_factory):
    """What one new process on one backend makes of all the saved layers."""
    backend = request.param
    if not importlib.util.find_spec(backend):
        pytest.skip(f"{backend} is not installed")
    result = tmp_path_factory.mktemp(backend) / "result.npz"
    settings = {
        "KERAS_BACKEND": backend,
        "PYTHONPATH": str(tiny.ROOT),
        "JAX_PLATFORMS": "cpu",
        # Compiling is nearly all of JAX's time here.
        "JAX_DISABLE_MOST_OPTIMIZATIONS": "1",
    }
    process = subprocess.run(
        [sys.executable, run_saved.__file__, saved, result],
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    found = dict(np.load(result))
    assert found["backend"] == backend
    return found


@pytest.fixture(scope="module")
def exported(models, tmp_path_factory):
    archive = keras.export.ExportArchive()
    for name, model in models.items():
        archive.track(model)
        specs = {
            key: tf.TensorSpec(symbol.shape, symbol.dtype)
            for key, symbol in model.input.items()
        }
        archive.add_endpoint(name, model.__call__, [specs])
    folder = str(tmp_path_factory.mktemp("export"))
    archive.write_out(folder, verbose=False)
    return tf.saved_model.load(folder)


@pytest.mark.parametrize("name", CASES)
def test_a_fresh_process_gets_the_same_outputs(name, models, fresh_process):
    expected = harness.arrays(models[name](CASES[name].inputs(BATCH)))
    expected *= 2  # The second run reuses words.
    found = [fresh_process[f"{name}.{i}"] for i in range(len(expected))]
    harness.assert_close(found, expected)


def test_layers_need_no_text_or_data_library(fresh_process):
    modules = set(fresh_process["modules"])
    assert "awe_keras.layers" in modules
    assert not modules & {"tensorflow_text", "tensorflow_datasets"}


@pytest.mark.parametrize("name", CASES)
def test_a_golden_file_gives_its_recorded_outputs(name):
    path = write_golden.FOLDER / f"{name}.keras"
    assert path.exists(), "Run `python -m tests.layers.write_golden`."
    inputs = dict(np.load(path.with_suffix(".npz")))
    expected = [inputs.pop(k) for k in sorted(inputs) if k.startswith("output")]
    outputs = keras.saving.load_model(path)(inputs)
    harness.assert_close(harness.arrays(outputs), expected)


@pytest.mark.parametrize("name", CASES)
def test_a_saved_model_takes_any_batch_size_and_length(name, models, exported):
    for batch in Batch((7, 1), (3, 8)), Batch((1,), (1,)), Batch((2,), (0,)):
        inputs = harness.tensors(CASES[name].inputs(batch))
        harness.assert_close(
            harness.arrays(getattr(exported, name)(inputs)),
            harness.arrays(models[name](inputs)),
        )
