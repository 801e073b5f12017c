import textwrap
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awe_keras.text import markup, sentences

WORDS = {"well", "known", "violin", "lin", "vio", "built", "in"}
WRAPPED = (
    "The harbour master told the inquiry last week that nobody has ever seen "
    "Captain Reed steering the ship. Late on Friday the young striker from "
    "West Ham scored two goals. Dr. Lee of New York paid 42. The Army left."
)


def wording(sentence):
    return markup.reading(sentence.visible)


def cut(text):
    return "|".join(map(wording, sentences.split(text, WORDS)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A dog runs.  a cat naps! Why?", "A dog runs.|a cat naps!|Why?"),
        ("Dr. J. Lee, e.g. in Fig. 2. Go", "Dr. J. Lee, e.g. in Fig. 2.|Go"),
        ('"Why?" she asked. "No." Go.', '"Why?" she asked.|"No."|Go.'),
        ('He said "Stop. Go." Then left.', 'He said "Stop.|Go."|Then left.'),
        (
            "Open Mon. to Fri. at 9 a.m. now.",
            "Open Mon. to Fri. at 9 a.m. now.",
        ),
        (
            "It closes at 6 p.m. He is in the U.S. He takes vitamin C. She is.",
            "It closes at 6 p.m.|He is in the U.S.|He takes vitamin C.|She is.",
        ),
        (
            "Gov. Alder met Lt. Birch. Rep. Cedar met Capt. Elm, Sgt. Fir.",
            "Gov. Alder met Lt. Birch.|Rep. Cedar met Capt. Elm, Sgt. Fir.",
        ),
        (
            "She plays a violin.Two boys fly.",
            "She plays a violin.|Two boys fly.",
        ),
        ("It is 5 g. It is 3 m. Go", "It is 5 g.|It is 3 m.|Go"),
        ("犬が走る。猫が寝る。", "犬が走る。|猫が寝る。"),
        (" \n🐕 ...", ""),
        # Lists and lines.
        ("1. First\r\n2. Second\n\n---\n* third", "First|Second|third"),
        ("1. She plays. 2. Boys swim. 3. Go.", "She plays.|Boys swim.|Go."),
        ("Steps: 1. Wash. 2. Dry.", "Steps:|Wash.|Dry."),
        ("Rating: 1. It was bad.", "Rating: 1.|It was bad."),
        ("a dog runs\na cat naps", "a dog runs|a cat naps"),
        ("Name: Sam Lee\nAge: 40 years.", "Name: Sam Lee|Age: 40 years."),
        ("The total came to\n42.", "The total came to 42."),
        ("The total came to\n42. We left.", "The total came to 42.|We left."),
        # Hyphens at a line's end.
        ("She played the vio\xad\nlin.", "She played the violin."),
        ("She played the vio-\r\nlin.", "She played the violin."),
        ("It is well-\nknown.", "It is well-known."),
        # Marks that are not read.
        (
            "One.[1] Two.[2][3] Three.[citation needed] Four.² Five.",
            "One.|Two.|Three.|Four.|Five.",
        ),
        (
            "**It opens.** No pool. *Old.* _New._ Ok",
            "It opens.|No pool.|Old.|New.|Ok",
        ),
        ("Use a_b and 2*3 or 2 * 3.", "Use a_b and 2*3 or 2 * 3."),
        (
            "At nine [on weekdays](https://a.org/b_(c)).",
            "At nine on weekdays (https://a.org/b_(c)).",
        ),
        ("✅ Built in 1932【4:0†source】 (Passage 2).", "Built in 1932."),
        (
            "See https://a.org/x.html. Mail a@b.org.",
            "See https://a.org/x.html.|Mail a@b.org.",
        ),
        ("It is “built‑in”, 3–5 days.", 'It is "built-in", 3-5 days.'),
        ("Call `a. B(x[1])` or *go*. Ok", "Call a. B(x[1]) or go.|Ok"),
    ],
)
def test_text_is_cut_as_people_write_it(text, expected):
    assert cut(text) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_wrapping_changes_nothing(line_end):
    for width in range(10, 200):
        lines = textwrap.wrap(WRAPPED, width)
        assert cut(line_end.join(lines)) == cut(WRAPPED), width


def test_each_sentence_knows_what_it_stands_under():
    text = "# A\nOne.\n## B\nWe sell:\n- tea\n\nTwo.\n# C\nx|y\n-|-\n1|2"
    found = sentences.split(text)
    parents = {
        wording(each): wording(found[each.parent])
        for each in found
        if each.parent is not None
    }
    assert parents == {
        "One.": "A",
        "B": "A",
        "We sell:": "B",
        "tea": "We sell:",
        "Two.": "B",
        "x|y": "C",
        "1|2": "x|y",
    }


def test_a_sentence_keeps_both_marks_of_a_pair_or_neither():
    text = "**It opens.** Yes.\n\n**Fee:** none\n\nSee [this](http://a.org)"
    found = [text[each.start : each.end] for each in sentences.split(text)]
    assert found == [
        "It opens.",
        "Yes.",
        "**Fee:** none",
        "See [this](http://a.org)",
    ]


PIECES = [
    *"*_`[]()|#>-.:?\"' \n\r\t\0\xad🐕İ",
    "a",
    "Bc",
    "1",
    "2. ",
    "\n\n",
    "--",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_offsets_point_into_the_text_in_order(text):
    visible = markup.hide(text)
    assert len(visible) == len(text)
    done = 0
    for each in sentences.split(text):
        assert each.visible == visible[each.start : each.end]
        assert each.end > done and wording(each)
        done = each.end


@pytest.mark.slow
@pytest.mark.parametrize("piece", [*PIECES, "'a' b. ", "[a](", "a-\n", "a\n"])
def test_no_text_takes_quadratic_time(piece):
    def seconds(count):
        start = time.process_time()
        sentences.split(f"a {piece * count}.")
        return time.process_time() - start

    assert seconds(40_000) < 40 * seconds(4_000) + 0.5
