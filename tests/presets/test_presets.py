"""The shipped models and tables."""

import dataclasses
import json

import numpy as np
import pytest

from awe_keras import AsymmetricVectors, EntailmentClassifier, layers, presets
from awe_keras.cli import program
from awe_keras.data import labels
from awe_keras.models import preset_files
from awe_keras.models.bundle import Bundle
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
        assert not [name for name in stored if name.startswith("awe.")]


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


def test_the_shipped_files_leave_the_wheel_under_75_mb():
    files = presets.FOLDER.glob("*.*")
    assert sum(path.stat().st_size for path in files) < 74e6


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


def test_a_preset_file_keeps_the_model_and_knows_its_vectors(
    tmp_path, monkeypatch
):
    bundle, path = Bundle.load(tiny.STACKED_RUN), tmp_path / "preset.npz"
    with pytest.raises(ValueError, match="built-in vectors"):
        bundle.save_as_preset(path)

    def use_as_builtin(vectors):
        vectors.save(tmp_path / "builtin.npz")
        monkeypatch.setattr(presets, "WORD_VECTORS", tmp_path / "builtin.npz")

    own = bundle.word_vectors()
    shared = dataclasses.replace(
        own, words=own.words[:9], codes=own.codes[:9], scales=own.scales[:9]
    )
    use_as_builtin(shared)
    bundle.save_as_preset(path)
    model, vocabulary, _ = preset_files.read(path)
    assert vocabulary == own.words
    pairs = zip(bundle.model.get_weights(), model.get_weights(), strict=True)
    for expected, found in pairs:  # Learned weights are stored as float16.
        np.testing.assert_allclose(found, expected, rtol=2**-11, atol=1e-6)
    use_as_builtin(shared.scaled(2))
    with pytest.raises(ValueError, match="other built-in vectors"):
        preset_files.read(path)


def test_an_unknown_name_lists_the_presets():
    with pytest.raises(FileNotFoundError, match=r"preset \(general, .*scitail"):
        Bundle.load("genral")
