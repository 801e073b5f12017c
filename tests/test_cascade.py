import numpy as np
import pytest

from awe_keras import Cascade, EntailmentClassifier, Prediction
from awe_keras.data import labels
from tests.applications.check.documents import PLAIN

# The premise is the fast model's P(entailment); the hypothesis is the truth.
DEV = [
    ("0.9", "entailment", "entailment"),
    ("0.8", "neutral", "neutral"),
    ("0.7", "entailment", "entailment"),
    ("0.6", "contradiction", "contradiction"),
]


class Fast:
    def __init__(self, class_names=labels.THREE_WAY):
        self.class_names = class_names

    def predict(self, premises, _):
        rest = np.array([0.75, 0.25] if len(self.class_names) == 3 else [1])
        return [
            Prediction.of(self.class_names, [p, *rest * (1 - p)], False)
            for p in map(float, premises)
        ]


def oracle(_, hypotheses):
    return hypotheses


def test_only_unsure_pairs_are_passed_on():
    calls = []

    def fallback(*sides):
        calls.append(sides)
        return sides[1]

    cascade = Cascade(Fast(), fallback, threshold=0.75)
    answers = cascade.predict(["0.9", "0.6"], ["neutral", "CONTRADICTS"])
    assert [(each.label, each.passed_on) for each in answers] == [
        ("entailment", False),
        ("contradiction", True),
    ]
    assert not cascade.predict("0.75", "neutral").passed_on
    assert cascade.predict([], []) == []
    assert calls == [(["0.6"], ["CONTRADICTS"])]


def test_tuning_finds_the_lowest_threshold(tmp_path):
    cascade = Cascade(Fast(), oracle)
    trade_off = cascade.tune(DEV, accuracy=0.75)
    assert cascade.threshold == 0.7
    assert trade_off.shares.tolist() == [0, 0.25, 0.5, 0.75, 1]
    assert trade_off.accuracies.tolist() == [0.5, 0.75, 0.75, 1, 1]
    assert trade_off.at(0.85) == (0.75, 1)
    answers = cascade.predict(*list(zip(*DEV, strict=True))[:2])
    assert [each.passed_on for each in answers] == [False] * 3 + [True]
    trade_off.plot(tmp_path / "plot.png", cascade.threshold)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_an_accuracy_that_needs_no_help_passes_nothing_on():
    cascade = Cascade(Fast(), oracle)
    cascade.tune(DEV, accuracy=0.5)
    assert not cascade.predict("0.45", "neutral").passed_on


def test_an_accuracy_out_of_reach_is_refused():
    cascade = Cascade(Fast(), lambda premises, _: ["neutral"] * len(premises))
    with pytest.raises(ValueError, match=r"highest is 0\.5"):
        cascade.tune(DEV, accuracy=0.9)


def test_answers_come_in_the_fast_models_classes():
    answer = Cascade(Fast(), oracle).predict("0.6", "not_entailment")
    assert list(answer.probabilities.values()) == pytest.approx([0, 0.75, 0.25])
    slow = Prediction.of(labels.THREE_WAY, [0.4, 0.3, 0.3], False)
    cascade = Cascade(Fast(labels.TWO_WAY), lambda *_: [slow])
    assert cascade.predict("0.6", "").label == "not_entailment"


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([], "0 answers for 1"),
        ([2], "label names"),
        (["spam"], "'spam'"),
        (None, "give a list"),
        ("neutral", "give a list"),
    ],
)
def test_a_fallbacks_bad_answer_is_named(answers, message):
    with pytest.raises(ValueError, match=message):
        Cascade(Fast(), lambda *_: answers).predict("0.6", "")


def test_splitting_a_class_never_reverses_the_fallback():
    slow = Prediction(
        "not_entailment", {"entails": 0.45, "not_entailment": 0.55}
    )
    cascade = Cascade(Fast(), lambda premises, _: [slow] * len(premises))
    assert cascade.predict("0.6", "").label == "neutral"
    assert cascade.trade_off(DEV).at(np.inf) == (1, 0.25)


def test_a_name_is_no_classifier():
    with pytest.raises(ValueError, match=r"EntailmentClassifier\.load"):
        Cascade("general", oracle)


def test_a_plot_without_a_suffix_is_a_png(tmp_path):
    Cascade(Fast(), oracle).trade_off(DEV).plot(tmp_path / "plot")
    (path,) = tmp_path.iterdir()
    assert (path.name, path.read_bytes()[:4]) == ("plot", b"\x89PNG")


def test_a_path_is_a_teachers_folder(tmp_path):
    with pytest.raises(OSError, match=r"teacher .*typo: there is no such"):
        Cascade(Fast(), tmp_path / "typo").predict("0.6", "")


def test_labels_such_as_true_are_mapped():
    rows = [("0.9", "entailment", "true"), ("0.6", "neutral", "false")]
    assert Cascade(Fast(), oracle).trade_off(rows).at(np.inf) == (1, 1)


CLAIMS = ["Hi!", "The shop is closed [1].", "Two boys sleep.", "It costs $5."]


@pytest.mark.parametrize("doubtful", [1, 2])
@pytest.mark.parametrize("answer", ["entailment", "contradiction"])
def test_check_passes_on_only_claims_near_the_threshold(doubtful, answer):
    general = EntailmentClassifier.load("general")
    calls = []

    def fallback(premises, hypotheses):
        calls.append((premises, hypotheses))
        return [answer] * len(premises)

    threshold = 0.99 * general.check(PLAIN, CLAIMS)[doubtful].score
    alone = general.check(PLAIN, CLAIMS, threshold)
    report = Cascade(general, fallback).check(PLAIN, CLAIMS, threshold)
    # Within a factor of 4 of the threshold's odds.
    odds = threshold / (1 - threshold)
    low, high = odds / (odds + 4), odds / (odds + 1 / 4)
    near = [each for each in alone if low < each.score < high]
    assert 0 < len(near) < 3 and report.threshold == threshold
    ((premises, hypotheses),) = calls
    assert hypotheses == [each.claim.replace(" [1]", "") for each in near]
    for evidence, verdict in zip(premises, near, strict=True):
        assert all(each in evidence for each in verdict.statements)
    for before, after in zip(alone, report, strict=True):
        if before in near:
            assert after.passed_on
            assert (after.score > before.score) == (answer == "entailment")
            assert after.supported != bool(after.unsupported)
        else:
            assert after == before
