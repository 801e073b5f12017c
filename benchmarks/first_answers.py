"""The wait from starting Python to one answer, and the memory that it takes."""

import statistics
import subprocess
import sys
import time

from benchmarks import contenders, peer, workers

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
ids = numpy.array([tokenizer.encode(*pair).ids])
session = onnxruntime.InferenceSession(sys.argv[1])
session.run(None, {"ids": ids, "mask": numpy.ones_like(ids)})
""",
}
_BEFORE = 'import sys; pair = "A dog runs in the park.", "An animal runs."'
_AFTER = 'print(repr(open("/proc/self/status").read()), flush=True)'


def measure(entries: dict[str, tuple], rounds: int) -> dict[str, dict]:
    """Takes each contender's class and path. TensorFlow gets one round."""
    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in entries}
    for turn in range(rounds):
        for name, (kind, path, *_) in entries.items():
            paths = [path]
            if kind is peer.OnnxPeer:
                paths.append(peer.file_of("tokenizer.json"))
            if not turn or kind is not contenders.SavedModel:
                runs[name].append(_run(_PROGRAMS[kind], paths))
    return {
        name: {
            "first_answer_seconds": statistics.median(s for s, _ in found),
            "peak_mb": statistics.median(peak for _, peak in found),
        }
        for name, found in runs.items()
    }


def _run(program: str, paths: list) -> tuple[float, float]:
    command = [sys.executable, "-c", _BEFORE + program + _AFTER, *paths]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        status = child.stdout.readline()
        seconds = time.perf_counter() - began
    if child.returncode:
        raise OSError("A contender failed; its error is above.")
    return seconds, workers.peak_megabytes(status.replace(r"\t", " "))
