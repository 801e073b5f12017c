"""Opens a file that holds a table. Its content decides the format."""

import gzip
import io
import itertools
from collections.abc import Generator, Iterator
from typing import IO, TextIO

from awe_keras._utils import input_files
from awe_keras._utils.files import PathLike
from awe_keras.data.readers import (
    binary_tables,
    delimited,
    headers,
    json_files,
    rows,
)
from awe_keras.data.readers.columns import Finder
from awe_keras.data.readers.rows import BadRow, Record, Table

_PARQUET_MARK = b"PAR1\x15"


def read(source: PathLike, finder: Finder) -> Table:
    """Returns a table whose records are read as they are asked for."""
    input_files.check_exists(source)
    table = Table(input_files.name_of(source))
    table.records = _records(source, table, finder)
    return table


def _records(
    source: PathLike, table: Table, finder: Finder
) -> Generator[Record, None, None]:
    encoding = finder.options.encoding
    with input_files.opened(source) as stream:
        if stream.peek().startswith(_PARQUET_MARK):
            records = binary_tables.read_parquet(_seekable(stream), table)
            yield from _not_blank(records, table)
        elif stream.peek().startswith(input_files.ZIP_MARK):
            records = binary_tables.read_xlsx(_seekable(stream), table, finder)
            yield from headers.named(_not_blank(records, table), table, finder)
        else:
            with input_files.as_text(stream, table.name, encoding) as text:
                yield from _of_text(text, table, finder)


def _of_text(text: TextIO, table: Table, finder: Finder) -> Iterator[Record]:
    start = input_files.start_of(text)
    kind = list if json_files.OF_LISTS.match(start) else dict
    if start.startswith("```"):
        raise table.error(1, "This is a Markdown fence. Remove the ``` lines.")
    if json_files.ONE_LIST.match(start):
        records = json_files.of_list(text.read(), kind, table)
    elif json_files.LINES.match(start):
        records = json_files.of_lines(_lines(text), kind, table)
    else:
        records, kind = delimited.read(_lines(text), start, finder), list
    records = _not_blank(records, table)
    return headers.named(records, table, finder) if kind is list else records


def _lines(text: TextIO) -> Iterator[Record]:
    """Yields each line without its end. One that is too long is not held."""
    for number in itertools.count(1):
        line = text.readline(rows.MAX_ROW_CHARACTERS + 1)
        if not line:
            return
        if len(line) <= rows.MAX_ROW_CHARACTERS or line.endswith("\n"):
            # Files that were joined have byte order marks in the middle too.
            yield number, line.removesuffix("\n").lstrip("\ufeff")
            continue
        while line and not line.endswith("\n"):
            line = text.readline(io.DEFAULT_BUFFER_SIZE)
        yield BadRow(number, rows.TOO_LONG)


def _not_blank(records: Iterator[Record], table: Table) -> Iterator[Record]:
    for record in records:
        cells = record[1].values() if isinstance(record[1], dict) else record[1]
        if isinstance(record, BadRow) or not all(map(rows.is_blank, cells)):
            yield record
        else:
            table.skipped[rows.BLANK] += 1


def _seekable(stream: io.BufferedReader) -> IO[bytes]:
    """Reads a pipe or a gzip file whole, as both formats end in an index."""
    is_file = stream.seekable() and not isinstance(stream.raw, gzip.GzipFile)
    return stream if is_file else io.BytesIO(stream.read())
