"""Labelled pairs from whatever a Python caller has at hand."""

import collections
import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from awe_keras.data import pair_files
from awe_keras.data.pairs import Pairs
from awe_keras.data.readers import columns, rows, streams
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import (
    DEFAULT_OPTIONS,
    BadRow,
    FileOptions,
    Row,
)

_EXPECTED = "(premise, hypothesis, label)"
_IN_ORDER = columns.Columns(0, 1, 2, ())


def pairs_from(data: Any, options: FileOptions = DEFAULT_OPTIONS) -> Pairs:
    """Returns labelled pairs.

    Args:
        data: A `Pairs`, a path, a pandas DataFrame, a dict of columns, or an
            iterable of dicts or of `(premise, hypothesis, label)` tuples.
        options: Column names, and names for bare-number labels.

    >>> pairs_from([("A dog runs.", "An animal moves.", "Entails")]).labels
    ['entailment']
    """
    if isinstance(data, Pairs):
        return data
    if isinstance(data, str | os.PathLike):
        return pair_files.read_pairs(data, options)
    if isinstance(data, bytes) or not isinstance(data, Iterable):
        raise ValueError(
            f"Expected a path, a DataFrame or a list of {_EXPECTED}. "
            f"Received: {rows.show(data)}."
        )
    builder = RowBuilder("The data", options, labelled=True)
    header = None
    if hasattr(data, "itertuples") and hasattr(data, "columns"):
        header = list(data.columns)
        data = data.itertuples(index=False, name=None)
    elif isinstance(data, Mapping):
        header, data = list(data), _transposed(data)
    found = None
    if header is not None and header not in ([0, 1], [0, 1, 2]):
        found = _named(header, options)
    return rows.collect(
        _rows(data, found, builder),
        collections.Counter(),
        builder.name,
        options,
    )


def _rows(
    items: Iterable[Any], found: columns.Columns | None, builder: RowBuilder
) -> Iterator[Row]:
    by_keys: dict[tuple[Any, ...], columns.Columns] = {}
    for index, item in enumerate(items):
        try:
            if isinstance(item, Mapping):
                keys = tuple(item)
                if keys not in by_keys:
                    by_keys[keys] = _named(keys, builder.options)
                yield _row(item.values(), by_keys[keys], builder)
            else:
                cells = item if found else _triple(item, builder.options)
                yield _row(cells, found or _IN_ORDER, builder)
        except ValueError as error:
            raise ValueError(f"Row {index} (from 0): {error}") from None


def _row(
    cells: Iterable[Any], found: columns.Columns, builder: RowBuilder
) -> Row:
    row = builder.row(0, [_scalar(cell) for cell in cells], found)
    if isinstance(row, BadRow):
        raise ValueError(row.error)
    if streams.SURROGATE.search(row.premise + row.hypothesis):
        raise ValueError("The text holds half of a Unicode character.")
    return row


def _named(header: Iterable[Any], options: FileOptions) -> columns.Columns:
    return columns.columns_by_name(
        list(map(str, header)), options, not options.keep_unlabelled
    )


def _triple(item: Any, options: FileOptions) -> list[Any]:
    is_row = isinstance(item, Iterable) and not isinstance(
        item, str | bytes | set
    )
    cells = list(item) if is_row else []
    if len(cells) == 2 and options.keep_unlabelled:
        cells.append(None)
    if len(cells) != 3:
        raise ValueError(f"Expected {_EXPECTED}. Received: {rows.show(item)}.")
    return cells


def _transposed(table: Mapping[Any, Any]) -> Iterable[tuple[Any, ...]]:
    sizes = {
        len(column)
        if hasattr(column, "__len__") and not isinstance(column, str)
        else None
        for column in table.values()
    }
    if len(sizes) > 1 or None in sizes:
        raise ValueError(
            "Expected a dict of lists of one length. Received: "
            f"{rows.show(table)}."
        )
    return zip(*table.values(), strict=True)


def _scalar(cell: Any) -> Any:
    """Unwraps NumPy's scalars and pandas' missing value, importing neither."""
    if type(cell).__name__ in ("NAType", "NaTType"):
        return None
    return cell.item() if getattr(cell, "shape", None) == () else cell


def take_options(settings: dict[str, Any]) -> FileOptions:
    """Removes the file options from a caller's keyword arguments."""
    names = {field.name for field in dataclasses.fields(FileOptions)}
    names.remove("keep_unlabelled")
    given = {name: settings.pop(name) for name in names if name in settings}
    given["keep_unlabelled"] = bool(settings.get("teacher"))
    return FileOptions(**given)
