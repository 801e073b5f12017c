"""Reads the written answers, whose format README.md describes."""

import pathlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from awe_keras.data.answer_rows import AnswerRow

FOLDER = pathlib.Path(__file__).with_name("written")
SHORT_FOLDER = FOLDER.with_name("short_answers")
_SITE = re.compile(r"\{\{([^|]*?)\|([^|]*?)\|(\w+)\}\}")


class Document(NamedTuple):
    """Some sources, with questions and answers that still have their sites."""

    name: str
    form: str
    sources: dict[str, str]
    answers: list[tuple[str | None, str]]

    def rows(self) -> Iterator[AnswerRow]:
        for question, answer in self.answers:
            yield from rows_of(self.sources, question, answer)


def rows_of(
    source: str | dict[str, str], question: str | None, answer: str
) -> Iterator[AnswerRow]:
    """Yields the true answer, and then one false answer for each site."""
    yield AnswerRow(source, true_side(answer), True, question)
    for site in _SITE.finditer(answer):
        before = true_side(answer[: site.start()])
        claim = before + site[2] + true_side(answer[site.end() :])
        span = _changed(site[1], site[2], len(before))
        contradicted = site[3] != "added"
        yield AnswerRow(source, claim, False, question, [span], contradicted)


def true_side(answer: str) -> str:
    return _SITE.sub(r"\1", answer)


def documents(folder: pathlib.Path = FOLDER) -> Iterator[Document]:
    for path in sorted(folder.glob("*.txt")):
        for block in re.split(r"(?m)^=== ", path.read_text("utf-8"))[1:]:
            yield _document(block)


def _document(block: str) -> Document:
    top, dialogue = block.split("\n>>>\n", 1)
    title, *parts = re.split(r"(?m)^--- (?=\S+$)", top)
    name, form, _ = map(str.strip, title.splitlines()[0].split("|"))
    sources = dict(part.partition("\n")[::2] for part in parts)
    lines = [line[3:] for line in dialogue.splitlines() if line.strip()]
    answers = [
        (
            None if question.strip() == "-" else question,
            answer.replace("\\n", "\n"),
        )
        for question, answer in zip(lines[::2], lines[1::2], strict=True)
    ]
    return Document(name, form, sources, answers)


def _changed(true: str, false: str, offset: int) -> tuple[int, int]:
    """The range of the false side, without the words that both sides share."""
    old, new = (re.findall(r"\s+|\w+|.", side) for side in (true, false))
    while old and len(new) > 1 and old[0] == new[0]:
        offset += len(new[0])
        del old[0], new[0]
    while old and len(new) > 1 and old[-1] == new[-1]:
        del old[-1], new[-1]
    return offset, offset + len("".join(new))
