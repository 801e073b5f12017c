"""From the cells of a table, in any format, to rows."""

import collections
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from awe_keras.data.pairs import UNLABELLED, Pairs
from awe_keras.data.readers import (
    annotations,
    columns,
    contents,
    label_cells,
    rows,
)
from awe_keras.data.readers.columns import Columns
from awe_keras.data.readers.delimited import Record
from awe_keras.data.readers.rows import BadRow, FileOptions, Row

_HEAD_RECORDS = 100
_Numbered = TypeVar("_Numbered", bound=tuple[int, Any])


class RowBuilder:
    """Builds the rows of one source, and counts what is not a row.

    Attributes:
        used: The columns of the first row, or of the first with a label.
    """

    def __init__(self, name: str, options: FileOptions, labelled: bool) -> None:
        self.name = name
        self.options = options
        self.labelled = labelled and not options.keep_unlabelled
        self.skipped: collections.Counter[str] = collections.Counter()
        self.used: Columns | None = None
        self._is_strict = labelled
        self._name_labels(options.label_names)

    def use_stored_names(self, features: object, found: Columns) -> None:
        """Takes the names of the label numbers from Hugging Face's features."""
        if isinstance(features, Mapping) and found.label is not None:
            feature = features.get(found.header[found.label])
            stored = label_cells.stored_names(feature)
            given = self.options.label_names
            self._name_labels(
                label_cells.agreed_names(given, stored, self.name)
            )

    def _name_labels(self, names: Sequence[str]) -> None:
        self._label_of = label_cells.LabelReader(
            names, self._is_strict, self.options.label_map
        )

    def columns_in(self, header: Sequence[str]) -> Columns:
        return columns.columns_by_name(header, self.options, self.labelled)

    def error(self, line: int, cause: object) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {cause}")

    def row(
        self, line: int, cells: Sequence[Any], found: Columns
    ) -> Row | BadRow:
        if self.used is None or self.used.label is None:
            self.used = found
        extra = {name: _value(cells[place]) for name, place in found.extra}
        label = "" if found.label is None else cells[found.label]
        try:
            return Row(
                line,
                _text(cells[found.premise], "premise"),
                _text(cells[found.hypothesis], "hypothesis"),
                None if annotations.is_rejected(extra) else self._label(label),
                extra,
            )
        except ValueError as error:
            return BadRow(line, str(error))

    def _label(self, cell: Any) -> str | None:
        if isinstance(cell, rows.Unreadable) and self._is_strict:
            raise ValueError(f"The label is {cell}.")
        label = self._label_of(cell := _value(cell))
        # A teacher labels only the empty cells. "-" marks a pair that the
        # annotators disputed, which is skipped.
        if self.options.keep_unlabelled and label is None:
            is_blank = cell in (None, []) or str(cell).strip() in ("", "nan")
            return UNLABELLED if is_blank else None
        return label

    def collect(self, read: Iterable[Row]) -> Pairs:
        """Keeps the rows that can be learnt from, and counts the others."""
        premises, hypotheses, labels = [], [], []
        skipped, unlabelled = self.skipped, self.options.keep_unlabelled
        for row in read:
            if not row.label and unlabelled:
                self._refuse_stray_labels(row)
            if annotations.is_rejected(row.extra):
                skipped[annotations.NOT_ACCEPTED] += 1
            elif row.label is None:
                skipped[rows.NO_GOLD_LABEL] += 1
            elif not row.premise or not row.hypothesis:
                skipped[rows.EMPTY_TEXT] += 1
            else:
                premises.append(row.premise)
                hypotheses.append(row.hypothesis)
                labels.append(row.label)
        if not labels:
            why = f" Skipped rows: {rows.describe_skipped(skipped)}."
            kind = "pairs" if unlabelled else "labelled pairs"
            raise ValueError(f"{self.name} has no {kind}.{why * bool(skipped)}")
        return Pairs(premises, hypotheses, labels, dict(skipped))

    def _refuse_stray_labels(self, row: Row) -> None:
        """Refuses labels in an unknown column, which a teacher would ignore."""
        for column, cell in row.extra.items():
            if isinstance(cell, str) and contents.is_standard_label(cell):
                raise ValueError(
                    f"{self.name} has pairs without a label, but labels in the "
                    f"column {rows.show(column)}. Name it with `label_column`, "
                    "or remove it."
                )

    def table(
        self, records: Iterator[Record], ragged: bool = False
    ) -> Iterator[Row | BadRow]:
        """Reads records of text cells, with or without a header.

        Args:
            records: Numbered lists of cells.
            ragged: Whether a row's length means nothing, as in a spreadsheet.
        """
        records = self._without_blanks(records)
        head = take_head(records)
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
        # The line that cannot be read may be the header.
        if head[0][1] == rows.BAD_BYTES:
            raise self.error(head[0][0], rows.BAD_BYTES)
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
        first_vote = annotations.first_vote(names or [])
        for record in itertools.chain(head, records):
            if isinstance(record, BadRow):
                yield record
                continue
            line, cells = record
            if names and first_vote and len(cells) != width and not ragged:
                cells = annotations.with_votes_fitted(cells, first_vote, names)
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
            if contents.starts_with_header(records[first:]):
                header = first
        try:
            if header is None:
                return None, columns.columns_by_position(
                    records, self.options, self.labelled
                )
            return header, self.columns_in(records[header])
        except ValueError as error:
            raise self.error(head[header or 0][0], error) from None


def take_head(records: Iterator[_Numbered]) -> list[_Numbered]:
    head, size = [], 0
    for record in records:
        head.append(record)
        size += len(str(record[1]))
        if len(head) == _HEAD_RECORDS or size > rows.MAX_ROW_CHARACTERS:
            break
    return head


def _value(cell: Any) -> Any:
    return "" if isinstance(cell, rows.Unreadable) else cell


def _text(cell: object, role: str) -> str:
    if isinstance(cell, rows.Unreadable):
        raise ValueError(f"The {role} is {cell}.")
    if isinstance(cell, str):
        return cell.strip()
    raise ValueError(
        f"Expected the {role} to be text. Received: {rows.show(cell)}."
    )


def _wrong_width(expected: int, found: int) -> str:
    fix = " Quote any cell that holds the separator." * (found > expected)
    return f"Expected {expected} columns. Found {found}.{fix}"
