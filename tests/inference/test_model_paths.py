import shutil

import pytest

from awe_keras import EntailmentClassifier
from awe_keras.inference import model_paths
from tests import tiny


@pytest.mark.parametrize(
    ("file", "given", "message"),
    [
        ("out/1/saved_model.pb", "out", "is a SavedModel"),
        ("out/1/saved_model.pb", "out/1", "is a SavedModel"),
        ("out/saved_model.pb", "out/saved_model.pb", "is a SavedModel"),
        ("bert/model.safetensors", "bert", "is a transformer"),
        ("bert/model.onnx", "bert", "not an ONNX folder that awe_keras"),
        ("bert.onnx", "bert.onnx", "not a model file of awe_keras"),
        ("pairs.csv", "pairs.csv", "not a model file of awe_keras"),
        ("run/config.json", "run", "unfinished run"),
        ("photos/a.png", "photos", "expected a run folder"),
        ("a", "genral", r"No model at .*\(general, "),
    ],
)
def test_what_is_no_model_is_named(tmp_path, file, given, message):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("x")
    with pytest.raises((ValueError, OSError), match=message) as caught:
        EntailmentClassifier.load(tmp_path / given)
    assert str(tmp_path / given) in str(caught.value)


def test_a_renamed_model_file_is_told_its_suffix(tmp_path):
    path = shutil.copy(tiny.DEISTE_RUN / "model.keras", tmp_path / "model.bin")
    with pytest.raises(ValueError, match=r"model\.bin .* end in \.keras"):
        model_paths.locate(path)
