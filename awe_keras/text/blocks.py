"""Finds a text's paragraphs, headings, list items and table rows."""

import enum
import re
from collections.abc import Iterator
from typing import NamedTuple

from awe_keras.text.markup import HIDDEN


class Kind(enum.Enum):
    PROSE = enum.auto()
    HEADING = enum.auto()
    ITEM = enum.auto()
    TABLE_HEADER = enum.auto()
    ROW = enum.auto()


class Block(NamedTuple):
    """A paragraph, heading, list item or row. No sentence spans two blocks.

    `level` is a heading's depth.
    """

    start: int
    end: int
    kind: Kind
    level: int = 0


class _Line(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind = Kind.PROSE
    level: int = 0


# Below every Markdown heading.
PLAIN_HEADING_LEVEL = 7

_MARKER = re.compile(
    r"(?:>[ \t]*)*(?:(?P<hashes>#{1,6})|[-*+•◦▪‣·]|\(?(?P<number>\d{1,3})[.)]"
    r"|\(?[a-z]\))[ \t\0]+(?=\S)|(?:>[ \t]*)+"
)
_INLINE_NUMBER = re.compile(r"[.:;!?\0]\s+(\(?(\d{1,2})[.)]\s)")
_RULE = re.compile(r"[-=_|:+ \t]{3,}")
_ENDS = tuple(".!?…।؟。！？")
_CLOSERS = "\"')]」』） " + HIDDEN
_SENTENCE_END = re.compile(r"[.!?][\"')\0]*(?:\s|$)")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|that|is|was))$"
)
_LABELLED = re.compile(r"[A-Z][\w ]{0,24}:\s")
_SHORTEST_WRAPPED_LINE = 40
# Lines in a proportional font are not all as long as the longest.
_FULL = 0.8
_LONGEST_PLAIN_HEADING = 60


def blocks_of(visible: str) -> Iterator[Block]:
    """Cuts the result of `markup.hide` at its line breaks.

    A break is passed over if it only wraps a long line.
    """
    for lines in _paragraphs(visible):
        wraps = _wraps(lines)
        first = lines[0]
        for place, line in enumerate(lines):
            if wraps[place]:
                continue
            if first is line and _is_plain_heading(line, visible):
                yield Block(
                    line.start, line.end, Kind.HEADING, PLAIN_HEADING_LEVEL
                )
            else:
                block = Block(first.start, line.end, first.kind, first.level)
                yield from _inline_items(block, visible)
            first = lines[min(place + 1, len(lines) - 1)]


def _paragraphs(visible: str) -> Iterator[list[_Line]]:
    """Yields each run of lines, without their bullets and numbers."""
    lines: list[_Line] = []
    end = number = 0
    for raw in visible.splitlines(keepends=True):
        start, end = end, end + len(raw)
        text = raw.strip()
        start += raw.find(text)
        if _RULE.fullmatch(text) and lines:
            lines[-1] = _underlined(lines[-1], text)
            continue
        if not text.strip(HIDDEN):
            if lines:
                yield lines
            lines = []
            continue
        line = _Line(start, start + len(text), text)
        in_table = lines and lines[-1].kind in (Kind.TABLE_HEADER, Kind.ROW)
        if text[0] == "|" == text[-1] or (in_table and "|" in text):
            line = line._replace(kind=Kind.ROW)
        elif marker := _MARKER.match(text, len(text) - len(text.lstrip("\0"))):
            own = int(marker["number"] or 0)
            # A number that ends a wrapped sentence looks like an item's.
            if own in (0, 1, number + 1) or not lines or _is_whole(lines[-1]):
                line, number = _marked(line, marker), own or number
        lines.append(line)
    if lines:
        yield lines


def _underlined(line: _Line, rule: str) -> _Line:
    if "|" in rule:
        return line._replace(kind=Kind.TABLE_HEADER)
    if line.kind is not Kind.PROSE or _is_whole(line):
        return line
    return line._replace(kind=Kind.HEADING, level=1 if "=" in rule else 2)


def _marked(line: _Line, marker: re.Match[str]) -> _Line:
    level = len(marker["hashes"] or "")
    kind = Kind.ITEM if marker[0].strip("> \t") else Kind.PROSE
    start = line.start + len(marker[0].rstrip(HIDDEN)) + marker.start()
    return line._replace(
        start=start, kind=Kind.HEADING if level else kind, level=level
    )


def _is_whole(line: _Line) -> bool:
    return line.text.rstrip(_CLOSERS).endswith((*_ENDS, ":"))


def _wraps(lines: list[_Line]) -> list[bool]:
    """Says of each line whether the next one continues it."""
    wraps = [False] * len(lines)
    if len(lines) == 1:
        return wraps
    width = max(len(_widest_part(line.text)) for line in lines)
    will_end = False
    for place in reversed(range(len(lines) - 1)):
        line, following = lines[place : place + 2]
        will_end = (will_end and wraps[place + 1]) or bool(
            _SENTENCE_END.search(following.text)
        )
        if following.kind is Kind.PROSE and line.kind in (
            Kind.PROSE,
            Kind.ITEM,
        ):
            wraps[place] = _continues(line, following.text, width, will_end)
    return wraps


def _widest_part(text: str) -> str:
    """The part of a line that shows how wide the page is.

    Mending a hyphenated word has joined two lines, so only the longer of them
    counts. A line of one word does not count, as the word may overflow.
    """
    return "" if " " not in text else max(text.split(HIDDEN), key=len)


def _continues(line: _Line, following: str, width: int, will_end: bool) -> bool:
    if _UNFINISHED.search(line.text[-6:]):
        return True
    if _LABELLED.match(line.text) and _LABELLED.match(following):
        return False
    first_word = following.split(maxsplit=1)[0]
    is_full = len(line.text) + 1 + len(first_word) > _FULL * width
    if line.text.endswith(":") and len(line.text) < _SHORTEST_WRAPPED_LINE:
        return following[0].islower()
    if _is_whole(line):
        return is_full and line.kind is Kind.PROSE
    if not following.lstrip(HIDDEN)[0].islower():
        return is_full and will_end
    return will_end or len(line.text) >= _SHORTEST_WRAPPED_LINE


def _is_plain_heading(line: _Line, visible: str) -> bool:
    """A short line of its own, with no full stop, that opens a paragraph."""
    before = visible[max(line.start - 4, 0) : line.start].replace("\r", "")
    return (
        line.kind is Kind.PROSE
        and len(line.text) <= _LONGEST_PLAIN_HEADING
        and (not before or before.endswith("\n\n"))
        and line.end < len(visible) - 2
        and line.text.lstrip(HIDDEN)[0].isupper()
        and not _SENTENCE_END.search(line.text)
        and not line.text.endswith(",")  # A letter's greeting.
        and not _LABELLED.match(line.text)
    )


def _inline_items(block: Block, visible: str) -> Iterator[Block]:
    """Cuts "1. One. 2. Two." at the numbers, if they count up."""
    marks: list[re.Match[str]] = []
    expected = 1
    for mark in _INLINE_NUMBER.finditer(visible, block.start, block.end):
        if int(mark[2]) == expected or (not marks and block.kind is Kind.ITEM):
            marks.append(mark)
            expected = int(mark[2]) + 1
    start, kind = block.start, block.kind
    if len(marks) + (kind is Kind.ITEM) > 1:
        for mark in marks:
            yield Block(start, mark.start(1), kind, block.level)
            start, kind = mark.end(), Kind.ITEM
    yield Block(start, block.end, kind, block.level)
