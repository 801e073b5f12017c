"""Splits a stream of text into numbered lines."""

import itertools
from collections.abc import Iterator
from typing import TextIO

from awe_keras._utils.input_files import SURROGATE
from awe_keras.data.readers.rows import (
    BAD_BYTES,
    MAX_ROW_CHARACTERS,
    TOO_LONG,
    BadRow,
)

Line = tuple[int, str] | BadRow

_SKIPPED_AT_ONCE = 1 << 16


def lines_of(text: TextIO) -> Iterator[Line]:
    """Yields each line without its end, or a `BadRow` if it is unreadable."""
    for number in itertools.count(1):
        line = text.readline(MAX_ROW_CHARACTERS + 1)
        if not line:
            return
        line = line.removesuffix("\n")
        if len(line) > MAX_ROW_CHARACTERS:
            while line and not line.endswith("\n"):
                line = text.readline(_SKIPPED_AT_ONCE)
            yield BadRow(number, TOO_LONG)
        elif not line.isascii() and SURROGATE.search(line):
            yield BadRow(number, BAD_BYTES)
        else:
            # Files that were joined have byte order marks in the middle too.
            yield number, line.lstrip("\ufeff")


def peek(lines: Iterator[Line], count: int) -> list[Line]:
    """Takes lines until `count` are not blank, or they use too much memory."""
    head, size = [], 0
    for line in lines:
        head.append(line)
        is_refused = isinstance(line, BadRow) and line.error == TOO_LONG
        size += MAX_ROW_CHARACTERS if is_refused else len(line[1]) + 40
        count -= bool(line[1])
        if not count or size > 2 * MAX_ROW_CHARACTERS:
            break
    return head
