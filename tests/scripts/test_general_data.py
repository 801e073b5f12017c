"""The made pairs of the general preset have the labels that they should."""

import itertools
import operator
import random
import re
import types

from scripts.general_data import contested, frames, quantities, sources

WORD_SLOTS = """
clause question does do verb noun plural adjective kind kinds opposite name
place year date hour small number
"""
BOUNDS = {
    "": operator.eq,
    "more than": operator.gt,
    "over": operator.gt,
    "less than": operator.lt,
    "fewer than": operator.lt,
    "under": operator.lt,
    "above": operator.gt,
    "below": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
}


def test_every_frame_is_filled_whole():
    slots = {
        name: [
            [f"{name}{choice}{form}" for form in "wxyz"] for choice in "abcdef"
        ]
        for name in WORD_SLOTS.split()
    }
    made = list(itertools.islice(frames.rows(slots, random.Random(0)), 3000))
    assert len({label for *_, label in made}) == 4
    for premise, hypothesis, _ in made:
        assert not re.search(r"[][{}|/]|=>", premise + hypothesis)


def test_a_bound_gets_the_label_that_trying_every_count_gives(monkeypatch):
    monkeypatch.setattr(quantities, "_LOOSE_SHARE", 0)

    def counts(text):
        words, number = re.fullmatch(r"We sold (\D*)(\d+) cars", text).groups()
        holds = BOUNDS[words.strip()]
        return {n for n in range(4000) if holds(n / 2, int(number))}

    generator = random.Random(0)
    for _ in range(150):
        *texts, label = quantities.edited(*["We sold 12 cars"] * 2, generator)
        premise, hypothesis = map(counts, texts)
        assert (label == "entailment") == (premise <= hypothesis)
        assert (label == "contradiction") == premise.isdisjoint(hypothesis)


def test_a_premise_falls_on_one_side_however_it_is_spaced():
    assert sources.place_of("It isn't here.") == sources.place_of(
        "it is n't here"
    )


def test_a_small_pool_is_repeated_evenly():
    drawn = sources.drawn([1, 2, 3], 7, random.Random(0))
    assert sorted(map(drawn.count, (1, 2, 3))) == [2, 2, 3]


class Answering:
    """A model that reads its label and its confidence from a table."""

    def __init__(self, answers):
        self.answers, self.asked = answers, []

    def predict(self, premises, hypotheses):
        self.asked += hypotheses
        return [
            types.SimpleNamespace(label=label, probabilities={label: sureness})
            for label, sureness in map(self.answers.get, hypotheses)
        ]


def test_the_teacher_labels_what_the_student_doubts():
    doubts = dict.fromkeys("abc", ("neutral", 0.4))
    student = Answering(dict.fromkeys("defghi", ("neutral", 0.9)) | doubts)
    teacher = Answering(
        {"a": ("neutral", 0.9), "b": ("entailment", 0.9), "c": ("neutral", 0.5)}
    )
    pairs = (("p", hypothesis) for hypothesis in "deafgbhic")

    assert contested.labelled([pairs], 3, student, teacher) == [
        ("p", "a", "neutral"),
        ("p", "b", "entailment"),
        ("p", "b", "entailment"),
    ]
    assert teacher.asked == ["a", "b", "c"]
