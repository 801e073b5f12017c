"""From the cells of a table, in any format, to rows."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from awe_keras.data.pairs import UNLABELLED
from awe_keras.data.readers import columns, rows
from awe_keras.data.readers.columns import Columns
from awe_keras.data.readers.delimited import Record
from awe_keras.data.readers.rows import BadRow, FileOptions, Row

_HEAD_RECORDS = 100


class RowBuilder:
    """Builds the rows of one source, and counts what is not a row."""

    def __init__(self, name: str, options: FileOptions, labelled: bool) -> None:
        self.name = name
        self.options = options
        self.labelled = labelled and not options.keep_unlabelled
        self.skipped: collections.Counter[str] = collections.Counter()
        self._label_of = rows.LabelReader(options.label_names, labelled)

    def error(self, line: int, cause: object) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {cause}")

    def row(
        self, line: int, cells: Sequence[Any], found: Columns
    ) -> Row | BadRow:
        try:
            return Row(
                line,
                _text(cells[found.premise], "premise"),
                _text(cells[found.hypothesis], "hypothesis"),
                self._label("" if found.label is None else cells[found.label]),
                {name: cells[position] for name, position in found.extra},
            )
        except ValueError as error:
            return BadRow(line, str(error))

    def _label(self, cell: Any) -> str | None:
        # Only a blank is the teacher's to fill: "-" marks a disputed pair.
        if self.options.keep_unlabelled and (
            cell is None or str(cell).strip() in ("", "nan")
        ):
            return UNLABELLED
        return self._label_of(cell)

    def table(
        self, records: Iterator[Record], ragged: bool = False
    ) -> Iterator[Row | BadRow]:
        """Reads records of text cells, with or without a header.

        Args:
            records: Numbered lists of cells.
            ragged: Whether a row's length means nothing, as in a spreadsheet.
        """
        records = self._without_blanks(records)
        head = _take_head(records)
        good = [record for record in head if not isinstance(record, BadRow)]
        if not good:
            if head and not next(records, None):
                yield from head  # type: ignore[misc]
            elif head:
                raise self.error(head[0][0], head[0][1])
            return
        if ragged:
            width = max(len(cells) for _, cells in good)
            for _, cells in good:
                cells += [""] * (width - len(cells))
        header, found = self._find_columns(good)
        if header is not None:
            start = head.index(good[header])
            if start:
                self.skipped[rows.ABOVE_HEADER] += start
            head = head[start + 1 :]
        names = None if header is None else good[header][1]
        body = [cells for _, cells in good[0 if header is None else header :]]
        usual = columns.usual_width(body)
        width = usual if names is None else len(names)
        label = found.label if self.labelled and found.label else 0
        needed = 0 if ragged else max(found.premise, found.hypothesis, label)
        for record in itertools.chain(head, records):
            if isinstance(record, BadRow):
                yield record
                continue
            line, cells = record
            count = len(cells)
            # Some writers drop a row's last empty cells, or add one to each.
            if needed < count < width:
                cells += [""] * (width - count)
            elif count != width and (
                not (ragged or count == usual > width)
                or "".join(cells[width:]).strip()
            ):
                yield BadRow(line, _wrong_width(width, count))
                continue
            if cells == names:
                self.skipped[rows.REPEATED_HEADER] += 1
            else:
                yield self.row(line, cells, found)

    def _without_blanks(self, records: Iterator[Record]) -> Iterator[Record]:
        for record in records:
            if isinstance(record, BadRow) or "".join(record[1]).strip():
                yield record
            else:
                self.skipped[rows.BLANK] += 1

    def _find_columns(
        self, head: Sequence[tuple[int, list[str]]]
    ) -> tuple[int | None, Columns]:
        records = [cells for _, cells in head]
        header = columns.find_header(records, self.options)
        if header is None:
            # Rows of a single cell are titles, if a header follows them.
            filled = [sum(map(bool, cells)) > 1 for cells in records]
            first = filled.index(True) if any(filled) else 0
            if columns.starts_with_header(records[first:]):
                header = first
        try:
            if header is None:
                return None, columns.columns_by_position(
                    records, self.options, self.labelled
                )
            return header, columns.columns_by_name(
                records[header], self.options, self.labelled
            )
        except ValueError as error:
            raise self.error(head[header or 0][0], error) from None


def _take_head(records: Iterator[Record]) -> list[Record]:
    head, size = [], 0
    for record in records:
        head.append(record)
        size += sum(map(len, record[1]))
        if len(head) == _HEAD_RECORDS or size > rows.MAX_ROW_CHARACTERS:
            break
    return head


def _text(cell: object, role: str) -> str:
    if isinstance(cell, str):
        return cell.strip()
    raise ValueError(
        f"Expected the {role} to be text. Received: {rows.show(cell)}."
    )


def _wrong_width(expected: int, found: int) -> str:
    fix = " Quote any cell that holds the separator." * (found > expected)
    return f"Expected {expected} columns. Found {found}.{fix}"
