"""Excel workbooks and Parquet files, through the `tables` extra."""

import contextlib
import itertools
import json
import warnings
from collections.abc import Iterator
from typing import IO, Any

from awe_keras._utils import console
from awe_keras.data.readers import headers, rows
from awe_keras.data.readers.columns import Finder
from awe_keras.data.readers.rows import Record, Table

_HEAD_ROWS = 100


def read_parquet(file: IO[bytes], table: Table) -> Iterator[Record]:
    """Yields each row's cells by name."""
    with _errors_explained(table.name, "a Parquet file", "pyarrow"):
        import pyarrow.parquet

        stored = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20)
        about = (stored.schema_arrow.metadata or {}).get(b"huggingface", "{}")
        table.features = json.loads(about).get("info", {}).get("features")
        table.has_header = True
        batches = stored.iter_batches(batch_size=1024, use_threads=False)
        cells = (row for batch in batches for row in batch.to_pylist())
        yield from enumerate(map(rows.plain, cells), 1)


def read_xlsx(
    file: IO[bytes], table: Table, finder: Finder
) -> Iterator[Record]:
    """Yields a list of texts for each row of one sheet."""
    with _errors_explained(table.name, "an xlsx workbook", "openpyxl"):
        # openpyxl gives either the formulas or their saved values. It takes
        # both to tell an empty cell from a formula that has no saved value.
        sheets = _sheets(file, data_only=True)
        place, width = _chosen_sheet(sheets, table.name, finder)
        formulas = _sheets(file, data_only=False)[place].values
        both = zip(sheets[place].rows, formulas, strict=True)
        for number, (cells, written) in enumerate(both, 1):
            texts = list(map(_text, cells, written)) + [""] * width
            yield number, texts if any(texts[width:]) else texts[:width]


def _sheets(file: IO[bytes], data_only: bool) -> list[Any]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # It warns about styles.
        book = openpyxl.load_workbook(file, read_only=True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs store a size of one cell.
    return book.worksheets


def _chosen_sheet(
    sheets: list[Any], name: str, finder: Finder
) -> tuple[int, int]:
    """Returns the place of the sheet to read, and its number of columns.

    A visible table is preferred, and then a sheet with known column names.
    """
    heads = [list(itertools.islice(each.values, _HEAD_ROWS)) for each in sheets]
    widths = [max(map(len, head), default=0) for head in heads]
    place = max(
        range(len(sheets)),
        key=lambda place: (
            sheets[place].sheet_state == "visible" and widths[place] > 1,
            headers.has_header(heads[place], finder),
            widths[place] > 0,
        ),
    )
    if sum(map(bool, widths)) > 1:
        console.warn(
            f"Reading only the sheet {sheets[place].title!r} of {name}."
        )
    return place, widths[place]


def _text(cell: Any, formula: Any) -> str:
    # A formula whose saved value is empty text has the type "str".
    if cell.value is None and formula and cell.data_type != "str":
        return rows.Unreadable(
            "a formula without a saved value. Open the workbook in a "
            "spreadsheet program and save it"
        )
    if cell.data_type == "e" and cell.value != "#N/A":
        return rows.Unreadable(f"the spreadsheet error {cell.value}")
    # Excel stores a carriage return as _x000D_.
    return "" if cell.value is None else str(cell.value).replace("_x000D_", "")


@contextlib.contextmanager
def _errors_explained(name: str, kind: str, package: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise ValueError(
            f"Reading {name} needs the extra awe_keras[tables]: "
            f"pip install {package}"
        ) from None
    # These libraries pass on whatever their zip, XML or Thrift parser raises.
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ValueError(
            f"{name} is damaged, or is not {kind}: {cause}"
        ) from None
