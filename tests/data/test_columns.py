"""Which columns a file is read by, and when it is refused instead."""

import json
import logging

import pytest

from awe_keras.data.pair_files import FileOptions, iter_rows, read_pairs
from tests.data.test_pair_files import ROWS, table, triples

DOG = ("A dog runs in the park.", "An animal is moving.")
CAT = ("A cat sleeps on a sofa.", "A cat is running.")


def texts(path, **options):
    return [row[1:3] for row in iter_rows(path, FileOptions(**options))]


def json_lists(rows):
    return "\n".join(map(json.dumps, rows))


@pytest.mark.parametrize(
    "header",
    [
        ("Hypothesis (English)", "Premise (English)"),
        ("Sentence 2 [en]", "Sentence 1 [en]"),
        ("claim", "source"),
        ("question", "sentence"),
        ("#2 String", "#1 String"),
    ],
)
def test_names_overrule_the_order(write, header):
    assert texts(write(table([header, DOG[::-1], CAT[::-1]]))) == [DOG, CAT]


def test_two_languages_need_a_choice(write):
    header = ("Premise (English)", "Premise (German)", "hypothesis")
    path = write(table([header, (DOG[0], "Ein Hund.", DOG[1])]))
    with pytest.raises(ValueError, match=r"German.*`premise_column`"):
        texts(path)
    assert texts(path, premise_column="premise english") == [DOG]


@pytest.mark.parametrize(
    "header",
    [
        ("Topic", "Source text", "Generated summary"),
        ("No.", "Text of the source document", "Summary that the model wrote"),
        ("主题", "前提", "假设"),
        ("premise_id", "Left", "Right"),
        ("0", "1", "2"),
    ],
)
def test_an_unknown_header_is_never_read_by_position(write, header):
    path = write(table([header, ("Pets", *DOG), ("Pets", *CAT)]))
    with pytest.raises(ValueError, match="`premise_column`"):
        texts(path)
    assert texts(path, premise_column="2", hypothesis_column="3") == [DOG, CAT]


@pytest.mark.parametrize("render", [table, json_lists])
@pytest.mark.parametrize(
    "rows",
    [
        [("q1", *DOG), ("q2", *CAT)],
        [("pets", *DOG), ("pets", *CAT)],
        [("yes", *DOG), ("no", *CAT)],
        [("q1", DOG[0]), ("q2", CAT[0])],
        [("q1", DOG[0], "neutral"), ("q2", CAT[0], "entailment")],
        [("word1", "word2"), ("dog", "animal")],
        [("claim", "supported"), (DOG[1], "true"), (CAT[1], "false")],
        [("Summary text", "Source text"), DOG, CAT],
    ],
)
def test_ids_and_topics_are_not_taken_for_sentences(write, render, rows):
    with pytest.raises(ValueError, match="`premise_column`"):
        read_pairs(write(render(rows)), FileOptions(keep_unlabelled=True))


@pytest.mark.parametrize(
    "rows",
    [
        [("dog", "animal", "is a kind of"), ("cat", "pet", "is a kind of")],
        [("A dog runs", "The dog is fast", "maybe"), (*CAT, "no")],
        [(*DOG, "not enough info"), (*CAT, "refuted by the text")],
        [("text", "book", "yes"), ("dog", "word", "no")],
        [("p1", "h1", "yes"), ("p2", "h2", "no")],
    ],
)
def test_a_file_without_a_header_keeps_its_first_row(write, rows):
    assert triples(read_pairs(write(table(rows)))) == rows


def test_sentences_need_no_punctuation(write):
    rows = [("a dog runs", "an animal moves"), ("the cat naps", "it rests")]
    assert texts(write(table(rows))) == rows


def test_a_first_row_that_could_be_either_is_not_guessed(write):
    path = write(table([("left", "right"), ("dog", "animal")]))
    with pytest.raises(ValueError, match="Cannot tell whether the row 'left'"):
        texts(path, premise_column="1", hypothesis_column="2")
    named = texts(path, premise_column="left", hypothesis_column="right")
    assert named == [("dog", "animal")]


def test_columns_and_labels_are_told(write, caplog):
    caplog.set_level(logging.INFO)
    path = write(table([("Text", "Claim", "Gold"), *ROWS[:2], ROWS[1]]))
    read_pairs(path)
    assert caplog.messages == [
        f"Read {path}: premise from 'Text', hypothesis from 'Claim', label "
        "from 'Gold'. Labels: 2 'contradiction', 1 'entailment'."
    ]
