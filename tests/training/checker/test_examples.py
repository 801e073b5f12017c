import pytest

from awe_keras.applications.check import network
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.training.checker import examples
from awe_keras.training.checker.examples import UNKNOWN

SOURCE = "The pool is heated. Parking is free."
ANSWER = "The pool is heated. Parking is dear."


@pytest.fixture(scope="module")
def vocabulary():
    return network.base_vocabulary()


def targets(parts):
    return [
        [parts.examples[n].targets[0] for n in row] for row in parts.of_rows
    ]


def test_a_span_marks_its_sentence_and_its_words(vocabulary):
    start = ANSWER.index("dear")
    rows = [
        AnswerRow(SOURCE, SOURCE, True),
        AnswerRow(SOURCE, ANSWER, False, None, [(start, start + 4)]),
    ]
    parts = examples.parts_of(rows, vocabulary)
    assert targets(parts) == [[0, 0], [0, 1]]
    assert len(parts.examples) == 3  # The two rows share a sentence.
    assert parts.examples[-1].word_targets.tolist() == [0, 0, 1, 0]


def test_without_spans_only_a_lone_sentence_takes_the_blame(vocabulary):
    rows = [
        AnswerRow(SOURCE, claim, False) for claim in (ANSWER, "It is dear.")
    ]
    parts = examples.parts_of(rows, vocabulary)
    assert targets(parts) == [[UNKNOWN, UNKNOWN], [1]]
    assert set(parts.examples[-1].word_targets) == {UNKNOWN}
