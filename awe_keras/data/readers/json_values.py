"""From JSON Lines, or from one JSON list, to numbered values."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

from awe_keras._utils.input_files import SURROGATE
from awe_keras.data.readers import rows
from awe_keras.data.readers.rows import BadRow
from awe_keras.data.readers.streams import Line

# A blank line has the value None.
Value = tuple[int, dict[str, Any] | list[Any] | None] | BadRow

LIST_OF_ROWS = re.compile(r'\s*\[\s*[{\[]\s*"')
_OPENING = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\[|"|$))')
_OTHER_DOCUMENT = re.compile(r"\s*(\[\s*([{\[].*)?|\{\s*)$")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(
    # NaN and infinities could not be written out as JSON again.
    parse_constant=lambda _: None,
    parse_float=lambda text: rows.plain(float(text)),
    strict=False,
)


def looks_like_json(head: Sequence[Line]) -> bool:
    """Looks at several lines, because the first one may be damaged."""
    readable = (line[1] for line in head if not isinstance(line, BadRow))
    lines = [text for text in readable if text.strip()][:10]
    openings = [bool(_OPENING.match(line)) for line in lines]
    if not any(openings):
        return False
    return 2 * sum(openings) >= len(lines) or lines[0].strip() in "[{"


def of_lines(
    head: Sequence[Line], lines: Iterable[Line], name: str
) -> Iterator[Value]:
    """Reads JSON Lines. `head` repeats the first few of `lines`."""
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
            value = _DECODER.decode(text)
        except (ValueError, RecursionError) as error:
            yield BadRow(number, f"The line {_fault(error)}")
            continue
        if _ESCAPED_SURROGATE.search(text) and SURROGATE.search(_dumped(value)):
            yield BadRow(number, "The line has half of a Unicode character.")
        else:
            yield _checked(number, value)


def of_list(text: TextIO, name: str) -> Iterator[Value]:
    """Reads a file that is one list. An item's number stands for its line."""
    document = text.read().lstrip("\ufeff")
    try:
        items = _DECODER.decode(document)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise ValueError(
            f"{name}, line {line}: The list {_fault(error)}"
        ) from None
    for number, item in enumerate(items, 1):
        written = _dumped(item)
        if len(written) > rows.MAX_ROW_CHARACTERS:
            yield BadRow(number, rows.TOO_LONG)
        elif SURROGATE.search(written):
            yield BadRow(number, rows.BAD_BYTES)
        else:
            yield _checked(number, item)


def _dumped(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _checked(number: int, value: Any) -> Value:
    if isinstance(value, dict | list):
        return number, value
    return BadRow(number, f"Expected a JSON object. Found {rows.show(value)}.")


def _fault(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "is nested too deeply."
    if not isinstance(error, json.JSONDecodeError):
        return "holds a number that is too long."
    cause = error.msg.removesuffix(" at")
    return f"is not valid JSON at character {error.colno}: {cause}."
