"""Reads rows of sources and answers from files and from Python's tables."""

import contextlib
import dataclasses
import os
from typing import Any, NamedTuple

from awe_keras._utils import console
from awe_keras.data import answer_cells
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.data.readers import (
    annotations,
    columns,
    label_cells,
    python_tables,
    rows,
    table_files,
)
from awe_keras.data.readers.rows import BadRow, FileOptions, Record, Table

# The source is the premise, and the claim is the hypothesis. The names include
# those of RAGAS and DeepEval. `columns.PAIR_NAMES` explains how they are read.
_NAMES = {
    "premise": [
        "premise+hypothesis",
        "source+claim",
        "source sources retrievedcontexts retrievedcontext retrievalcontext "
        "contexts context passages passage documents document docs doc",
        *columns.PAIR_NAMES["premise"],
    ],
    "hypothesis": [
        "hypothesis+premise",
        "claim",
        "answer response actualoutput reply",
        "output summary",
        # A question asserts nothing, so as a claim it would always pass.
        *(n for n in columns.PAIR_NAMES["hypothesis"] if "question+" not in n),
    ],
    "label": ["supported", *columns.PAIR_NAMES["label"]],
    "question": ["question userinput", "query", "input"],
}


@dataclasses.dataclass(frozen=True)
class AnswerOptions(FileOptions):
    """`premise_column` names the source, and `hypothesis_column` the claim."""

    question_column: str | None = None


_NO_OPTIONS = AnswerOptions()


class Entry(NamedTuple):
    """One row of a table.

    Attributes:
        label: The label as the table has it. `answer.supported` is its meaning.
        extra: The cells of the other columns.
        error: Why the answer cannot be read. Its claim is then empty.
    """

    line: int
    answer: AnswerRow
    label: str | None
    extra: dict[str, Any]
    error: str | None = None


class Answers(NamedTuple):
    """A table's rows, and the column that each role was read from."""

    table: Table
    columns: dict[str, str]
    entries: list[Entry]


def read(data: Any, options: AnswerOptions = _NO_OPTIONS) -> Answers:
    """Takes a path, `-`, or any table that `tables.pairs_from` takes."""
    finder = columns.Finder(options, _NAMES)
    if isinstance(data, str | os.PathLike):
        table = table_files.read(data, finder)
    else:
        table = python_tables.read(data, finder, AnswerRow._fields)
    with contextlib.closing(table.records):
        records = list(table.records)
    for record in records:
        # After a stray quote or separator, no row can be trusted.
        if isinstance(record, BadRow) and record.error != rows.TOO_LONG:
            raise table.error(*record)
    good = [each[1] for each in records if not isinstance(each, BadRow)]
    if not good:
        raise ValueError(f"{table.name} has no rows that can be read.")
    try:
        found = finder.find(_header(good, finder))
    except ValueError as error:
        raise ValueError(f"{table.name}: {error}") from None
    column = found.get("label", "")
    read_label = label_cells.reader_for(table, column, options, strict=False)
    entries = [_entry(record, found, read_label) for record in records]
    meanings = answer_cells.meanings_of(
        {entry.label for entry in entries if entry.label},
        is_named_supported=columns.simplify(column) == "supported",
    )
    for place, entry in enumerate(entries):
        answer = entry.answer._replace(
            supported=meanings.get(entry.label or "")
        )
        entries[place] = entry._replace(answer=answer)
    return Answers(table, found, entries)


def labelled_rows(data: Any) -> list[AnswerRow]:
    """Returns the rows that have a label, with all that they can teach."""
    table, _, entries = read(data)
    found = []
    for line, answer, _, extra, error in entries:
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
            raise table.error(line, cause) from None
        found.append(taught)
    if not found:
        raise ValueError(
            f"{table.name} has no labels. Expected true or false in a column "
            "named supported."
        )
    if left_out := len(entries) - len(found):
        console.warn(
            f"{table.name}: rows left out without a label: {left_out}."
        )
    return found


def _header(good: list[dict[str, Any]], finder: columns.Finder) -> list[str]:
    """Returns the names of all the rows' columns, but for a misleading one.

    DeepEval writes `context`, which is what should have been retrieved, beside
    `retrieval_context`. The second is the source unless it is empty.
    """
    header = list(dict.fromkeys(name for cells in good for name in cells))
    names = {columns.simplify(name): name for name in header}
    ideal, retrieved = names.get("context"), names.get("retrievalcontext")
    if ideal and retrieved and not finder.chosen("premise"):
        is_empty = all(rows.is_blank(cells.get(retrieved)) for cells in good)
        # An empty name keeps the numbers of the other columns.
        header[header.index(retrieved if is_empty else ideal)] = ""
    return header


def _entry(
    record: Record, found: dict[str, str], read_label: label_cells.LabelReader
) -> Entry:
    unread = AnswerRow([], "")
    if isinstance(record, BadRow):
        return Entry(record.line, unread, None, {}, record.error)
    line, cells = record
    own = {role: cells.pop(name, None) for role, name in found.items()}
    extra = {name: rows.value_of(cell) for name, cell in cells.items()}
    is_rejected = annotations.is_rejected(extra)
    label = None if is_rejected else read_label(rows.value_of(own.get("label")))
    question = own.get("question")
    question = None if question is rows.MISSING else question
    try:
        answer = AnswerRow(
            answer_cells.source_in(own["premise"]),
            answer_cells.text_in(own["hypothesis"], "claim"),
            question=answer_cells.text_in(question, "question") or None,
        )
    except ValueError as error:
        return Entry(line, unread, label, extra, str(error))
    return Entry(line, answer, label, extra)
