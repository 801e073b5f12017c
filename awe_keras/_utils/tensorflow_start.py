"""Starts TensorFlow for a Python caller, if it can run in this process."""

import os
import sys

from awe_keras._utils import console, installs

# The process that first used TensorFlow. A fork of that process lacks
# TensorFlow's threads, and so would hang.
_tensorflow_process: int | None = None


def start_tensorflow(purpose: str) -> None:
    global _tensorflow_process
    installs.require_full(purpose)
    refuse_a_fork()
    _tensorflow_process = os.getpid()
    if "tensorflow" not in sys.modules:
        console.import_tensorflow()


def refuse_a_fork() -> None:
    if _tensorflow_process not in (None, os.getpid()):
        raise RuntimeError(
            "TensorFlow would hang in a forked process. Start the workers "
            'with `multiprocessing.get_context("spawn")`, or load the model '
            'with `engine="onnx"`.'
        )
