"""Escapes users' text for the HTML report, and highlights ranges of it."""

import html
import re
from collections.abc import Iterable, Sequence

from awe_keras.text import markup

# What a page cannot hold, and marks that would reorder the text around them.
_UNSAFE = re.compile(
    "[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
# A heading's or a quotation's marks, a bullet, the pipes around a table's row,
# and the line under a table's header.
_LAYOUT = re.compile(
    r"^(?:[-:| ]*+(?<=[-|])$| *(?:#{1,6} |> |\* |\|))|\| *$", re.MULTILINE
)
_ROW = re.compile(r"^ *\|.*", re.MULTILINE)
# A star without a partner belongs to the text, as in `ls *.py` or `a*b`.
_STARS = re.compile(r"\*{2,}|(?<!\w)\*\w[^*\n]{0,300}(?<! )\*|(\*)")


def escaped(text: str) -> str:
    return html.escape(_UNSAFE.sub(lambda each: f"\\u{ord(each[0]):04x}", text))


def marked(text: Sequence[str], marks: Iterable[tuple[int, int, str]]) -> str:
    """Returns the text as HTML, with a <mark> element around each range.

    Args:
        text: A string, or what is shown for each of its characters.
        marks: The start, end and HTML attributes of each range, in order. If
            two ranges overlap, the first keeps the overlap.
    """
    parts, done = [], 0
    for start, end, attributes in marks:
        start, end = max(start, done), max(end, done)
        before, inside = "".join(text[done:start]), "".join(text[start:end])
        parts += [
            escaped(before),
            f"<mark{attributes}>{escaped(inside)}</mark>",
        ]
        done = end
    return "".join([*parts, escaped("".join(text[done:]))])


def without_markdown(text: str) -> list[str]:
    """Returns what to show for each character, so that offsets still hold.

    >>> "".join(without_markdown("| **Pro** [2] | 2 * 3 |"))
    ' Pro [2] · 2 * 3 '
    """
    shown = [
        read.replace(markup.HIDDEN, "") if given.isascii() else given
        for given, read in zip(text, markup.hide(text), strict=True)
    ]
    outside_code = markup.without_verbatim(text)
    for star in _STARS.finditer(outside_code):
        if star[1]:
            shown[star.start()] = "*"
    # Citation marks are shown, because a wrong one may be why a claim failed.
    for pattern in markup.NUMBERED_CITATIONS:
        for mark in pattern.finditer(outside_code):
            shown[mark.start() : mark.end()] = text[mark.start() : mark.end()]
    for row in _ROW.finditer(outside_code):
        for place, character in enumerate(row[0], row.start()):
            if character == "|":
                shown[place] = "·"
    for mark in _LAYOUT.finditer(outside_code):
        shown[mark.start() : mark.end()] = [""] * len(mark[0])
    return shown
