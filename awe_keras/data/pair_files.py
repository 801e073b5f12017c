"""Reading the user's own files of sentence pairs."""

import collections
import contextlib
import itertools
import logging
import re
from collections.abc import Generator, Iterator
from typing import TextIO

from awe_keras._utils import input_files
from awe_keras._utils.files import PathLike
from awe_keras.data.pairs import Pairs
from awe_keras.data.readers import (
    binary_tables,
    delimited,
    json_rows,
    json_values,
    rows,
    streams,
)
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import (
    DEFAULT_OPTIONS,
    BadRow,
    FileOptions,
    Row,
)

__all__ = [
    "DEFAULT_OPTIONS",
    "BadRow",
    "FileOptions",
    "Row",
    "RowStream",
    "iter_rows",
    "read_pairs",
]

_HEAD_LINES = 1000
_LISTED_LABELS = 6
_FENCE = re.compile(r"```\w*[\r\n]")


class RowStream(Iterator[Row | BadRow]):
    """The rows of one file, read once.

    Attributes:
        name: The file, as messages call it.
        skipped: Counts so far of what was neither a `Row` nor a `BadRow`, by
            reason: blank rows, a title above the header, a repeated header.
    """

    def __init__(self, source: PathLike, builder: RowBuilder) -> None:
        self.name = builder.name
        self.skipped = builder.skipped
        self._builder = builder
        self._rows = _read(source, builder)

    def __next__(self) -> Row | BadRow:
        return next(self._rows)

    @property
    def blank_rows(self) -> int:
        return self.skipped[rows.BLANK]

    @property
    def columns(self) -> str:
        """Says which columns the rows so far came from."""
        return str(self._builder.used or "")

    def close(self) -> None:
        """Releases the file before its end."""
        self._rows.close()


def iter_rows(
    source: PathLike,
    options: FileOptions = DEFAULT_OPTIONS,
    labelled: bool = False,
) -> RowStream:
    """Streams a file's rows. Only a single JSON list is held in memory whole.

    The content decides the format: CSV, TSV or JSON, plain or gzipped,
    xlsx or Parquet. A row that cannot be read is a `BadRow`, and reading goes
    on. A fault of the whole file raises ValueError during iteration.

    Args:
        source: A path, or "-" for standard input.
        options: Columns, label names and encoding.
        labelled: Whether there must be a label column, with a name for each
            bare number in it. A row without a gold label has `label=None`.
    """
    input_files.check_exists(source)
    builder = RowBuilder(input_files.name_of(source), options, labelled)
    return RowStream(source, builder)


def read_pairs(
    source: PathLike, options: FileOptions = DEFAULT_OPTIONS
) -> Pairs:
    """Reads labelled pairs, and counts the skipped rows by reason.

    The columns and labels that it found are logged, at the level INFO.

    Raises:
        ValueError: At the first malformed row, or if no pair has a label.
    """
    pairs, description = described_pairs(source, options)
    logging.getLogger(__name__).info("%s", description)
    return pairs


def described_pairs(
    source: PathLike, options: FileOptions = DEFAULT_OPTIONS
) -> tuple[Pairs, str]:
    """Returns the pairs, and a line on the columns and labels behind them."""
    input_files.check_exists(source)
    builder = RowBuilder(input_files.name_of(source), options, labelled=True)
    with contextlib.closing(RowStream(source, builder)) as stream:
        pairs = builder.collect(_good_rows(stream))
    counts = collections.Counter(pairs.labels).most_common()
    listed = [
        f"{count:,} {rows.show(label, 30) if label else 'without one'}"
        for label, count in counts[:_LISTED_LABELS]
    ] + ["..."] * (len(counts) > _LISTED_LABELS)
    labels = ", ".join(listed)
    return pairs, f"Read {stream.name}: {stream.columns}. Labels: {labels}."


def _good_rows(stream: RowStream) -> Iterator[Row]:
    for row in stream:
        if isinstance(row, BadRow):
            raise ValueError(f"{stream.name}, line {row.line}: {row.error}")
        yield row


def _read(
    source: PathLike, builder: RowBuilder
) -> Generator[Row | BadRow, None, None]:
    with input_files.opened(source) as stream:
        if stream.peek().startswith(input_files.ZIP_MARK):
            with binary_tables.seekable(stream) as file:
                yield from binary_tables.read_xlsx(file, builder)
        elif stream.peek().startswith(binary_tables.PARQUET_MARK):
            with binary_tables.seekable(stream) as file:
                yield from binary_tables.read_parquet(file, builder)
        else:
            encoding = builder.options.encoding
            with input_files.as_text(stream, builder.name, encoding) as text:
                yield from _read_text(text, builder)


def _read_text(text: TextIO, builder: RowBuilder) -> Iterator[Row | BadRow]:
    name, start = builder.name, input_files.start_of(text)
    if _FENCE.match(start):
        raise ValueError(
            f"{name} is in a Markdown fence. Remove the ``` lines."
        )
    if json_values.LIST_OF_ROWS.match(start):
        return json_rows.read_rows(json_values.of_list(text, name), builder)
    lines = streams.lines_of(text)
    head = streams.peek(lines, _HEAD_LINES)
    if json_values.looks_like_json(head):
        values = json_values.of_lines(head, itertools.chain(head, lines), name)
        return json_rows.read_rows(values, builder)
    return builder.table(delimited.read_records(head, lines, builder.options))
