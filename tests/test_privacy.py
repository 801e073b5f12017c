"""Answering writes no file and opens no connection."""

import os
import socket
import subprocess
import sys

import pytest

from scripts import offline
from tests import tiny

pytestmark = pytest.mark.skipif(
    not offline.IS_POSSIBLE, reason="Needs Linux, to forbid the network."
)

_PAIR = "A dog runs.", "An animal runs."
_ANSWER = f"""
from awe_keras import EntailmentClassifier
classifier = EntailmentClassifier.load(*sys.argv[1:])
classifier.predict{_PAIR}
classifier.explain{_PAIR}
"""


@pytest.fixture(autouse=True)
def _use_this_checkout(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tiny.ROOT))


def _traces(program, *arguments):
    command = [sys.executable, "-c", f"import sys\n{program}"]
    return offline.traces_of([*command, *map(str, arguments)])


def test_a_file_is_noticed_and_a_connection_is_stopped():
    with socket.create_server(("127.0.0.1", 0)) as server:
        traces = _traces(
            "import socket; open('note', 'w').close()\n"
            f"socket.socket().connect({server.getsockname()})"
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert traces == ["wrote note", "tried to use the network"]


@pytest.mark.parametrize("model", ["general", tiny.GOLDEN / "onnx_v1"])
def test_answering_leaves_no_trace(model):
    assert _traces(f"{_ANSWER}classifier.check{_PAIR}", model) == []


def test_a_command_leaves_no_trace():
    flags = [f"--premise={_PAIR[0]}", f"--hypothesis={_PAIR[1]}"]
    command = [sys.executable, "-m", "awe_keras", "predict", *flags]
    assert offline.traces_of(command) == []


@pytest.mark.parametrize("package", ["awe_keras", "benchmarks", "scripts"])
def test_any_later_import_of_onnx_runtime_leaves_no_trace(package):
    assert _traces(f"import {package}, onnxruntime") == []


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["tensorflow", "onnx"])
def test_a_keras_file_leaves_only_what_importing_keras_leaves(engine):
    traces = _traces(_ANSWER, tiny.DEISTE_RUN, engine)
    assert traces == _traces("import keras")


def test_a_users_own_choice_of_telemetry_stands():
    # ONNX Runtime is not imported here, so nothing is turned on.
    program = "import awe_keras, os; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    shown = subprocess.check_output(
        [sys.executable, "-c", program],
        env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"},
        text=True,
    )
    assert shown == "0\n"
