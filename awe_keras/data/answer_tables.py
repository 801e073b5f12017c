"""Reads rows of sources and answers from files and from Python's tables."""

import contextlib
import dataclasses
import functools
import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from awe_keras._utils import input_files
from awe_keras.data import answer_cells, answer_columns, pair_files, tables
from awe_keras.data.answer_columns import (
    CLAIM,
    LABEL,
    QUESTION,
    SOURCE,
    AnswerOptions,
)
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.data.readers import annotations, label_cells, names
from awe_keras.data.readers.columns import Columns
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import TOO_LONG, BadRow, Row, show

_NO_OPTIONS = AnswerOptions()


class Entry(NamedTuple):
    """One row of a table.

    Attributes:
        label: As the table has it. Its meaning is `answer.supported`.
        extra: The cells of the other columns.
        error: Why the answer cannot be read. Its claim is then empty.
    """

    line: int
    answer: AnswerRow
    label: str | None
    extra: dict[str, Any]
    error: str | None = None


class Table(NamedTuple):
    """`name` is for messages, and `columns` says which columns were read."""

    name: str
    columns: str
    entries: list[Entry]


def read(data: Any, options: AnswerOptions = _NO_OPTIONS) -> Table:
    """Takes a path, `-`, or any table that `tables.pairs_from` takes."""
    is_file = isinstance(data, str | os.PathLike)
    reader = _Reader(
        input_files.name_of(data) if is_file else "The data", options
    )
    records = reader.of_file(data) if is_file else reader.of_objects(data)
    if not any(isinstance(each, Row) for each in records):
        cause = f" {TOO_LONG}" * bool(records)
        raise ValueError(f"{reader.name} has no rows.{cause}")
    try:
        keys = reader.keys_of_roles(records)
    except ValueError as error:
        raise ValueError(f"{reader.name}: {error}") from None
    used = ", ".join(
        f"{word} from {show(keys[role], 30)}"
        for role, word in answer_columns.WORDS.items()
        if role in keys
    )
    return Table(reader.name, used, reader.entries(records, keys))


def labelled_rows(data: Any) -> list[AnswerRow]:
    """Returns the rows that have a label, with what else they can teach."""
    table = read(data)
    found = []
    for line, answer, _, extra, error in table.entries:
        if answer.supported is None:
            continue
        try:
            if error:
                raise ValueError(error)
            spans = extra.get("unsupported_spans")
            taught = answer._replace(
                unsupported_spans=answer_cells.spans_in(spans, answer.claim),
                contradicted=answer_cells.truth_in(extra.get("contradicted")),
                talk=answer_cells.truth_in(extra.get("talk")),
            )
        except ValueError as cause:
            raise ValueError(f"{table.name}, line {line}: {cause}") from None
        found.append(taught)
    if not found:
        raise ValueError(
            f"{table.name} has no labels. Expected true or false in a column "
            "named supported."
        )
    if left_out := len(table.entries) - len(found):
        logging.getLogger(__name__).warning(
            "%s: rows left out for want of a label: %d.", table.name, left_out
        )
    return found


class _Reader(RowBuilder):
    """Keeps every cell in `Row.extra`, and chooses the columns at the end.

    Only then is it known which columns are empty, and which keys rows of JSON
    have between them.
    """

    options: AnswerOptions

    def __init__(self, name: str, options: AnswerOptions) -> None:
        super().__init__(name, options, labelled=False)
        # Each column's name in the header, by a key that no other column has.
        self._names: dict[str, str] = {}
        self._keys = functools.cache(self._new_keys)
        self._features: object = None

    def columns_in(self, header: Sequence[str]) -> Columns:
        return Columns(0, 0, None, (), tuple(header))

    def use_stored_names(self, features: object, found: Columns) -> None:
        self._features = features

    def row(self, line: int, cells: Sequence[Any], found: Columns) -> Row:
        self.used = self.used or found
        keyed = dict(zip(self._keys(found.header), cells, strict=False))
        return Row(line, "", "", None, keyed)

    def _new_keys(self, header: tuple[str, ...]) -> list[str]:
        keys: dict[str, str] = {}
        for number, name in enumerate(header, 1):
            key = name.strip() or f"column_{number}"
            while key in keys:
                key = f"{key}_{number}"
            keys[key] = name
        self._names |= keys
        return list(keys)

    def of_file(self, path: Any) -> list[Row | BadRow]:
        input_files.check_exists(path)
        records = []
        with contextlib.closing(pair_files.RowStream(path, self)) as stream:
            for each in stream:
                # After a stray quote or separator, no row can be trusted.
                if isinstance(each, BadRow) and each.error != TOO_LONG:
                    raise self.error(*each)
                records.append(each)
        return records

    def of_objects(self, data: Any) -> list[Row | BadRow]:
        self._features = getattr(data, "features", None)
        return [
            self.row(line, cells, self.columns_in(keys or AnswerRow._fields))
            for line, (keys, cells) in enumerate(tables.cells_of(data), 1)
        ]

    def keys_of_roles(self, records: list[Row | BadRow]) -> dict[str, str]:
        keys, header = list(self._names), list(self._names.values())
        options = self.options
        if self.used and not any(header):  # The cells showed the columns.
            places = self.used.premise, self.used.hypothesis, self.used.label
            numbers: dict[str, Any] = {
                f"{role}_column": None if place is None else str(place + 1)
                for role, place in zip(names.ROLES, places, strict=True)
            }
            options = dataclasses.replace(options, **numbers)

        def is_filled(place: int) -> bool:
            return not all(
                answer_cells.is_blank(each.extra.get(keys[place]))
                for each in records
                if isinstance(each, Row)
            )

        found = answer_columns.find(header, options, is_filled)
        return {role: keys[place] for role, place in found.items()}

    def entries(
        self, records: list[Row | BadRow], keys: Mapping[str, str]
    ) -> list[Entry]:
        column = keys.get(LABEL, "")
        labels = self._labels(records, column)
        meanings = answer_cells.meanings_of(
            set(filter(None, labels)), names.simplify(column) == "supported"
        )
        return [
            _entry(each, keys, label, meanings.get(label or ""))
            for each, label in zip(records, labels, strict=True)
        ]

    def _labels(
        self, records: list[Row | BadRow], column: str
    ) -> list[str | None]:
        features = self._features if isinstance(self._features, Mapping) else {}
        stored = label_cells.stored_names(features.get(column))
        given = self.options.label_names
        self._name_labels(label_cells.agreed_names(given, stored, self.name))
        return [
            self._label(each.extra.get(column))
            if isinstance(each, Row) and not annotations.is_rejected(each.extra)
            else None
            for each in records
        ]


def _entry(
    record: Row | BadRow,
    keys: Mapping[str, str],
    label: str | None,
    supported: bool | None,
) -> Entry:
    unread = AnswerRow([], "", supported)
    if isinstance(record, BadRow):
        return Entry(record.line, unread, None, {}, record.error)
    cells = {role: record.extra.pop(key, None) for role, key in keys.items()}
    try:
        answer = AnswerRow(
            answer_cells.source_in(cells[SOURCE]),
            answer_cells.text_in(cells[CLAIM], "claim"),
            supported,
            answer_cells.text_in(cells.get(QUESTION), "question") or None,
        )
    except ValueError as error:
        return Entry(record.line, unread, label, record.extra, str(error))
    return Entry(record.line, answer, label, record.extra)
