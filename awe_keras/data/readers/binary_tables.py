"""Excel workbooks and Parquet files, through the `tables` extra."""

import contextlib
import importlib
import itertools
import logging
import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from typing import IO, Any

from awe_keras._utils.files import PathLike
from awe_keras.data.readers import columns, rows
from awe_keras.data.readers.delimited import Record
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import BadRow, Row

XLSX_MARK = b"PK\x03\x04"
PARQUET_MARK = b"PAR1\x15"


@contextlib.contextmanager
def seekable(source: PathLike, chunks: Iterable[bytes]) -> Iterator[IO[bytes]]:
    """Opens the content for random access: both formats end in an index."""
    if source != "-" and os.path.isfile(source):
        with open(source, "rb") as file:
            if file.read(4) in (XLSX_MARK, PARQUET_MARK[:4]):
                file.seek(0)
                yield file
                return
    with tempfile.TemporaryFile() as copy:
        copy.writelines(chunks)
        copy.seek(0)
        yield copy


def read_xlsx(file: IO[bytes], builder: RowBuilder) -> Iterator[Row | BadRow]:
    openpyxl = _import("openpyxl", builder.name)
    records = _sheet_records(openpyxl, file, builder)
    return builder.table(records, ragged=True)


def read_parquet(
    file: IO[bytes], builder: RowBuilder
) -> Iterator[Row | BadRow]:
    parquet = _import("pyarrow.parquet", builder.name)
    with _damage_reported(builder.name, "a Parquet file"):
        table = parquet.ParquetFile(file, buffer_size=1 << 20)
    try:
        found = columns.columns_by_name(
            table.schema_arrow.names, builder.options, builder.labelled
        )
    except ValueError as error:
        raise ValueError(f"{builder.name}: {error}") from None
    for number, values in enumerate(_parquet_values(table, builder.name), 1):
        cells = [rows.plain(value) for value in values]
        size = sum(len(cell) for cell in cells if isinstance(cell, str))
        if size > rows.MAX_ROW_CHARACTERS:
            yield BadRow(number, rows.TOO_LONG)
        elif not size and all(cell in ("", None) for cell in cells):
            builder.skipped[rows.BLANK] += 1
        else:
            yield builder.row(number, cells, found)


def _parquet_values(table: Any, name: str) -> Iterator[tuple[Any, ...]]:
    with _damage_reported(name, "a Parquet file"):
        for batch in table.iter_batches(batch_size=1024, use_threads=False):
            lists = [column.to_pylist() for column in batch.columns]
            yield from zip(*lists, strict=True)


def _sheet_records(
    openpyxl: Any, file: IO[bytes], builder: RowBuilder
) -> Iterator[Record]:
    with _damage_reported(builder.name, "an xlsx workbook (unpack a zip)"):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with contextlib.closing(book):
            sheet = _choose_sheet(book.worksheets, builder)
            yield from enumerate(_cells(sheet), 1)


def _choose_sheet(sheets: list[Any], builder: RowBuilder) -> Any:
    """Returns the first sheet with a header, else the first with content."""
    filled, with_header = [], []
    for sheet in sheets:
        sheet.reset_dimensions()  # Some writers store a size of one cell.
        head = list(itertools.islice(_cells(sheet), columns.MAX_TITLE_ROWS))
        if any(map(any, head)):
            filled.append(sheet)
        if columns.find_header(head, builder.options) is not None:
            with_header.append(sheet)
    chosen = (with_header or filled or sheets)[0]
    if len(filled) > 1:
        logging.getLogger(__name__).warning(
            "Reading only the sheet %r of %s, which has %d.",
            chosen.title,
            builder.name,
            len(filled),
        )
    return chosen


def _cells(sheet: Any) -> Iterator[list[str]]:
    for values in sheet.iter_rows(values_only=True):
        yield ["" if value is None else str(value) for value in values]


def _import(module: str, name: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ValueError(
            f"Reading {name} needs {module.partition('.')[0]}: "
            "pip install 'awe_keras[tables]'."
        ) from None


@contextlib.contextmanager
def _damage_reported(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    # These libraries pass on whatever their zip, XML or Thrift parser raises.
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ValueError(
            f"{name} is damaged, or is not {kind}: {cause}"
        ) from None
