"""Reads JSON Lines, or a file that is one JSON list of rows."""

import json
import re
from collections.abc import Iterator
from typing import Any

from awe_keras._utils import input_files
from awe_keras.data.readers import annotations, rows
from awe_keras.data.readers.rows import BadRow, Record, Table

# How a file of each kind starts. A row is an object or a list of cells. Comment
# lines are not valid JSON, but they must not make a file pass for CSV.
ONE_LIST = re.compile(r'\s*\[\s*[{\[]\s*"')
LINES = re.compile(r'(\s*(#|//).*\n)*+\s*[{\[]\s*"')
OF_LISTS = re.compile(r'[\s\[]*"')

_DECODER = json.JSONDecoder(
    # NaN and infinities could not be written out as JSON again.
    parse_constant=lambda _: None,
    parse_float=lambda text: rows.plain(float(text)),
    strict=False,
)


def of_lines(
    lines: Iterator[Record], kind: type, table: Table
) -> Iterator[Record]:
    """Yields each line's value, which must be of the type `kind`."""
    for line in lines:
        number, text = line
        if isinstance(line, BadRow):
            yield line
        elif text.strip() in ("{", "["):
            raise table.error(
                number,
                "This is one JSON document, and no list of rows. Expected such "
                "a list, or one object on each line.",
            )
        else:
            try:
                yield number, _row(_decoded(text), kind) if text.strip() else []
            except ValueError as error:
                yield BadRow(number, str(error))


def of_list(document: str, kind: type, table: Table) -> Iterator[Record]:
    """Yields each item, with its number in place of a line's."""
    try:
        items = _decoded(document.lstrip("\ufeff"))
    except ValueError as error:
        line = getattr(error.__cause__, "lineno", 1)
        raise table.error(line, error) from None
    for number, item in enumerate(items, 1):
        try:
            yield number, _row(item, kind)
        except ValueError as error:
            yield BadRow(number, str(error))


def _decoded(text: str) -> Any:
    if input_files.has_bad_bytes(text):
        raise ValueError(input_files.BAD_BYTES)
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise ValueError("The JSON is nested too deeply.") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise ValueError(
            f"This is not valid JSON at character {error.colno}: {cause}."
        ) from error


def _row(value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        name = "object" if kind is dict else "list"
        raise ValueError(f"Expected a JSON {name}. Found {rows.show(value)}.")
    return annotations.flattened(value) if isinstance(value, dict) else value
