import random

import pytest

from tests.applications.check.documents import HOTEL, PLAIN

ANSWERS = [
    "Hi Sam! Parking costs $18.50 a day [1]. It is free, "
    "e.g. on Sundays. [2] Bye.",
    "Yes. Dr. Lee says:\n\n- Dogs cost **$40**.\n- Cats are free.\n\n"
    "1. Call us.\n2. Pay.",
    "<think>Is it free? No. See [3].</think>The pool is heated. See "
    "[this. Page](https://a.org/x.y). Run `a. B()` now.",
    "| Room | Price |\n|---|---|\n| Classic | $90 |\n"
    "| Deluxe | $99 |\n\nThat is all.",
    "## Pool\nIt is heated.\n```\nx = 1. Y\nz = 2\n```\n"
    "It opens at 9 a.m. on Monday.",
    "Opening hours\n\nThe pool is heated. It costs ~~$5. Really~~ $6. Enjoy!",
]


def cut_at_random(text, seed):
    draw, start = random.Random(seed), 0
    while start < len(text):
        end = start + (draw.randint(1, 12) if seed else 1)
        yield text[start:end]
        start = end


@pytest.mark.parametrize("answer", ANSWERS)
@pytest.mark.parametrize("seed", range(4))
def test_the_verdicts_are_those_of_check_however_it_is_cut(
    checker, answer, seed
):
    sources, question = [HOTEL, PLAIN], "Is the pool heated?"
    expected = checker.check(sources, answer, question=question)
    found = list(checker.stream(sources, cut_at_random(answer, seed), question))
    assert [(v.start, v.claim, v.reason, v.passages) for v in found] == [
        (v.start, v.claim, v.reason, v.passages) for v in expected
    ]
    assert [v.score for v in found] == pytest.approx(
        [v.score for v in expected], abs=1e-4
    )


def test_a_verdict_comes_once_the_next_sentence_has_begun(checker):
    chunks = iter(
        "Parking costs $99 a day. The pool is heated. Bye now.".split(" ")
    )
    first = next(checker.stream(HOTEL, (f"{each} " for each in chunks)))
    assert not first and first.claim == "Parking costs $99 a day."
    assert next(chunks) in ("pool", "is")


def test_message_chunks_are_read(checker):
    from langchain_core.messages import AIMessageChunk

    chunks = [*map(AIMessageChunk, ["The pool ", "", "is heated."]), None]
    assert [v.claim for v in checker.stream(HOTEL, chunks)] == [
        "The pool is heated."
    ]


def test_an_answer_without_a_sentence_is_refused(checker):
    with pytest.raises(ValueError, match="no sentence"):
        list(checker.stream(HOTEL, ["", " "]))
