"""Users' text, tables and JSON, made safe to print."""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

# Control codes, marks that reorder a line, and what UTF-8 cannot encode.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
    r"\ud800-\udfff]"
)
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def printable(text: str, limit: int | None = None) -> str:
    r"""Returns one line with control characters spelt out, cut to `limit`.

    >>> print(printable("red\x1b[31m\ntext"), printable("abcdefgh", 6))
    red\u001b[31m text abc...
    """
    line = " ".join(text.split())
    if limit is not None and len(line) > limit:
        line = line[: limit - 3] + "..."
    return _UNSAFE.sub(_escaped, line)


def json_line(value: Any) -> str:
    """Returns one line of JSON, with only unsafe characters escaped."""
    return _UNSAFE.sub(_escaped, _ENCODER.encode(value))


def table(rows: Sequence[Sequence[str]], alignment: str) -> str:
    """Pads columns. `alignment` has a `<` or a `>` for each.

    >>> print(table([["Word", "Score"], ["a", "1"]], "<>"))
    Word  Score
    a         1
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(map(_padded, row, widths, alignment)).rstrip()
        for row in cells
    )


def _escaped(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def _padded(cell: str, width: int, side: str) -> str:
    padding = " " * (width - _width(cell))
    return cell + padding if side == "<" else padding + cell


def _width(text: str) -> int:
    """Counts columns on screen. Chinese and emoji take two, accents none."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )
