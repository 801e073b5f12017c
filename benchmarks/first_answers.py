"""The wait from starting Python to one answer, and the memory that it takes."""

import compileall
import json
import pathlib
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from benchmarks import contenders, peer, workers

CHECKOUT = pathlib.Path(__file__).parents[1]

# Each program imports only what it needs, and reads only local files.
_PROGRAMS: dict[type, str] = {
    contenders.Classifier: """
from awe_keras import EntailmentClassifier
EntailmentClassifier.load(sys.argv[1]).predict(*pair)
""",
    contenders.SavedModel: """
import tensorflow as tf, tensorflow_text
model = tf.saved_model.load(sys.argv[1])
premise, hypothesis = (tf.constant([text]) for text in pair)
model.signatures["serving_default"](premise=premise, hypothesis=hypothesis)
""",
    peer.OnnxPeer: """
import numpy, onnxruntime, tokenizers
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[2])
if hasattr(tokenizer, "compile"):  # From version 1 of tokenizers.
    tokenizer = tokenizer.compile()
ids = numpy.array([tokenizer.encode_batch([pair])[0].ids])
session = onnxruntime.InferenceSession(sys.argv[1])
session.run(None, {"ids": ids, "mask": numpy.ones_like(ids)})
""",
}
_BEFORE = """
import sys, time
pair = "A dog runs in the park.", "An animal runs."
began, spent = None, 0
"""
_AFTER = """
costs = began, time.perf_counter(), time.process_time() - spent
import json
print(json.dumps([*costs, open("/proc/self/status").read()]))
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float


def measure(entries: dict[str, tuple], rounds: int) -> dict[str, dict]:
    """Takes each contender's class and path. TensorFlow gets one round."""
    compile_package(CHECKOUT)
    runs: dict[str, list[Cost]] = {name: [] for name in entries}
    for turn in range(rounds):
        for name, (kind, path, *_) in entries.items():
            paths = [path]
            if kind is peer.OnnxPeer:
                paths.append(peer.file_of("tokenizer.json"))
            if not turn or kind is not contenders.SavedModel:
                runs[name].append(run(_PROGRAMS[kind], paths))
    return {
        name: {
            "first_answer_seconds": statistics.median(c.seconds for c in costs),
            "peak_mb": statistics.median(c.peak_mb for c in costs),
        }
        for name, costs in runs.items()
    }


def compile_package(checkout: pathlib.Path) -> None:
    """Writes its bytecode, as pip does when it installs a package."""
    compileall.compile_dir(checkout / "awe_keras", quiet=1)


def run(
    program: str,
    paths: list,
    checkout: pathlib.Path | None = None,
    given: str = "",
) -> Cost:
    """Times a program from its start, or from when it sets `began` and `spent`.

    Args:
        checkout: Where it runs, and so whose `awe_keras` it imports.
        given: Its standard input.
    """
    command = [sys.executable, "-c", _BEFORE + program + _AFTER, *paths]
    started = time.perf_counter()  # On Linux, all processes share this clock.
    child = subprocess.run(
        command,
        input=given,
        stdout=subprocess.PIPE,
        text=True,
        cwd=checkout,
        check=False,
    )
    if child.returncode:
        raise OSError("A contender failed; its error is above.")
    began, ended, cpu_seconds, status = json.loads(child.stdout)
    seconds = ended - (began or started)
    return Cost(seconds, cpu_seconds, workers.peak_megabytes(status))
