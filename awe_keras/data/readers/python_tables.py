"""Reads a table that a Python caller has at hand, such as a DataFrame."""

import dataclasses
import functools
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any

from awe_keras.data.readers import headers, rows
from awe_keras.data.readers.columns import Finder
from awe_keras.data.readers.rows import Record, Table
from awe_keras.text import texts

_INFINITE = -1  # `tf.data.INFINITE_CARDINALITY`.


def read(data: Any, finder: Finder, order: Sequence[str]) -> Table:
    """Reads `data`. `order` names the cells of a row that is a plain tuple."""
    table = Table(
        "The data",
        place="row {} (counted from 1)",
        features=getattr(data, "features", None),
    )
    table.records = _records(_items(data), table, finder, order)
    return table


def _items(data: Any) -> Iterable[Any]:
    """Returns the rows, also of a table that is stored by columns."""
    if hasattr(data, "as_numpy_iterator"):
        return _tf_rows(data)
    table = data if isinstance(data, Mapping) else texts.columns_of(data)
    if table is None and not isinstance(data, Iterable):
        raise ValueError(
            "Expected a path, a DataFrame or a list of rows. "
            f"Received: {rows.show(data)}."
        )
    if table is None:
        return data
    cells = _transposed(table)
    # pandas numbers the columns of a DataFrame that was given no names.
    if list(table) == list(range(len(table))):
        return cells
    return (dict(zip(table, row, strict=True)) for row in cells)


def _transposed(table: Mapping[Any, Any]) -> Iterable[tuple[Any, ...]]:
    lists = list(table.values())
    if lists and all(isinstance(each, Mapping) for each in lists):
        # `DataFrame.to_dict()` keys each column by its rows.
        keys = dict.fromkeys(key for each in lists for key in each)
        lists = [[each.get(key) for key in keys] for each in lists]
    are_lists = all(
        hasattr(each, "__len__") and _is_row(each) for each in lists
    )
    if not are_lists or len(set(map(len, lists))) > 1:
        raise ValueError(
            "Expected a dict of lists of one length. Received: "
            f"{rows.show(table)}."
        )
    return zip(*lists, strict=True)


def _tf_rows(dataset: Any) -> Iterator[Any]:
    """Yields the rows of a `tf.data.Dataset`, whether or not it is batched."""
    import numpy as np

    if dataset.cardinality() == _INFINITE:
        raise ValueError(
            "The data set never ends. Leave out `.repeat()`, as training goes "
            "through the pairs once for each epoch."
        )
    for element in dataset.as_numpy_iterator():
        match element:  # Keras's `fit` takes `(inputs, label)`.
            case ({**inputs}, label):
                element = inputs | {"label": label}
            case ((premise, hypothesis), label):
                element = premise, hypothesis, label
        if isinstance(element, Mapping | tuple):
            names, columns = _fields(element)
            for cells in zip(*map(np.atleast_1d, columns), strict=True):
                yield dict(zip(names, cells, strict=True)) if names else cells
        else:
            yield from np.atleast_2d(element)


def _records(
    items: Iterable[Any], table: Table, finder: Finder, order: Sequence[str]
) -> Generator[Record, None, None]:
    @functools.cache
    def is_known(name: str) -> bool:
        return any(finder.matches(role, [name]) for role in finder.names)

    header = None
    for number, item in enumerate(items, 1):
        try:
            names, cells = _fields(item)
            cells = list(map(_scalar, cells))
        except ValueError as error:
            raise table.error(number, error) from None
        if number == 1 and not names and finder.is_header(cells):
            header = list(map(str, cells))  # As `csv.reader` gives it.
            continue
        if not names:
            names = header or order
            # The user must say what the cells of a longer row are.
            names = names if len(cells) <= len(names) else [""] * len(cells)
        elif hasattr(item, "_fields") and len(names) == len(order):
            # A named tuple's field with an unknown name goes by its position.
            places = zip(names, order, strict=True)
            names = [name if is_known(name) else role for name, role in places]
        yield number, dict(zip(headers.unique(names), cells, strict=False))


def _fields(item: Any) -> tuple[Sequence[str], list[Any]]:
    """Returns a row's names, if it has any, and its cells."""
    if dataclasses.is_dataclass(item):
        names = [field.name for field in dataclasses.fields(item)]
        return names, [getattr(item, name) for name in names]
    if hasattr(item, "keys"):
        keys = list(item.keys())
        return list(map(str, keys)), [item[key] for key in keys]
    names = (
        getattr(item, "_fields", None)
        or getattr(item, "__fields__", None)  # Spark's rows.
        or getattr(getattr(item, "dtype", None), "names", None)
        or []
    )
    if not (names or _is_row(item)):
        raise ValueError(
            f"Expected a tuple or a dict. Received: {rows.show(item)}."
        )
    return names, list(item)


def _is_row(value: Any) -> bool:
    """Says whether iterating over `value` gives cells, in a fixed order."""
    return isinstance(value, Iterable) and not isinstance(
        value, str | bytes | Mapping | set | frozenset
    )


def _scalar(cell: Any) -> Any:
    """Unwraps bytes, NumPy's values and pandas' missing value."""
    if type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(cell, "tolist"):
        cell = cell.tolist()
    # A `UnicodeDecodeError` is a `ValueError`, and so gets its row's number.
    return cell.decode() if isinstance(cell, bytes) else cell
