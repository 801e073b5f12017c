import json
import zipfile

import keras
import numpy as np
import pytest

from awe_keras import AsymmetricVectors
from awe_keras.data.sources import sample
from awe_keras.models.bundle import Bundle
from tests import tiny

MODEL = tiny.DEISTE_RUN / "model.keras"


def _edited(tmp_path, member, edit):
    path = tmp_path / "edited.keras"
    with zipfile.ZipFile(MODEL) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            contents = old.read(name)
            if name == member:
                value = json.loads(contents)
                edit(value)
                contents = json.dumps(value)
            new.writestr(name, contents)
    return path


@pytest.mark.parametrize(
    "run", [tiny.DEISTE_RUN, tiny.DECOMP_ATT_RUN, tiny.STACKED_RUN]
)
def test_a_file_of_format_version_1_gives_its_recorded_answers(run):
    bundle, pairs = Bundle.load(run), sample.sample_splits().test
    recorded = json.loads((run / "probabilities.json").read_text())
    ids = [
        bundle.tokenizer(texts[: len(recorded)])
        for texts in (pairs.premises, pairs.hypotheses)
    ]
    np.testing.assert_allclose(bundle.model(ids), recorded, atol=1e-5)
    plain = keras.saving.load_model(run / "model.keras")
    np.testing.assert_allclose(plain(ids), recorded, atol=1e-5)


def test_saving_keeps_everything(tmp_path):
    bundle = Bundle.load(MODEL)
    bundle.save(tmp_path / "copy.keras")
    copy = Bundle.load(tmp_path / "copy.keras")
    tiny.assert_same_weights(bundle.model, copy.model)
    assert copy.temperature == bundle.temperature != 1
    assert copy.tokenizer.vocabulary == bundle.tokenizer.vocabulary
    assert copy.architecture == bundle.architecture
    assert [path.name for path in tmp_path.iterdir()] == ["copy.keras"]


@pytest.mark.parametrize("run", [tiny.DEISTE_RUN, tiny.STACKED_RUN])
def test_a_model_gives_back_its_awe_tables(run):
    found = AsymmetricVectors.of(Bundle.load(run).awe_tables())
    expected = AsymmetricVectors.load(run)
    for pair in (("puppy", "dog"), ("dog", "puppy"), ("x", "y")):
        assert found.score(*pair) == pytest.approx(expected.score(*pair), 1e-5)


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped"])
def test_a_damaged_file_is_named(tmp_path, damage):
    contents = bytearray(MODEL.read_bytes())
    contents[len(contents) // 2] ^= 0xFF
    end = {"empty": 0, "cut": len(contents) // 2, "flipped": None}[damage]
    (tmp_path / "bad.keras").write_bytes(contents[:end])
    with pytest.raises(ValueError, match=r"bad\.keras is damaged"):
        Bundle.load(tmp_path / "bad.keras")


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    path = _edited(
        tmp_path, "awe_keras.json", lambda s: s.update(format_version=99)
    )
    with pytest.raises(ValueError, match=r"format version 99.*Upgrade"):
        Bundle.load(path)


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("keras.layers", "Lambda"),
        ("keras.layers", "TFSMLayer"),
        ("os", "Dense"),
    ],
)
def test_a_file_that_could_run_code_is_refused(tmp_path, module, name):
    def edit(config):
        config["config"]["layers"][-1].update(module=module, class_name=name)

    with pytest.raises(ValueError, match="could run code"):
        Bundle.load(_edited(tmp_path, "config.json", edit))
