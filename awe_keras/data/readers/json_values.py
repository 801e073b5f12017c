"""From JSON Lines, or from one JSON list, to numbered values."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from awe_keras.data.readers import rows, streams
from awe_keras.data.readers.rows import BadRow
from awe_keras.data.readers.streams import Line

# A blank line has the value None.
Value = tuple[int, dict[str, Any] | list[Any] | None] | BadRow

LIST_OF_ROWS = re.compile(r'\s*\[\s*[{\[]\s*"')
_OPENING = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\[|"|$))')
_OTHER_DOCUMENT = re.compile(r"\s*(\[\s*([{\[].*)?|\{\s*)$")
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(
    # NaN and infinities could not be written out as JSON again.
    parse_constant=lambda _: None,
    parse_float=lambda text: rows.plain(float(text)),
    strict=False,
)


def looks_like_json(head: Sequence[Line]) -> bool:
    """Asks several lines, because the first may be the damaged one."""
    lines = [line[1] for line in head if line[1].strip()][:10]
    openings = [bool(_OPENING.match(line)) for line in lines]
    if not any(openings):
        return False
    return 2 * sum(openings) >= len(lines) or lines[0].strip() in "[{"


def of_lines(
    head: Sequence[Line], lines: Iterable[Line], name: str
) -> Iterator[Value]:
    """Reads `lines`, of which `head` is the start."""
    number, first = next(line for line in head if line[1].strip())
    if _OTHER_DOCUMENT.match(first):
        raise ValueError(
            f"{name}, line {number}: This is one JSON document, and no list of "
            "rows. Expected such a list, or one object on each line."
        )
    for line in lines:
        if isinstance(line, BadRow):
            yield line
            continue
        number, text = line
        if not text.strip():
            yield number, None
            continue
        try:
            yield _checked(number, _DECODER.decode(text), text)
        except (ValueError, RecursionError) as error:
            yield BadRow(number, f"The line {_fault(error, 0)}")


def of_list(texts: Iterator[str], name: str) -> Iterator[Value]:
    """Reads the items one by one, as a whole export may be a single line."""
    text, start, number = next(texts).partition("[")[2], 0, 1
    while True:
        start = _BETWEEN_ITEMS.match(text, start).end()  # type: ignore[union-attr]
        if text.startswith("]", start):
            if text[start + 1 :].strip() or any(map(str.strip, texts)):
                raise ValueError(f"{name} goes on after its JSON list.")
            return
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            more = next(texts, None)
            if more is None or len(text) - start > rows.MAX_ROW_CHARACTERS:
                too_long = f" Or: {rows.TOO_LONG}" * (more is not None)
                raise ValueError(
                    f"{name}: Item {number} {_fault(error, start)}{too_long}"
                ) from None
            text, start = text[start:] + more, 0
            continue
        if streams.SURROGATE.search(text, start, end):
            yield BadRow(number, streams.bad_bytes(None))
        else:
            yield _checked(number, value, text[start:end])
        start, number = end, number + 1


def _checked(number: int, value: Any, text: str) -> Value:
    if not isinstance(value, dict | list):
        found = rows.show(value)
        return BadRow(number, f"Expected a JSON object. Found {found}.")
    if _ESCAPED_SURROGATE.search(text) and streams.SURROGATE.search(
        json.dumps(value, ensure_ascii=False)
    ):
        return BadRow(number, "The line escapes half of a Unicode character.")
    return number, value


def _fault(error: Exception, start: int) -> str:
    if isinstance(error, RecursionError):
        return "is nested too deeply."
    if not isinstance(error, json.JSONDecodeError):
        return "holds a number that is too long."
    cause = error.msg.removesuffix(" at")
    return f"is not valid JSON at character {error.pos - start + 1}: {cause}."
