"""Imports TensorFlow when it is first needed, if it can run in this process."""

import contextlib
import logging
import os
import sys
import tempfile
from collections.abc import Iterator

from awe_keras._utils import cores, installs

# The process that first used TensorFlow. A fork of that process lacks
# TensorFlow's threads, and so would hang.
_tensorflow_process: int | None = None


def for_library(purpose: str) -> None:
    """Starts TensorFlow in a user's program, and keeps that program's settings.

    Args:
        purpose: What needs it, for the message that says what to install.
    """
    global _tensorflow_process
    installs.require_full(purpose)
    refuse_a_fork()
    _tensorflow_process = os.getpid()
    if "tensorflow" not in sys.modules:
        _import_quietly()


def for_command() -> None:
    """Starts TensorFlow in one of our own programs, tuned for our models."""
    installs.require_full("This command")
    tune_for_command()
    _import_quietly()


def tune_for_command() -> None:
    """Sets the variables that TensorFlow will read if a command imports it."""
    # This allocator keeps freed memory for the next step. Plain malloc gives it
    # back to the system, and getting it again is slow.
    os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")
    # These models' ops are small: running several at once gains more than
    # splitting each over every core.
    half_the_cores = max(1, cores.usable_cores() // 2)
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(half_the_cores))
    # oneDNN, which is on by default on newer CPUs, prepares a kernel for each
    # new shape, and here nearly every batch has new shapes.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    # TensorFlow would take all of a GPU's memory, and leave none for a teacher.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ["KERAS_BACKEND"] = "tensorflow"


def refuse_a_fork() -> None:
    if _tensorflow_process not in (None, os.getpid()):
        raise RuntimeError(
            "TensorFlow would hang in a forked process. Start the workers "
            'with `multiprocessing.get_context("spawn")`, or load the model '
            'with `engine="onnx"`.'
        )


def _import_quietly() -> None:
    """Imports TensorFlow quietly, unless TF_CPP_MIN_LOG_LEVEL is 0."""
    # TensorFlow counts the machine's cores, whatever a container's limit is.
    for pool in ("INTRAOP", "INTEROP"):
        os.environ.setdefault(
            f"TF_NUM_{pool}_THREADS", str(cores.usable_cores())
        )
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "0":
        return
    # Some notices are written by C++ before it reads that variable.
    with _held_back_stderr():
        import absl.logging
        import tensorflow as tf

        tf.config.list_physical_devices()
    tf.get_logger().setLevel(logging.ERROR)
    absl.logging.set_verbosity(absl.logging.ERROR)


@contextlib.contextmanager
def _held_back_stderr() -> Iterator[None]:
    """Hides what the block writes to file descriptor 2, unless it fails."""
    sys.stderr.flush()
    original = os.dup(2)
    with tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), 2)
        try:
            yield
        except Exception:
            held.seek(0)
            os.write(original, held.read())
            raise
        finally:
            os.dup2(original, 2)
            os.close(original)
