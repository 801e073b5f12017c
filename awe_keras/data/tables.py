"""Labelled pairs from whatever a Python caller has at hand."""

import dataclasses
import functools
import os
import pathlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from awe_keras._utils import input_files
from awe_keras.data import pair_files, tf_datasets
from awe_keras.data.pairs import Pairs
from awe_keras.data.readers import columns, contents, names, rows
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import (
    DEFAULT_OPTIONS,
    BadRow,
    FileOptions,
    Row,
)
from awe_keras.text import texts

_EXPECTED = "(premise, hypothesis, label)"


def pairs_from(data: Any, options: FileOptions = DEFAULT_OPTIONS) -> Pairs:
    """Returns labelled pairs.

    Args:
        data: A `Pairs`; a path, or a file's bytes; a table of pandas, polars,
            Arrow or Hugging Face; a dict of columns; or a `tf.data.Dataset` or
            other iterable of dicts, of named tuples or of `(premise,
            hypothesis, label)` tuples. Their texts may be UTF-8 bytes.
        options: Column names, and names for labels.

    >>> pairs_from([("A dog runs.", "An animal moves.", "Entails")]).labels
    ['entailment']
    """
    if isinstance(data, str | os.PathLike):
        return pair_files.read_pairs(data, options)
    if isinstance(data, bytes):
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "pairs")
            path.write_bytes(data)
            return pair_files.read_pairs(path, options)
    if isinstance(data, Pairs) and not options.label_map:
        return data
    builder = RowBuilder("The data", options, labelled=True)
    if isinstance(data, Pairs):
        builder.skipped.update(data.skipped)
        data = zip(data.premises, data.hypotheses, data.labels, strict=True)
    header, items = _header_and_items(data)
    found = None
    if header is not None and header not in ([0, 1], [0, 1, 2]):
        found = _named(tuple(header), builder)
        builder.use_stored_names(getattr(data, "features", None), found)
    return builder.collect(_rows(items, found, builder))


def cells_of(data: Any) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    """Yields each row's column names, if it has any, and its cells."""
    header, items = _header_and_items(data)
    for keys, cells in map(_fields, items):
        yield tuple(map(str, keys or header or ())), cells


def take_options(settings: dict[str, Any]) -> FileOptions:
    """Removes the file options from a caller's keyword arguments."""
    fields = {field.name for field in dataclasses.fields(FileOptions)}
    fields.remove("keep_unlabelled")
    given = {name: settings.pop(name) for name in fields if name in settings}
    given["keep_unlabelled"] = bool(settings.get("teacher"))
    return FileOptions(**given)


def _header_and_items(data: Any) -> tuple[list[Any] | None, Iterable[Any]]:
    if hasattr(data, "as_numpy_iterator"):
        return None, tf_datasets.rows_of(data)
    if hasattr(data, "itertuples") and hasattr(data, "columns"):
        return list(data.columns), data.itertuples(index=False, name=None)
    if isinstance(data, Mapping):
        return list(data), _transposed(data)
    if (table := texts.columns_of(data)) is not None:
        return list(table), zip(*table.values(), strict=True)
    if not isinstance(data, Iterable):
        raise ValueError(
            f"Expected a path, a DataFrame or a list of {_EXPECTED}. "
            f"Received: {rows.show(data)}."
        )
    return None, data


def _transposed(table: Mapping[Any, Any]) -> Iterable[tuple[Any, ...]]:
    lists = list(table.values())
    if lists and all(isinstance(each, Mapping) for each in lists):
        # `DataFrame.to_dict()` keys each column by its rows.
        keys = dict.fromkeys(key for each in lists for key in each)
        lists = [[each.get(key) for key in keys] for each in lists]
    sizes = {
        len(column)
        if hasattr(column, "__len__")
        and not isinstance(column, str | Mapping | set | frozenset)
        else None
        for column in lists
    }
    if len(sizes) > 1 or None in sizes:
        raise ValueError(
            "Expected a dict of lists of one length. Received: "
            f"{rows.show(table)}."
        )
    return zip(*lists, strict=True)


def _rows(
    items: Iterable[Any], table: columns.Columns | None, builder: RowBuilder
) -> Iterator[Row]:
    named = functools.cache(functools.partial(_named, builder=builder))
    has_roles = functools.cache(functools.partial(_has_roles, builder=builder))
    for index, item in enumerate(items):
        try:
            keys, cells = _fields(item)
            if isinstance(item, Mapping) or (keys and has_roles(keys)):
                found = named(keys)
            elif table:
                found = table
            elif index == 0 and _is_header(cells, builder):
                table = named(tuple(cells))  # As `csv.reader` gives it.
                continue
            else:
                found = _in_order(cells, item, builder)
            yield _row(cells, found, builder)
        except ValueError as error:
            raise ValueError(f"Row {index} (from 0): {error}") from None


def _fields(item: Any) -> tuple[tuple[Any, ...], list[Any]]:
    """Returns a row's names, if it has any, and its cells."""
    if dataclasses.is_dataclass(item):
        item = {f.name: getattr(item, f.name) for f in dataclasses.fields(item)}
    if hasattr(item, "keys"):
        keys = tuple(item.keys())
        return keys, [_scalar(item[key]) for key in keys]
    keys = (
        getattr(item, "_fields", None)
        or getattr(item, "__fields__", None)  # Spark's rows.
        or getattr(getattr(item, "dtype", None), "names", None)
        or ()
    )
    if isinstance(item, str | bytes | set | frozenset) or not (
        keys or isinstance(item, Iterable)
    ):
        raise ValueError(f"Expected {_EXPECTED}. Received: {rows.show(item)}.")
    return tuple(keys), [_scalar(cell) for cell in item]


def _has_roles(keys: tuple[Any, ...], builder: RowBuilder) -> bool:
    """Says whether a tuple's names overrule the order of its fields."""
    header = list(map(str, keys))
    if len(keys) > 3 or any(columns.chosen_in(builder.options).values()):
        return True
    return any(
        found[0] != [place]
        for place, role in enumerate(names.ROLES)
        if (found := names.columns_for(role, header))
    )


def _is_header(cells: list[Any], builder: RowBuilder) -> bool:
    return (
        all(isinstance(cell, str) for cell in cells)
        and not any(map(contents.is_standard_label, cells))
        and columns.find_header([cells], builder.options) is not None
    )


def _named(header: tuple[Any, ...], builder: RowBuilder) -> columns.Columns:
    return columns.columns_by_name(
        list(map(str, header)), builder.options, builder.labelled
    )


def _in_order(
    cells: list[Any], item: Any, builder: RowBuilder
) -> columns.Columns:
    if any(map(str.isdecimal, columns.chosen_in(builder.options).values())):
        return columns.columns_by_position(
            [["-"] * max(len(cells), 1)], builder.options, builder.labelled
        )
    if len(cells) == 2 and not builder.labelled:
        cells.append(None)
    if len(cells) == 3:
        is_label = [contents.is_standard_label(str(cell)) for cell in cells]
        has_sentence_last = len(str(cells[2]).split()) > 1 and not is_label[2]
        if not (all(is_label[:2]) or (any(is_label) and has_sentence_last)):
            return columns.IN_ORDER
    raise ValueError(f"Expected {_EXPECTED}. Received: {rows.show(item)}.")


def _row(cells: list[Any], found: columns.Columns, builder: RowBuilder) -> Row:
    if len(cells) < found.width:
        raise ValueError(f"Expected {found.width} values. Found {len(cells)}.")
    row = builder.row(0, cells, found)
    if isinstance(row, BadRow):
        raise ValueError(row.error)
    if input_files.SURROGATE.search(row.premise + row.hypothesis):
        raise ValueError("The text holds half of a Unicode character.")
    return row


def _scalar(cell: Any) -> Any:
    """Unwraps bytes, NumPy's values and pandas' missing one."""
    if type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    # A `UnicodeDecodeError` is a `ValueError`, and so gets its row's number.
    return cell.decode() if isinstance(cell, bytes) else cell
