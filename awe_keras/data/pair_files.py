"""Reading the user's own files of sentence pairs."""

import collections
import contextlib
import itertools
import logging
import re
from collections.abc import Generator, Iterator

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
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"BZh91AY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"ARROW1": "an Arrow file",
    b"\xff\xff\xff\xff": "an Arrow stream; `Dataset.to_parquet` converts one",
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
    """Streams a file's rows in constant memory.

    The content decides the format: CSV, TSV or JSON, plain or gzipped,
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
    streams.check_exists(source)
    builder = RowBuilder(streams.name_of(source), options, labelled=True)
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
    with contextlib.closing(streams.read_chunks(source)) as rest:
        start = next(rest, b"")
        chunks = itertools.chain([start], rest)
        for mark, kind in OTHER_FORMATS.items():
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
    encoding, name = builder.options.encoding, builder.name
    texts = streams.decode(chunks, encoding, name)
    start = next(texts, "").removeprefix("\ufeff")
    texts = itertools.chain([start], texts)
    if _FENCE.match(start):
        raise ValueError(
            f"{name} is in a Markdown fence. Remove the ``` lines."
        )
    if json_values.LIST_OF_ROWS.match(start):
        return json_rows.read_rows(json_values.of_list(texts, name), builder)
    lines = streams.lines_of(texts, encoding)
    head = streams.peek(lines, _HEAD_LINES)
    if json_values.looks_like_json(head):
        values = json_values.of_lines(head, itertools.chain(head, lines), name)
        return json_rows.read_rows(values, builder)
    return builder.table(delimited.read_records(head, lines, builder.options))
