import pickle

import pytest

from awe_keras import Checker, EntailmentClassifier, Prediction
from awe_keras.applications.check import judges
from tests.applications.check.documents import HOTEL

TRUE, FALSE = "Parking costs $18 a day.", "Parking costs $99 a day."


def saying(answer, calls=None):
    def judge(evidence, claims):
        if calls is not None:
            calls.append(claims)
        return [answer] * len(claims)

    return judge


def check(judge, answer, **options):
    return Checker.load(second_opinion=judge).check(HOTEL, answer, **options)


@pytest.mark.parametrize(
    "answer",
    [
        False,
        0.0,
        "contradiction",
        "not_entailment",
        "Unsupported",
        Prediction("neutral", {"entailment": 0.001, "neutral": 0.999}),
    ],
)
def test_a_judge_that_is_sure_blocks_a_claim_alone(checker, answer):
    assert checker.check(HOTEL, TRUE)
    (verdict,) = check(saying(answer), TRUE)
    assert not verdict and verdict.passed_on and verdict.unsupported
    assert verdict.reason == "second_opinion"


def test_the_score_joins_both_answers():
    scores = [check(saying(p), TRUE).score for p in (0.2, 0.5, 0.9)]
    assert scores == sorted(set(scores))
    assert check(saying(0.5), FALSE).score < scores[1]


def test_a_users_two_way_model_blocks_a_claim(monkeypatch):
    scitail = EntailmentClassifier.load("scitail")
    assert scitail.check(HOTEL, TRUE)[0].passed_on
    no = Prediction.of(scitail.class_names, [0.001, 0.999], False)
    monkeypatch.setattr(scitail, "predict", saying(no))
    assert not scitail.check(HOTEL, TRUE)


def test_talk_and_exact_faults_are_not_passed_on():
    calls = []
    report = check(saying(True, calls), f"Hi! See https://a.org/x. {TRUE}")
    assert calls == [[TRUE]]
    assert [each.reason for each in report] == ["talk", "link", "supported"]


def test_a_function_may_see_the_question_and_the_sources():
    seen = {}

    def judge(evidence, claims, question, sources):
        seen.update(locals())
        return [True]

    check(judge, "$18 a day.", question="What does parking cost?")
    assert (seen["question"], seen["sources"]) == (
        "What does parking cost?",
        {0: HOTEL},
    )
    assert seen["claims"] == ["What does parking cost? $18 a day."]
    assert TRUE in seen["evidence"][0] and "1,200 spaces" in seen["evidence"][0]


def test_the_default_model_is_asked_only_where_it_could_matter(checker):
    calls = []
    asking = Checker(judge=judges.Judge(saying(0.5, calls), is_default=True))
    score = checker.check(HOTEL, TRUE).score
    assert not asking.check(HOTEL, TRUE, threshold=0.01)[0].passed_on
    assert asking.check(HOTEL, TRUE, threshold=score)[0].passed_on
    assert calls == [[TRUE]]


@pytest.mark.parametrize("answer", [True, False])
def test_stopping_early_asks_less_and_gives_the_same_verdict(answer):
    calls, text = [], f"{TRUE} The pool is heated. There are 1,200 spaces."
    report = check(saying(answer, calls), text, stop_early=True)
    assert report.supported == check(saying(answer), text).supported == answer
    assert len(calls) == (3 if answer else 1)


@pytest.mark.parametrize(
    ("judge", "message"),
    [
        (saying(None), "labels, booleans"),
        (saying(float("nan")), "labels, booleans"),
        (saying(7), "labels, booleans"),
        (saying("perhaps"), "gave the label 'perhaps'"),
        (lambda evidence, claims: [], "0 answers for 1 pairs"),
        (lambda evidence, claims: True, "give a list"),
        (7, "`second_opinion` to be True"),
    ],
)
def test_a_judge_that_fails_passes_nothing(judge, message):
    with pytest.raises(ValueError, match=message):
        check(judge, TRUE)


def test_a_judges_own_error_reaches_the_caller():
    def judge(evidence, claims):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        check(judge, TRUE)


def test_a_checker_is_pickled_with_its_judge():
    checker = Checker.load(second_opinion=EntailmentClassifier.load("scitail"))
    copy = pickle.loads(pickle.dumps(checker))
    assert copy.check(HOTEL, TRUE) == checker.check(HOTEL, TRUE)
