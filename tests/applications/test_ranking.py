import pytest

from awe_keras.applications import ranking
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
