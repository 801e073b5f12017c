import collections
import random

import pytest

from awe_keras.data.pairs import UNLABELLED, Pairs, Splits
from awe_keras.training.distillation import teaching
from awe_keras.training.distillation.made_pairs import (
    english,
    kinds,
    replacements,
    rules,
)
from awe_keras.training.distillation.made_pairs.edits import Editor
from awe_keras.training.distillation.made_pairs.lexicon import Lexicon, Verb

NOUNS = ["dog", "cat", "horse", "farmer", "owl", "bird"]
TEXTS = [
    frame.format(first, second)
    for first, second in zip(NOUNS, NOUNS[1:] + NOUNS[:1], strict=True)
    for frame in (
        "The {} is chasing the {} in the park.",
        "A big {} chased a {}.",
        "The {} can chase the {}.",
        "Two boys are near the {} and the {}.",
    )
]
TRAIN = Pairs(TEXTS, TEXTS[::-1], ["entailment"] * len(TEXTS))
SOURCES = teaching.sentences_by_source(Splits(TRAIN, TRAIN))
LEXICON = Lexicon(SOURCES[0])


def _outcomes(edit, text):
    results = (
        getattr(Editor(LEXICON, random.Random(seed)), edit)(
            english.words_of(text)
        )
        for seed in range(60)
    )
    return {words and english.text_of(words) for words in results}


def test_word_classes_come_from_the_text():
    assert LEXICON.nouns == {*NOUNS, "park"}
    assert LEXICON.adjectives == {"big"}
    forms = ["chase", "chases", "chased", "chased", "chasing"]
    assert LEXICON.transitive_verbs == [Verb(*forms)]


@pytest.mark.parametrize(
    ("edit", "text", "expected"),
    [
        (
            "negated",
            "The dog chased a cat.",
            {
                "The dog did not chase a cat.",
                "The dog didn't chase a cat.",
                "The dog never chased a cat.",
                "The dog chased no cat.",
            },
        ),
        ("negated", "The dog isn't here.", {None}),
        ("negated", "The dog that is big ran.", {None}),
        (
            "shortened",
            "A big owl sits in the park.",
            {"An owl sits in the park.", "A big owl sits."},
        ),
        ("shortened", "No big owl sits in the park.", {None}),
        ("shortened", "Every big owl sits in the park.", {None}),
        ("reordered", "A dog sits in the park.", {"In the park, a dog sits."}),
        (
            "with_nouns_swapped",
            "An owl chased a cat.",
            {"A cat chased an owl."},
        ),
        ("with_nouns_swapped", "An owl is sitting with a cat.", {None}),
        ("with_digits", "Two boys ran.", {"2 boys ran."}),
        ("with_two_numbers", "At least two boys ran.", {None}),
    ],
)
def test_an_edit_gives_these_sentences(edit, text, expected):
    assert _outcomes(edit, text) == expected


def test_rules_are_seeded_and_never_deny_a_sentence_itself():
    made = rules.make(SOURCES, 1500, seed=1)
    assert made == rules.make(SOURCES, 1500, seed=1)
    assert made != rules.make(SOURCES, 1500, seed=2)
    assert len(set(made.labels)) == 4
    rows = zip(made.premises, made.hypotheses, made.labels, strict=True)
    assert {
        label for p, h, label in rows if p.rstrip(".") == h.rstrip(".")
    } == {"entailment"}


def test_the_teachers_pairs_are_distinct_and_grow_by_appending():
    few, more = (replacements.make(SOURCES, TRAIN, n, 0) for n in (10, 30))
    assert more.take(range(10)) == few
    assert len(set(zip(more.premises, more.hypotheses, strict=True))) == 30
    assert set(more.labels) == {UNLABELLED}


def test_only_training_text_is_used():
    dev = Pairs(["A zebra is here."], ["A zebra is there."], ["neutral"])
    assert teaching.sentences_by_source(Splits(TRAIN, dev, dev)) == SOURCES


def test_text_that_is_not_english_is_refused():
    pairs = Pairs(["犬が走る"], ["猫が寝る"], ["neutral"])
    with pytest.raises(ValueError, match="no plain English"):
        teaching.sentences_by_source(Splits(pairs, pairs))


def test_word_groups_label_by_direction_and_across_levels():
    made = kinds.make([[["the", "dog", "sleeps"]]], 60_000, seed=0)
    found = collections.defaultdict(set)
    for *pair, label in zip(
        made.premises, made.hypotheses, made.labels, strict=True
    ):
        found[tuple(text.split()[1] for text in pair)].add(label)
    assert found["dog", "animal"] == found["poodle", "dog"] == {"entailment"}
    assert found["animal", "dog"] == {"neutral"}
    assert {
        label
        for (first, second), each in found.items()
        if {first, second} <= {"dog", "cat", "cow", "pig", "fox", "rat", "goat"}
        for label in each
    } == {"contradiction"}
