import numpy as np
import pytest

from awe_keras.applications import ranking
from awe_keras.data.labels import TWO_WAY
from awe_keras.text.token_rules import ANSWERS_MARK


class Overlap:
    """Entailment is the share of the hypothesis's words in the premise."""

    class_names = TWO_WAY

    def __init__(self, entailment_label="entailment", vocabulary=("dog",)):
        self.entailment_label, self.vocabulary = entailment_label, vocabulary
        self.asked = []

    def score(self, premises, hypotheses):
        pairs = list(zip(premises, hypotheses, strict=True))
        self.asked += pairs
        shares = np.array(
            [np.isin(b.split(), a.split()).mean() for a, b in pairs]
        )
        return np.stack([shares, 1 - shares], 1), np.zeros(len(pairs), bool)


def test_only_the_answers_relation_marks_the_hypothesis():
    engine = Overlap(vocabulary=[ANSWERS_MARK])
    for relation in ("entailment", "answers"):
        (ranked,) = ranking.rank("Here.", ["Where?"], engine, relation)
        assert ranked.text == "Where?"
    assert engine.asked == [("Here.", "Where?"), ("Here.", "⍰ Where?")]


@pytest.mark.parametrize(
    ("relation", "message"),
    [("answers", "has not learned"), ("answer", "among entailment, answers")],
)
def test_a_relation_that_the_model_lacks_is_refused(relation, message):
    with pytest.raises(ValueError, match=message):
        ranking.rank(["a"], "b", Overlap(), relation)


def test_rank_takes_either_side_and_keeps_the_order_of_ties():
    answers = ranking.rank("a b", iter(["c", "a", "b"]), Overlap())
    assert [each.index for each in answers] == [1, 2, 0]
    passages = ranking.rank(["a", "a b"], "a b", Overlap())
    assert [each.score for each in passages] == [1, 0.5]
    assert ranking.rank("a", [], Overlap()) == []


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
        ranking.rank(premise, hypothesis, Overlap(label))
