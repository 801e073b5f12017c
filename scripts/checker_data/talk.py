"""Sentences that are only talk, and sentences that only sound like it."""

import pathlib
import random
from collections.abc import Iterator, Sequence

from awe_keras.data.answer_rows import AnswerRow
from scripts.checker_data import written_answers
from scripts.checker_data.written_answers import Document

_FOLDER = pathlib.Path(__file__).with_name("talk")
_UNRELATED = 1500
# Such an answer may be a refusal or other talk, or have several sentences.
_NOT_ONE_PLAIN_CLAIM = (". ", "\n", "n't", "not", "?", "!")


def rows(
    documents: Sequence[Document], generator: random.Random
) -> Iterator[AnswerRow]:
    """Puts each beside a source that it has nothing to do with, or none."""
    lines = [
        line
        for path in sorted(_FOLDER.glob("*.txt"))
        for line in path.read_text("utf-8").splitlines()
        if line.startswith(("+ ", "- "))
    ]
    for line in lines * 2:
        source, question = _setting(documents, generator)
        claim, is_talk = line[2:], line[0] == "+"
        if claim[-1].isalnum() and len(claim) < 40 and generator.random() < 0.5:
            claim = f"## {claim}"
        yield AnswerRow(source, claim, is_talk, question, None, False, is_talk)
    # An answer that merely repeats its question is no better for that.
    for _ in range(_UNRELATED):
        source, _ = _setting(documents, generator)
        question, answer = generator.choice(generator.choice(documents).answers)
        claim = written_answers.true_side(answer)
        is_plain = not any(
            each in claim.lower() for each in _NOT_ONE_PLAIN_CLAIM
        )
        if claim != answer and is_plain:
            yield AnswerRow(source, claim, False, question, None, False)


def _setting(
    documents: Sequence[Document], generator: random.Random
) -> tuple[object, str | None]:
    document = generator.choice(documents)
    question = generator.choice(document.answers)[0]
    source = document.sources if generator.random() < 0.85 else []
    return source, question if generator.random() < 0.5 else None
