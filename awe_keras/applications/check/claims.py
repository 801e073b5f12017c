"""Cuts an answer into claims, and a claim into the parts that are scored."""

from typing import NamedTuple

from awe_keras.applications.check import assertions, lexicon, terms, windows
from awe_keras.text import sentences
from awe_keras.text.sentences import Sentence


class Claim(NamedTuple):
    """`parts` are placed within `text`. What asserts nothing has none."""

    text: str
    start: int
    parts: list[Sentence]


def claims_of(given: str | list[str], max_length: int) -> list[Claim]:
    """Each sentence of a text is a claim, and so is each item of a list."""
    if not isinstance(given, str):
        return [_whole(text, max_length) for text in given]
    claims = []
    for sentence, parts in _cut(given, max_length):
        start = sentence.start
        moved = [
            part._replace(start=part.start - start, end=part.end - start)
            for part in parts
        ]
        claims.append(Claim(given[start : sentence.end], start, moved))
    return claims or [Claim(given, 0, [])]  # Such as a bare link.


def _whole(text: str, max_length: int) -> Claim:
    found = _cut(text, max_length)
    return Claim(text, 0, [part for _, parts in found for part in parts])


def _cut(text: str, max_length: int) -> list[tuple[Sentence, list[Sentence]]]:
    found = sentences.split(text, lexicon.builtin().rows)
    cut = []
    for number, sentence in enumerate(found, start=1):
        parts = []
        if visible := assertions.asserted(sentence, number < len(found)):
            asserted = sentence._replace(visible=visible)
            parts = [
                window
                for window in windows.windows_of(asserted, max_length)
                if terms.WORD.search(window.visible)
            ]
        cut.append((sentence, parts))
    return cut
