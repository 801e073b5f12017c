"""Keeps each contender in a process of its own, so its memory is its own."""

import multiprocessing
import multiprocessing.connection
import os
import pathlib
import re
from collections.abc import Callable
from typing import Any


class Worker:
    """Builds an object in a new process, and calls its methods there.

    Args:
        threads_per_op: For TensorFlow. The default is the trainers': half.
    """

    def __init__(
        self,
        threads: int,
        build: Callable,
        *arguments: Any,
        threads_per_op: int | None = None,
    ) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        for name in ("TF_NUM_INTEROP", "OMP_NUM"):
            os.environ[f"{name}_THREADS"] = str(threads)
        per_op = threads_per_op or max(1, threads // 2)
        os.environ["TF_NUM_INTRAOP_THREADS"] = str(per_op)
        self._process = context.Process(
            target=_serve, args=(theirs, build, arguments), daemon=True
        )
        self._process.start()
        theirs.close()
        self._receive()

    def call(self, method: str, *arguments: Any) -> Any:
        self._pipe.send((method, arguments))
        return self._receive()

    def peak_megabytes(self) -> float:
        status = pathlib.Path(f"/proc/{self._process.pid}/status")
        return peak_megabytes(status.read_text())

    def close(self) -> None:
        self._pipe.send(None)
        self._process.join()

    def _receive(self) -> Any:
        try:
            return self._pipe.recv()
        except EOFError as error:
            raise OSError("A contender failed; its error is above.") from error


def peak_megabytes(status: str) -> float:
    """Reads it from the text of Linux's /proc/PID/status."""
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6


def _serve(
    pipe: multiprocessing.connection.Connection,
    build: Callable,
    arguments: tuple,
) -> None:
    served = build(*arguments)
    pipe.send(None)
    while request := pipe.recv():
        method, arguments = request
        pipe.send(getattr(served, method)(*arguments))
