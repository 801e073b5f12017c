"""Splits CSV and TSV lines into cells.

The `csv` module is not used, because after one unmatched quote it swallows the
rows that follow: 499 of them in SciTail. This parser looks ahead, and joins
lines only if the result is a well-formed row.
"""

import collections
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from awe_keras.data.readers import columns
from awe_keras.data.readers.rows import MAX_ROW_CHARACTERS, BadRow, FileOptions
from awe_keras.data.readers.streams import Line

Record = tuple[int, list[Any]] | BadRow

# Without a limit, a stray quote on every line would take quadratic time.
_MAX_CELLS_WITH_BREAKS = 1000
# In a tie the earlier one wins. The comma is last, as sentences are full of
# them.
_DELIMITERS = "\t;|,"
_SNIFFED_LINES = 100
_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_STAYS_OPEN = re.compile(_INSIDE_QUOTES)
_UNCLOSED = "A quote opens a cell and never closes it."


def read_records(
    head: Sequence[Line], rest: Iterator[Line], options: FileOptions
) -> Iterator[Record]:
    """Splits lines into cells, in the dialect that the first ones show."""
    delimiter, width = _sniff(head[:_SNIFFED_LINES], options)
    parser = _Parser(delimiter, width, _has_literal_quotes(head, delimiter))
    return parser.records(itertools.chain(head, rest))


def _sniff(head: Sequence[Line], options: FileOptions) -> tuple[str, int]:
    """Returns the delimiter and the number of columns."""
    best, best_share = ("\t", 1), 0.0
    for delimiter in _DELIMITERS:
        records = [
            record[1]
            for record in _Parser(delimiter).records(head)
            if not isinstance(record, BadRow) and "".join(record[1]).strip()
        ]
        header = columns.find_header(records, options)
        if header is not None:
            return delimiter, len(records[header])
        split = [cells for cells in records if len(cells) > 1]
        if split:
            width = columns.usual_width(split)
            count = sum(len(cells) == width for cells in split)
            # Text seldom holds a tab, so half the rows are proof enough.
            share = count / len(records) * (2 if delimiter == "\t" else 1)
            if share > best_share:
                best, best_share = (delimiter, width), share
    return best


def _has_literal_quotes(head: Sequence[Line], delimiter: str) -> bool:
    """Says whether this is a TSV whose writer quoted nothing."""
    if delimiter != "\t":
        return False
    balance = 0
    for line in head:
        for cell in line[1].split("\t"):
            if '"' in cell:
                is_wrapped = cell.startswith('"') and cell.endswith('"')
                balance += -1 if is_wrapped else 1
    return balance > 0


class _Parser:
    """Splits lines. `width` is the number of columns, where it is known."""

    def __init__(
        self, delimiter: str, width: int = 0, literal_quotes: bool = False
    ) -> None:
        self._delimiter = delimiter
        self._width = width
        self._literal_quotes = literal_quotes
        separator = re.escape(delimiter)
        quoted = f'"{_INSIDE_QUOTES}"'
        bare = f"[^{separator}]*+"
        unclosed = rf' *+"{_INSIDE_QUOTES}\Z'
        cell = f"(?: *+{quoted} *+|{bare}){separator}"
        self._cells = re.compile(f"(?: *+({quoted}) *+|({bare})){separator}")
        self._is_open = re.compile(
            f"(?:(?!{unclosed}){cell})*+{unclosed}"
        ).match

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        lines = iter(lines)
        ahead: collections.deque[Line] = collections.deque()
        while line := (ahead.popleft() if ahead else next(lines, None)):
            if isinstance(line, BadRow):
                yield line
                continue
            number, text = line
            if '"' not in text:
                yield number, text.split(self._delimiter)
                continue
            is_open = self._is_open(text)
            cells = (
                self._join(text, lines, ahead) if is_open else self._split(text)
            )
            last = ahead[-1] if cells is None and ahead else None
            if isinstance(last, BadRow) and not self._is_whole_row(text):
                cause = f"A quoted cell goes on to line {last.line}."
                yield BadRow(number, f"{cause} {last.error}")
                continue
            if self._delimiter == "\t" and (
                cells is None
                or (
                    self._width not in (0, len(cells))
                    and self._is_whole_row(text)
                )
            ):
                cells = text.split("\t")
            yield (number, cells) if cells else BadRow(number, _UNCLOSED)

    def _split(self, text: str) -> list[str]:
        return [
            self._unquote(quoted) if quoted else bare
            for quoted, bare in self._cells.findall(text + self._delimiter)
        ]

    def _unquote(self, cell: str) -> str:
        inside = cell[1:-1]
        if self._literal_quotes and not re.search('["\t\n]', inside):
            return cell
        return inside.replace('""', '"')

    def _join(
        self, text: str, lines: Iterator[Line], ahead: collections.deque[Line]
    ) -> list[str] | None:
        """Reads a row with quoted line breaks, or consumes nothing."""
        parts, size, opened = [text], len(text), 1
        while opened < _MAX_CELLS_WITH_BREAKS and size <= MAX_ROW_CHARACTERS:
            if len(ahead) < len(parts):
                ahead.extend(itertools.islice(lines, 1))
            if len(ahead) < len(parts):
                return None
            line = ahead[len(parts) - 1]
            if isinstance(line, BadRow):
                return None
            part = line[1]
            if self._is_whole_row(text) and self._is_whole_row(part):
                return None
            parts.append(part)
            size += len(part) + 1
            if _STAYS_OPEN.fullmatch(part):
                continue
            # The quote closes here, and must do so at the end of a cell.
            closing = self._cells.match(f'"{part}{self._delimiter}')
            if not closing or not closing[1]:
                return None
            if self._is_open(f'"{part}'):
                opened += 1
                continue
            cells = self._split("\n".join(parts))
            # Two stray quotes in different rows look like one quoted cell, but
            # seldom give the right number of columns.
            if size > MAX_ROW_CHARACTERS or self._width not in (0, len(cells)):
                return None
            for _ in parts[1:]:
                ahead.popleft()
            return cells
        return None

    def _is_whole_row(self, text: str) -> bool:
        """Says whether a TSV line is complete if its quotes are just text."""
        if self._delimiter != "\t":
            return False
        tabs = text.count("\t")
        return tabs == self._width - 1 if self._width else tabs > 1
