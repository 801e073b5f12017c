"""From JSON objects, or lists of cells, to rows."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from awe_keras.data.readers import annotations, columns, contents, names, rows
from awe_keras.data.readers.json_values import Value
from awe_keras.data.readers.records import RowBuilder, take_head
from awe_keras.data.readers.rows import BadRow, Row


def read_rows(
    values: Iterator[Value], builder: RowBuilder
) -> Iterator[Row | BadRow]:
    head = take_head(values)
    layout = _Layout(head, builder)
    for each in itertools.chain(head, values):
        if isinstance(each, BadRow):
            yield each
            continue
        number, value = each
        try:
            if isinstance(value, dict):
                value = annotations.flattened(value)
            cells = list(value.values()) if isinstance(value, dict) else value
            if not cells or all(cell in ("", None) for cell in cells):
                builder.skipped[rows.BLANK] += 1
            elif isinstance(value, dict):
                yield builder.row(number, cells, layout.of_keys(tuple(value)))
            elif cells != layout.header:
                yield builder.row(number, cells, layout.of_width(len(cells)))
        except ValueError as error:
            yield BadRow(number, str(error))
    if layout.no_label and not layout.has_label:
        raise ValueError(f"{builder.name}: {layout.no_label}")


class _Layout:
    """Finds the columns of each row, since rows of JSON need not agree."""

    def __init__(self, head: Sequence[Value], builder: RowBuilder) -> None:
        self._options, self._labelled = builder.options, builder.labelled
        self._columns_in = builder.columns_in
        lists: list[list[Any]] = [
            value for _, value in head if value and isinstance(value, list)
        ]
        self._records = [[str(cell) for cell in cells] for cells in lists]
        has_header = (
            lists
            and lists[0] == self._records[0]
            and (
                columns.find_header(lists[:1], self._options) is not None
                or contents.starts_with_header(self._records)
            )
        )
        self.header = lists[0] if has_header else None
        self.has_label = False
        self.no_label: ValueError | None = None
        self.of_keys = functools.lru_cache(maxsize=64)(self._of_keys)
        self.of_width = functools.lru_cache(maxsize=64)(self._of_width)

    def _of_keys(self, keys: tuple[str, ...]) -> columns.Columns:
        try:
            found = self._columns_in(keys)
        except ValueError as error:
            # `predict` and Label Studio leave out a label that is not there.
            is_task = {"annotation_id", "annotations.choices"} & {*keys}
            if not is_task and not names.holds_predictions(keys):
                raise
            self.no_label = error
            return columns.without_label(keys, self._options)
        self.has_label = True
        return found

    def _of_width(self, width: int) -> columns.Columns:
        if self.header and width != len(self.header):
            raise ValueError(
                f"Expected {len(self.header)} values. Found {width}."
            )
        if self.header:
            return self.of_keys(tuple(self.header))
        if width < 2:
            raise ValueError("Expected a premise and a hypothesis.")
        # An empty cell still holds its place in a list.
        records = [
            [cell.strip() or "-" for cell in cells]
            for cells in self._records
            if len(cells) == width
        ]
        return columns.columns_by_position(
            records or [["-"] * width], self._options, self._labelled
        )
