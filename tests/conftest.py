"""Process-wide settings, made before TensorFlow starts."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ["NO_GCE_CHECK"] = "true"
os.environ["CUDA_VISIBLE_DEVICES"] = ""

import pytest
import tensorflow as tf

from awe_keras.loop import strategies

# This is refused once TensorFlow has run an op.
tf.config.set_logical_device_configuration(
    tf.config.list_physical_devices("CPU")[0],
    [tf.config.LogicalDeviceConfiguration()] * 4,
)


@pytest.fixture(scope="session")
def two_cpus():
    """A `MirroredStrategy` on two of the four logical CPUs."""
    return strategies.on_cpus(2)


@pytest.fixture(autouse=True)
def _keep_out_of_the_users_folders(tmp_path_factory, monkeypatch):
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.delenv("AWE_KERAS_DATA", raising=False)


@pytest.fixture(scope="session")
def one_cpu():
    return strategies.on_cpus(1)
