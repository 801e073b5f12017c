import pytest
import tensorflow as tf

from awe_keras._utils import precision

is_on = tf.config.experimental.tensor_float_32_execution_enabled


def test_tf32_is_off_until_the_last_of_overlapping_blocks_ends():
    first, second = precision.full_float32(), precision.full_float32()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)  # As on another thread.
    assert not is_on()
    second.__exit__(None, None, None)
    assert is_on()


def test_a_failure_restores_the_setting():
    with pytest.raises(KeyError), precision.full_float32():
        raise KeyError
    assert is_on()
