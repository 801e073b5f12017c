"""Keeps a GPU's float32 products as exact as a CPU's."""

import contextlib
import threading
from collections.abc import Iterator

_lock = threading.Lock()
# What the setting was when each open block began. The first entry is the
# program's own setting, which is restored last.
_found: list[bool] = []


@contextlib.contextmanager
def full_float32() -> Iterator[None]:
    """Turns TF32 off for the process until the last such block has ended.

    NVIDIA's GPUs since Ampere otherwise round a product's inputs to 10 bits.
    A word's cosine with itself is then no longer 1, which the layers rely on.
    """
    import tensorflow as tf

    config = tf.config.experimental
    with _lock:
        _found.append(config.tensor_float_32_execution_enabled())
        config.enable_tensor_float_32_execution(False)
    try:
        yield
    finally:
        with _lock:
            config.enable_tensor_float_32_execution(_found.pop())
