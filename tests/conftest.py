"""Process-wide settings. Only the tests that use TensorFlow import it."""

import os
import sys

import pytest

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["NO_GCE_CHECK"] = "true"
os.environ["CUDA_VISIBLE_DEVICES"] = ""


def pytest_collection_finish():
    # This is refused once TensorFlow has run an op.
    if tf := sys.modules.get("tensorflow"):
        tf.config.set_logical_device_configuration(
            tf.config.list_physical_devices("CPU")[0],
            [tf.config.LogicalDeviceConfiguration()] * 4,
        )


def _on_cpus(count):
    from awe_keras.training.loop import strategies

    return strategies.on_cpus(count)


@pytest.fixture(scope="session")
def one_cpu():
    return _on_cpus(1)


@pytest.fixture(scope="session")
def two_cpus():
    """A `MirroredStrategy` on two of the four logical CPUs."""
    return _on_cpus(2)


@pytest.fixture(autouse=True)
def _keep_out_of_the_users_folders(tmp_path_factory, monkeypatch):
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.delenv("AWE_KERAS_DATA", raising=False)
