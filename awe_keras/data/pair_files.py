"""Reading the user's own files of sentence pairs."""

import contextlib
import itertools
from collections.abc import Generator, Iterator

from awe_keras._utils.files import PathLike
from awe_keras.data.pairs import Pairs
from awe_keras.data.readers import (
    binary_tables,
    delimited,
    json_lines,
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
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"BZh91AY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"ARROW1": "an Arrow file",
    b"SQLite format": "a database",
}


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
        self._rows = _read(source, builder)

    def __next__(self) -> Row | BadRow:
        return next(self._rows)

    @property
    def blank_rows(self) -> int:
        return self.skipped[rows.BLANK]

    def close(self) -> None:
        """Releases the file before its end."""
        self._rows.close()


def iter_rows(
    source: PathLike,
    options: FileOptions = DEFAULT_OPTIONS,
    labelled: bool = False,
) -> RowStream:
    """Streams a file's rows in constant memory.

    The content decides the format: CSV, TSV or JSON Lines, plain or gzipped,
    xlsx or Parquet. A row that cannot be read is a `BadRow`, and reading goes
    on. A fault of the whole file raises ValueError during iteration.

    Args:
        source: A path, or "-" for standard input.
        options: Columns, label names and encoding.
        labelled: Whether there must be a label column, with a name for each
            bare number in it. A row without a gold label has `label=None`.
    """
    streams.check_exists(source)
    builder = RowBuilder(streams.name_of(source), options, labelled)
    return RowStream(source, builder)


def read_pairs(
    source: PathLike, options: FileOptions = DEFAULT_OPTIONS
) -> Pairs:
    """Reads labelled pairs, and counts the skipped rows by reason.

    Raises:
        ValueError: At the first malformed row, or if no pair has a label.
    """
    with contextlib.closing(iter_rows(source, options, True)) as stream:
        return rows.collect(
            _good_rows(stream), stream.skipped, stream.name, options
        )


def _good_rows(stream: RowStream) -> Iterator[Row]:
    for row in stream:
        if isinstance(row, BadRow):
            raise ValueError(f"{stream.name}, line {row.line}: {row.error}")
        yield row


def _read(
    source: PathLike, builder: RowBuilder
) -> Generator[Row | BadRow, None, None]:
    with contextlib.closing(streams.read_chunks(source)) as rest:
        start = next(rest, b"")
        chunks = itertools.chain([start], rest)
        for mark, kind in _OTHER_FORMATS.items():
            if start.startswith(mark):
                raise ValueError(
                    f"{builder.name} is {kind}. Expected CSV, TSV or JSON "
                    "Lines (plain or gzipped), xlsx or Parquet."
                )
        if start.startswith(binary_tables.XLSX_MARK):
            with binary_tables.seekable(source, chunks) as file:
                yield from binary_tables.read_xlsx(file, builder)
        elif start.startswith(binary_tables.PARQUET_MARK):
            with binary_tables.seekable(source, chunks) as file:
                yield from binary_tables.read_parquet(file, builder)
        else:
            yield from _read_text(chunks, builder)


def _read_text(
    chunks: Iterator[bytes], builder: RowBuilder
) -> Iterator[Row | BadRow]:
    lines = streams.read_lines(chunks, builder.options.encoding, builder.name)
    head = streams.peek(lines, _HEAD_LINES)
    if json_lines.looks_like_json(head):
        return json_lines.read_rows(head, itertools.chain(head, lines), builder)
    return builder.table(delimited.read_records(head, lines, builder.options))
