"""Reads sentence pairs from the user's own files."""

import collections
import contextlib
import functools
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

from awe_keras._utils import console, input_files
from awe_keras._utils.files import PathLike
from awe_keras.data.pairs import UNLABELLED, Pairs
from awe_keras.data.readers import (
    annotations,
    columns,
    label_cells,
    rows,
    table_files,
)
from awe_keras.data.readers.rows import (
    DEFAULT_OPTIONS,
    BadRow,
    FileOptions,
    Table,
)

_LISTED_LABELS = 6


class NoPairsError(ValueError):
    """A table has no row that can be learnt from."""


class Row(NamedTuple):
    """One pair, with the line it starts on and its other columns."""

    line: int
    premise: str
    hypothesis: str
    label: str | None
    extra: dict[str, Any]


class RowStream(Iterator[Row | BadRow]):
    """The pairs of one table, which can be read once.

    Attributes:
        skipped: How many rows were left out so far, by reason, such as blank
            rows or a title above the header.
        columns: The column that each part of a pair was read from.
    """

    def __init__(
        self, table: Table, options: FileOptions, labelled: bool
    ) -> None:
        self.skipped = table.skipped
        self.columns: dict[str, str] = {}
        self._table, self._options, self._is_strict = table, options, labelled
        self._needs_label = labelled and not options.keep_unlabelled
        self._no_label: ValueError | None = None
        self._rows = self._read()

    def __next__(self) -> Row | BadRow:
        return next(self._rows)

    @property
    def blank_rows(self) -> int:
        return self.skipped[rows.BLANK]

    def close(self) -> None:
        """Releases the file before its end."""
        self._rows.close()

    def pairs(self) -> Pairs:
        """Returns the rows that can be learnt from, and counts the others."""
        pairs = Pairs([], [], [])
        with contextlib.closing(self):
            for row in self:
                if isinstance(row, BadRow):
                    raise self._table.error(*row)
                if not row.label and self._options.keep_unlabelled:
                    self._refuse_stray_labels(row)
                if annotations.is_rejected(row.extra):
                    self.skipped[annotations.NOT_ACCEPTED] += 1
                elif row.label is None:
                    self.skipped["no gold label"] += 1
                elif not row.premise or not row.hypothesis:
                    self.skipped["empty text"] += 1
                else:
                    pairs.premises.append(row.premise)
                    pairs.hypotheses.append(row.hypothesis)
                    pairs.labels.append(row.label)
        if not pairs:
            kind = "labelled pairs" if self._needs_label else "pairs"
            skipped = rows.describe_skipped(self.skipped) or "none"
            raise NoPairsError(
                f"{self._table.name} has no {kind}. Skipped rows: {skipped}."
            )
        pairs.skipped.update(self.skipped)
        return pairs

    def _read(self) -> Generator[Row | BadRow, None, None]:
        table = self._table
        columns_in = functools.lru_cache(self._columns_in)
        read_label = None
        with contextlib.closing(table.records):
            for record in table.records:
                if isinstance(record, BadRow):
                    yield record
                    continue
                line, cells = record
                try:
                    found = columns_in(tuple(cells))
                except ValueError as error:
                    if table.has_header:
                        raise ValueError(f"{table.name}: {error}") from None
                    yield BadRow(line, str(error))
                    continue
                read_label = read_label or label_cells.reader_for(
                    table, found.get("label"), self._options, self._is_strict
                )
                try:
                    yield self._row(line, cells, found, read_label)
                except ValueError as error:
                    yield BadRow(line, str(error))
        if self._no_label and "label" not in self.columns:
            raise ValueError(f"{table.name}: {self._no_label}")

    def _columns_in(self, names: tuple[str, ...]) -> dict[str, str]:
        finder = columns.Finder(self._options)
        needed = columns.ROLES if self._needs_label else columns.TEXTS
        try:
            found = finder.find(names, needed)
        except ValueError as error:
            if self._table.has_header:
                raise
            # Objects of JSON often leave out a label that they do not have.
            # That is an error only if no row has one.
            found = finder.find(names, roles=columns.TEXTS)
            self._no_label = error
        self.columns = found | self.columns
        return found

    def _row(
        self,
        line: int,
        cells: dict[str, Any],
        found: dict[str, str],
        read_label: label_cells.LabelReader,
    ) -> Row:
        premise = _text(cells.pop(found["premise"]), "premise")
        hypothesis = _text(cells.pop(found["hypothesis"]), "hypothesis")
        cell = cells.pop(found["label"]) if "label" in found else None
        extra = {name: rows.value_of(each) for name, each in cells.items()}
        if annotations.is_rejected(extra):
            return Row(line, premise, hypothesis, None, extra)
        is_needed = (
            self._needs_label if cell is rows.MISSING else self._is_strict
        )
        if isinstance(cell, rows.Unreadable) and is_needed:
            raise ValueError(f"The label is {cell}.")
        label = read_label(cell := rows.value_of(cell))
        # A teacher labels only the empty cells. "-" marks a pair that the
        # annotators disputed, and such a pair is skipped.
        is_empty = rows.is_blank(cell) or cell in ([], "nan")
        if self._options.keep_unlabelled and label is None and is_empty:
            label = UNLABELLED
        return Row(line, premise, hypothesis, label, extra)

    def _refuse_stray_labels(self, row: Row) -> None:
        """Refuses labels in an unknown column, which a teacher would ignore."""
        for column, cell in row.extra.items():
            if isinstance(cell, str) and label_cells.is_standard(cell):
                raise ValueError(
                    f"{self._table.name} has pairs without a label, but labels "
                    f"in the column {rows.show(column)}. Name it with "
                    "`label_column`, or remove it."
                )


def iter_rows(
    source: PathLike,
    options: FileOptions = DEFAULT_OPTIONS,
    labelled: bool = False,
) -> RowStream:
    """Streams a file's rows. Only a single JSON list is held in memory whole.

    The file is CSV, TSV, JSON, xlsx or Parquet, and may be gzipped. A row that
    cannot be read is a `BadRow`, and reading goes on. A fault of the whole file
    raises `ValueError` during iteration.

    Args:
        source: A path, or "-" for standard input.
        options: Columns, label names and encoding.
        labelled: Whether there must be a label column, with a name for each
            number in it. A row without a gold label has `label=None`.
    """
    table = table_files.read(source, columns.Finder(options))
    return RowStream(table, options, labelled)


def read_pairs(
    source: PathLike, options: FileOptions = DEFAULT_OPTIONS
) -> Pairs:
    """Reads labelled pairs, and counts the skipped rows by reason.

    The columns and labels that it found are logged, at the level INFO.

    Raises:
        ValueError: At the first malformed row, or if no pair has a label.
    """
    pairs, description = described_pairs(source, options)
    console.say(description)
    return pairs


def described_pairs(
    source: PathLike, options: FileOptions = DEFAULT_OPTIONS
) -> tuple[Pairs, str]:
    """Returns the pairs, and a line that names their columns and labels."""
    stream = iter_rows(source, options, labelled=True)
    pairs = stream.pairs()
    counts = collections.Counter(pairs.labels).most_common()
    listed = [
        f"{count:,} {rows.show(label, 30) if label else 'without one'}"
        for label, count in counts[:_LISTED_LABELS]
    ] + ["..."] * (len(counts) > _LISTED_LABELS)
    name, used = input_files.name_of(source), columns.describe(stream.columns)
    return pairs, f"Read {name}: {used}. Labels: {', '.join(listed)}."


def _text(cell: object, role: str) -> str:
    if isinstance(cell, rows.Unreadable):
        raise ValueError(f"The {role} is {cell}.")
    if not isinstance(cell, str):
        raise ValueError(
            f"Expected the {role} to be text. Received: {rows.show(cell)}."
        )
    if input_files.has_bad_bytes(cell):
        raise ValueError(f"The {role} holds half of a Unicode character.")
    return cell.strip()
