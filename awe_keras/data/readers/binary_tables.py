"""Excel workbooks and Parquet files, through the `tables` extra."""

import contextlib
import gzip
import importlib
import io
import itertools
import json
import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from typing import IO, Any

from awe_keras.data.readers import columns, rows
from awe_keras.data.readers.delimited import Record
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import BadRow, Row

PARQUET_MARK = b"PAR1\x15"

_UNSAVED = rows.Unreadable(
    "a formula without a saved value. Open the workbook in a spreadsheet "
    "program and save it"
)


@contextlib.contextmanager
def seekable(stream: io.BufferedReader) -> Iterator[IO[bytes]]:
    """Copies a pipe or a gzip file to disk, as both formats end in an index."""
    if stream.seekable() and not isinstance(stream.raw, gzip.GzipFile):
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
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
        found = builder.columns_in(table.schema_arrow.names)
    except ValueError as error:
        raise ValueError(f"{builder.name}: {error}") from None
    builder.use_stored_names(_features(table, builder.name), found)
    for number, values in enumerate(_parquet_values(table, builder.name), 1):
        cells = [rows.plain(value) for value in values]
        size = sum(len(cell) for cell in cells if isinstance(cell, str))
        if size > rows.MAX_ROW_CHARACTERS:
            yield BadRow(number, rows.TOO_LONG)
        elif not size and all(cell in ("", None) for cell in cells):
            builder.skipped[rows.BLANK] += 1
        else:
            yield builder.row(number, cells, found)


def _features(table: Any, name: str) -> object:
    """Returns what Hugging Face's `datasets` says of the columns."""
    with _damage_reported(name, "a Parquet file"):
        stored = (table.schema_arrow.metadata or {}).get(b"huggingface", "{}")
        return json.loads(stored).get("info", {}).get("features")


def _parquet_values(table: Any, name: str) -> Iterator[tuple[Any, ...]]:
    with _damage_reported(name, "a Parquet file"):
        for batch in table.iter_batches(batch_size=1024, use_threads=False):
            lists = [column.to_pylist() for column in batch.columns]
            yield from zip(*lists, strict=True)


def _sheet_records(
    openpyxl: Any, file: IO[bytes], builder: RowBuilder
) -> Iterator[Record]:
    with _damage_reported(builder.name, "an xlsx workbook (unpack a zip)"):
        book = _workbook(openpyxl, file, data_only=True)
        with contextlib.closing(book):
            sheet = _choose_sheet(book.worksheets, builder)
            # openpyxl gives values or formulas. The second reading starts
            # only if a cell has no value.
            formulas = _formula_rows(openpyxl, file, sheet.title)
            for number, cells in enumerate(sheet.iter_rows(), 1):
                texts = [_text(cell) for cell in cells]
                if None in texts:
                    written = next(row for n, row in formulas if n == number)
                    texts = [
                        _UNSAVED if text is None and formula else text or ""
                        for text, formula in zip(texts, written, strict=True)
                    ]
                yield number, texts


def _workbook(openpyxl: Any, file: IO[bytes], data_only: bool) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl warns about styles.
        book = openpyxl.load_workbook(file, read_only=True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some writers store a size of one cell.
    return book


def _formula_rows(
    openpyxl: Any, file: IO[bytes], title: str
) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet = _workbook(openpyxl, file, data_only=False)[title]
    yield from enumerate(sheet.iter_rows(values_only=True), 1)


def _text(cell: Any) -> str | None:
    """Returns a cell's text, or None if it may be an unsaved formula."""
    if cell.value is None:
        is_written = hasattr(cell, "coordinate") and cell.data_type != "str"
        return None if is_written else ""
    if cell.data_type == "e" and cell.value != "#N/A":
        return rows.Unreadable(f"the spreadsheet error {cell.value}")
    # Excel stores a carriage return as _x000D_.
    return str(cell.value).replace("_x000D_", "")


def _choose_sheet(sheets: list[Any], builder: RowBuilder) -> Any:
    """Prefers a visible table, then a known header, then any content."""
    ranks = []
    for sheet in sheets:
        values = sheet.iter_rows(values_only=True)
        head = [
            ["" if value is None else str(value) for value in row]
            for row in itertools.islice(values, columns.MAX_TITLE_ROWS)
        ]
        width = max((sum(map(bool, row)) for row in head), default=0)
        has_header = columns.find_header(head, builder.options) is not None
        is_visible = sheet.sheet_state == "visible"
        ranks.append((is_visible and width > 1, has_header, width > 0))
    chosen = sheets[ranks.index(max(ranks))]
    if (filled := sum(rank[-1] for rank in ranks)) > 1:
        logging.getLogger(__name__).warning(
            "Reading only the sheet %r of %s, which has %d.",
            chosen.title,
            builder.name,
            filled,
        )
    return chosen


def _import(module: str, name: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise ValueError(
            f"Reading {name} needs the extra awe_keras[tables]: "
            f"pip install {module.partition('.')[0]}"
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
