"""Engines, copies, threads and processes."""

import concurrent.futures
import copy
import multiprocessing
import pickle
import subprocess
import sys

import pytest

from awe_keras import EntailmentClassifier
from tests import tiny

PAIRS = ["A dog runs.", "A cat sleeps."] * 50, ["An animal runs."] * 100
ONNX_FOLDER = tiny.GOLDEN / "onnx_v1"
SOURCES = [
    "general",
    ONNX_FOLDER,
    pytest.param(tiny.DEISTE_RUN, marks=pytest.mark.slow),
]
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="it forks")


@pytest.fixture(scope="module", params=SOURCES, ids=["preset", "onnx", "keras"])
def classifier(request):
    return EntailmentClassifier.load(request.param)


def test_a_copy_answers_alike(classifier):
    unused = pickle.loads(pickle.dumps(classifier))
    assert copy.deepcopy(unused).predict(*PAIRS) == classifier.predict(*PAIRS)


@pytest.mark.slow
def test_a_copy_keeps_a_layer_that_a_script_defines():
    import keras

    from awe_keras import layers
    from tests.export.test_onnx import own_classifier

    class Doubled(keras.layers.Layer):
        __module__ = "__main__"

        def call(self, inputs):
            return 2 * inputs

    own = own_classifier(lambda x: Doubled()(layers.MaskedMaxPooling()(x)))
    assert copy.deepcopy(own).predict("a", "dog") == own.predict("a", "dog")


def test_threads_share_a_classifier(classifier):
    def answer(count):
        return classifier.predict(*(side[:count] for side in PAIRS))

    counts = [1, 100, 7, 70] * 2
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answer, counts)) == list(map(answer, counts))


def in_a_worker(method, classifier):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply_async(classifier.predict, PAIRS).get(timeout=600)


@pytest.mark.slow
def test_a_spawned_worker_answers(classifier):
    answers = in_a_worker("spawn", classifier), classifier.predict(*PAIRS)
    # A new process may choose other kernels, which round differently.
    for found, expected in zip(*answers, strict=True):
        assert found.label == expected.label
        assert found.truncated == expected.truncated
        assert found.probabilities == pytest.approx(
            expected.probabilities, abs=1e-6
        )


@needs_fork
def test_a_forked_worker_answers_on_onnx_runtime():
    classifier = EntailmentClassifier.load(ONNX_FOLDER)
    assert classifier.predict(*PAIRS) == in_a_worker("fork", classifier)


@needs_fork
@pytest.mark.slow
def test_a_forked_worker_is_told_that_tensorflow_needs_spawn():
    with pytest.raises(RuntimeError, match="spawn"):
        in_a_worker("fork", EntailmentClassifier.load(tiny.DEISTE_RUN))


def test_an_unknown_engine_is_refused():
    with pytest.raises(ValueError, match="onnx or tensorflow"):
        EntailmentClassifier.load("general", engine="torch")


@pytest.mark.parametrize("source", SOURCES[::2])
def test_a_prediction_writes_nothing(source, monkeypatch):
    monkeypatch.delenv("TF_CPP_MIN_LOG_LEVEL")
    program = (
        "from awe_keras import EntailmentClassifier as C\n"
        f"C.load({str(source)!r}).predict('A dog.', 'A cat.')"
    )
    result = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, cwd=tiny.ROOT
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
