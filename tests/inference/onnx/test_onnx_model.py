"""The ONNX folder: its golden file, and what a damaged one is told."""

import json
import shutil

import numpy as np
import onnxruntime
import pytest

from awe_keras import EntailmentClassifier
from tests import tiny

GOLDEN = tiny.GOLDEN / "onnx_v1"
FILES = ["awe_keras.json", "model.onnx", "vocabulary.txt", "weights.bin"]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(GOLDEN / "1", tmp_path / "1")


@pytest.mark.parametrize("path", ["", "1", "1/model.onnx"])
def test_version_1_keeps_its_answers(path):
    classifier = EntailmentClassifier.load(GOLDEN / path)
    for row in json.loads((GOLDEN / "answers.json").read_bytes()):
        found = classifier.explain(row["premise"], row["hypothesis"]).to_dict()
        assert found["probabilities"] == pytest.approx(
            row["probabilities"], abs=1e-5
        )
        np.testing.assert_allclose(
            found["alignments"]["awe"], row["alignments"]["awe"], atol=1e-5
        )


def test_stock_onnx_runtime_opens_it_as_the_docs_say(folder):
    words = (folder / "vocabulary.txt").read_text("utf-8").split("\n")
    premise, hypothesis = (
        np.array([[words.index(word) + 1 for word in text.split()]], "int32")
        for text in ("a dog runs", "a cat")
    )
    (found,) = onnxruntime.InferenceSession(folder / "model.onnx").run(
        ["probabilities"],
        {"premise_ids": premise, "hypothesis_ids": hypothesis},
    )
    expected = EntailmentClassifier.load(folder).predict("a dog runs", "a cat")
    assert found[0] == pytest.approx(list(expected.probabilities.values()))


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("fault", ["missing", "empty", "cut", "changed"])
def test_a_damaged_file_is_named(folder, name, fault):
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    if fault != "missing":
        kept = {"empty": b"", "cut": data[:-9], "changed": b"?" + data[1:]}
        (folder / name).write_bytes(kept[fault])
    with pytest.raises(ValueError, match=name):
        EntailmentClassifier.load(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "Upgrade awe_keras"),
        ({"tokenizer_version": 99}, "tokenizer `version`"),
        ({"class_names": ["entailment"]}, "its `class_names` are"),
        ({"class_names": "entailment"}, "damaged"),
        ({"entailment_label": "yes"}, "damaged"),
        ({"max_length": 0}, "damaged"),
        ({"weights": {"a": ["float32", [10**9], 0]}}, "damaged"),
        ({"weights": {"a": ["object", [1], 0]}}, "damaged"),
        ({"weights": {}}, "cannot run the model"),
    ],
)
def test_a_wrong_description_is_refused(folder, change, message, capfd):
    path = folder / "awe_keras.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(ValueError, match=message):
        EntailmentClassifier.load(folder)
    assert capfd.readouterr() == ("", "")


def test_what_needs_the_keras_model_says_so(folder):
    with pytest.raises(ValueError, match="is an ONNX folder"):
        EntailmentClassifier.load(folder, engine="tensorflow")
    with pytest.raises(ValueError, match="more than an ONNX folder holds"):
        EntailmentClassifier.load(folder).save(folder / "a.keras")
