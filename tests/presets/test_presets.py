"""The shipped models and tables."""

import json
import zlib

import numpy as np
import pytest

from awe_keras import AsymmetricVectors, EntailmentClassifier, layers, presets
from awe_keras._utils import array_files
from awe_keras.applications.check import network
from awe_keras.cli import program
from awe_keras.data import labels
from awe_keras.inference.onnx import onnx_presets
from awe_keras.models import preset_files
from awe_keras.models.bundle import Bundle
from awe_keras.text import WordVectors
from scripts import build_preset
from tests import tiny

EXAMPLES = [
    ("A dog runs in the park.", "An animal is outside.", "entailment"),
    ("A dog runs in the park.", "A dog runs to its owner.", "neutral"),
    ("A dog runs in the park.", "A dog sleeps at home.", "contradiction"),
    ("The shop is open today.", "The shop is not open today.", "contradiction"),
]
PREMISES, HYPOTHESES, GOLD = zip(*EXAMPLES, strict=True)


@pytest.fixture(scope="module")
def general():
    return EntailmentClassifier.load("general")


@pytest.fixture(scope="module")
def vectors():
    return AsymmetricVectors.load("general")


def test_general_answers_plain_examples(general):
    assert general.class_names == labels.THREE_WAY
    answers = general.predict(PREMISES, HYPOTHESES)
    assert tuple(each.label for each in answers) == GOLD


@pytest.mark.parametrize(
    ("premise", "hypothesis", "follows"),
    [
        ("The town has 1,000 people.", "The town has 1000 people.", True),
        ("It was -5 degrees.", "It was 5 degrees.", False),
        ("The farm has 83 cows.", "The farm has more than 70 cows.", True),
        ("The farm has 83 cows.", "The farm has more than 90 cows.", False),
        ("The new car is faster.", "The new car is slower.", False),
        ('He said "no" to Wi-Fi.', "He said “no” to Wi\u2011Fi.", True),
        ("The shop opens at nine.", "When does the shop open?", False),
        ("Is the shop open?", "The shop is open.", False),
    ],
)
def test_general_reads_numbers_and_marks(general, premise, hypothesis, follows):
    label = general.predict(premise, hypothesis).label
    assert (label == "entailment") == follows


def test_general_ranks_answers_and_the_first_one_says_it_cannot(general):
    question = "When was the bridge built?"
    passages = ["The bridge is painted red.", "The bridge was built in 1932."]
    assert general.rank(passages, question, relation="answers")[0].index == 1
    with pytest.raises(ValueError, match="has not learned"):
        EntailmentClassifier.load("general-1").rank(
            passages, question, "answers"
        )


def test_general_shares_its_tables():
    with np.load(presets.MODELS["general"]) as stored:
        assert not [name for name in stored if name.startswith("awe_")]


def test_scitail_is_two_way():
    answers = EntailmentClassifier.load("scitail").predict(
        ["Water freezes at 0 degrees Celsius and boils at 100 degrees."] * 2,
        ["Water freezes at 0 degrees Celsius.", "Whales are mammals."],
    )
    assert tuple(each.label for each in answers) == labels.TWO_WAY


@pytest.mark.slow
def test_a_saved_preset_stands_alone(general, tmp_path, monkeypatch):
    path = tmp_path / "general.keras"
    general.save(path)
    assert path.stat().st_size < 33e6
    monkeypatch.setattr(presets, "WORD_VECTORS", tmp_path / "gone")
    copy = EntailmentClassifier.load(path)
    for pair in zip(PREMISES, HYPOTHESES, strict=True):
        assert copy.predict(*pair).probabilities == pytest.approx(
            general.predict(*pair).probabilities, abs=1e-5
        )


def test_commands_need_no_model_flag(capsys):
    pair = [f"--premise={PREMISES[0]}", f"--hypothesis={HYPOTHESES[0]}"]
    assert program.main(["predict", *pair]) == 0
    assert json.loads(capsys.readouterr().out)["label"] == "entailment"
    assert program.main(["words", "dog", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["entails"][0]["word"] == "animal"


@pytest.mark.slow
def test_the_shipped_files_leave_the_wheel_under_70_mb():
    files = presets.FOLDER.glob("*.*")
    assert sum(len(zlib.compress(path.read_bytes())) for path in files) < 69e6


def test_the_classifier_and_the_checker_share_mapped_tables():
    weights = onnx_presets.read("general").weights
    frozen = network.frozen_tables()
    for name in "word_vectors.0", "awe_premise.0", "awe_hypothesis.0":
        assert frozen[name] is weights[name]
        assert not weights[name].flags.owndata


def test_changing_the_builtin_vectors_changes_only_that_copy():
    changed = WordVectors.builtin()
    assert len(changed.words) == len(changed.codes) == 80_000
    changed.codes[:9] = 0
    assert WordVectors.builtin().codes[:9].any()


@pytest.mark.parametrize(
    ("specific", "general", "sibling"),
    [
        ("dog", "animal", "cat"),
        ("man", "person", "woman"),
        ("violin", "instrument", "piano"),
        ("truck", "vehicle", "bicycle"),
    ],
)
def test_the_shipped_tables_know_direction(vectors, specific, general, sibling):
    others = vectors.score(general, specific), vectors.score(specific, sibling)
    assert vectors.score(specific, general) > 0.5 > max(others)


def test_a_layer_starts_from_the_shipped_tables():
    layer = layers.AsymmetricEmbedding.from_vectors(
        "general", ["", "animal", "Dog", "zzzq"]
    )
    u, v = layer(*[np.array([[1, 2, 3]])] * 2)
    scores = u[0].numpy() @ v[0].numpy().T
    assert scores[1, 0] > scores[0, 1] + 2
    assert not scores[2].any()


@pytest.fixture
def stacked(tmp_path, monkeypatch):
    """A model whose first nine words are the built-in ones."""
    bundle = Bundle.load(tiny.STACKED_RUN)
    own = bundle.word_vectors()
    codes = np.pad(own.codes[:9], [(1, 0), (0, 0)])
    table = {"words": own.words[:9], "codes": codes, "scales": own.scales[:9]}
    array_files.write(tmp_path / "builtin.npz", 1, table)
    monkeypatch.setattr(presets, "WORD_VECTORS", tmp_path / "builtin.npz")
    return bundle


@pytest.mark.parametrize("name", ["", "tiny-1"])
def test_a_preset_file_keeps_the_model(stacked, name, tmp_path, monkeypatch):
    stacked.awe_tables().save(tmp_path)
    tables, path = tmp_path / "awe_tables.npz", tmp_path / "preset.npz"
    monkeypatch.setitem(presets.AWE_TABLES, "tiny-1", tables)
    build_preset.write(stacked, path, name)
    model, vocabulary, settings = preset_files.read(path)
    assert settings.get("awe_tables", "") == name
    assert vocabulary == stacked.tokenizer.vocabulary
    assert WordVectors.builtin().words == vocabulary[:9]
    pairs = zip(stacked.model.get_weights(), model.get_weights(), strict=True)
    for expected, found in pairs:  # Learned weights are stored as float16.
        np.testing.assert_allclose(found, expected, rtol=2**-11, atol=1e-6)


def test_a_preset_needs_the_builtin_vectors(stacked, tmp_path):
    table = array_files.read(presets.WORD_VECTORS, 1)
    table["codes"] = -table["codes"]
    array_files.write(presets.WORD_VECTORS, 1, table)
    with pytest.raises(ValueError, match="built-in vectors"):
        build_preset.write(stacked, tmp_path / "preset.npz")


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(FileNotFoundError, match=r"preset \(general, .*scitail"):
        Bundle.load("genral")
