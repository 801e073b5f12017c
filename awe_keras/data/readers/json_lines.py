"""JSON Lines: one object, or one list of cells, on each line."""

import functools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from awe_keras.data.readers import columns, rows, streams
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import BadRow, Row
from awe_keras.data.readers.streams import Line

_OPENING = re.compile(r'\s*(\{\s*("|\}|$)|\[\s*(\{|\[|"|$))')
_WHOLE_DOCUMENT = re.compile(r"\s*(\[\s*([{\[].*)?|\{\s*)$")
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


def read_rows(
    head: Sequence[Line], lines: Iterable[Line], builder: RowBuilder
) -> Iterator[Row | BadRow]:
    """Reads `lines`, of which `head` is the start."""
    number, first = next(line for line in head if line[1].strip())
    if _WHOLE_DOCUMENT.match(first):
        raise builder.error(
            number,
            "This is one JSON document. Expected JSON Lines, with one object "
            "on each line; `jq -c '.[]'` converts a list.",
        )

    @functools.lru_cache(maxsize=64)
    def columns_of(keys: tuple[str, ...] | int) -> columns.Columns:
        options, labelled = builder.options, builder.labelled
        if isinstance(keys, int):
            if keys < 2:
                raise ValueError("Expected a premise and a hypothesis.")
            cells = [["text"] * keys]
            return columns.columns_by_position(cells, options, labelled)
        return columns.columns_by_name(keys, options, labelled)

    header: tuple[str, ...] = ()
    first_number = number
    for line in lines:
        if isinstance(line, BadRow):
            yield line
            continue
        number, text = line
        if not text.strip():
            builder.skipped[rows.BLANK] += 1
            continue
        try:
            value = _parse(text)
            is_object = isinstance(value, dict)
            cells = list(value.values()) if is_object else value
            if not any(cells) and all(cell in ("", None) for cell in cells):
                builder.skipped[rows.BLANK] += 1
                continue
            if is_object:
                found = columns_of(tuple(value))
            elif number == first_number and _is_header(cells, builder):
                header = tuple(cells)
                continue
            elif header and len(cells) != len(header):
                raise ValueError(
                    f"Expected {len(header)} values. Found {len(cells)}."
                )
            else:
                found = columns_of(header or len(cells))
        except ValueError as error:
            yield BadRow(number, str(error))
        else:
            yield builder.row(number, cells, found)


def _is_header(cells: list[Any], builder: RowBuilder) -> bool:
    return (
        all(isinstance(cell, str) for cell in cells)
        and columns.find_header([cells], builder.options) is not None
    )


def _parse(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"The line is not valid JSON at character {error.pos + 1}: "
            f"{error.msg.removesuffix(' at')}."
        ) from None
    except RecursionError:
        raise ValueError("The line's JSON is nested too deeply.") from None
    if not isinstance(value, dict | list):
        raise ValueError(f"Expected a JSON object. Found {rows.show(value)}.")
    if _ESCAPED_SURROGATE.search(text) and streams.SURROGATE.search(
        json.dumps(value, ensure_ascii=False)
    ):
        raise ValueError("The line escapes half of a Unicode character.")
    return value
