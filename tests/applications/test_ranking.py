import pytest

from awe_keras.applications import ranking
from awe_keras.data.labels import TWO_WAY, Prediction
from awe_keras.text.token_rules import ANSWERS_MARK


def echo(premises, hypotheses):
    return list(zip(premises, hypotheses, strict=True))


def test_only_the_answers_relation_marks_the_hypothesis():
    asked = [
        ranking.asking(relation, echo, [ANSWERS_MARK])(["Here."], ["Where?"])
        for relation in ("entailment", "answers")
    ]
    assert asked == [[("Here.", "Where?")], [("Here.", "⍰ Where?")]]


@pytest.mark.parametrize(
    ("relation", "message"),
    [("answers", "has not learned"), ("answer", "among entailment, answers")],
)
def test_a_relation_that_the_model_lacks_is_refused(relation, message):
    with pytest.raises(ValueError, match=message):
        ranking.asking(relation, echo, ["dog"])


def overlap(premises, hypotheses):
    """Entailment is the share of the hypothesis's words in the premise."""
    shares = [
        sum(word in premise.split() for word in words) / len(words)
        for premise, words in zip(
            premises, map(str.split, hypotheses), strict=True
        )
    ]
    return [Prediction.of(TWO_WAY, [each, 1 - each], False) for each in shares]


def test_rank_takes_either_side_and_keeps_the_order_of_ties():
    answers = ranking.rank("a b", iter(["c", "a", "b"]), overlap, "entailment")
    assert [each.index for each in answers] == [1, 2, 0]
    passages = ranking.rank(["a", "a b"], "a b", overlap, "entailment")
    assert [each.score for each in passages] == [1, 0.5]
    assert ranking.rank("a", [], overlap, "entailment") == []


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "message"),
    [
        ("a", "b", "entailment", "one string and one list"),
        (["a"], ["b"], "entailment", "one string and one list"),
        ("a", None, "entailment", "Received: None"),
        ("a", ["b"], None, "entailment_label"),
    ],
)
def test_rank_refuses_with_the_cause(premise, hypothesis, label, message):
    with pytest.raises(ValueError, match=message):
        ranking.rank(premise, hypothesis, overlap, label)
