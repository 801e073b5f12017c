"""Writes results as JSON Lines, CSV or TSV, always in UTF-8."""

import contextlib
import csv
import functools
import json
import os
import pathlib
import re
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import IO, Any

from awe_keras._utils import files, terminal
from awe_keras.data.labels import Prediction
from awe_keras.data.readers.rows import Row

Result = dict[str, Any]
Write = Callable[[list[Result]], None]

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_NOT_WRITTEN = (".xlsx", ".xls", ".parquet", ".gz", ".zip")
_OF_A_PREDICTION = (
    "premise",
    "hypothesis",
    "gold_label",
    "label",
    "probabilities",
    "truncated",
    "error",
)
_PROBABILITY = "probability_"
# Each row of JSON can bring new keys, so the table's width needs a limit.
_MAX_INPUT_COLUMNS = 10_000
_OVERFLOW = "other_columns"
_FORMULA = re.compile(r"[\t\r\n]|[\s\0]*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


def result_of(row: Row, prediction: Prediction) -> Result:
    result = renamed(row.extra, _OF_A_PREDICTION)
    result["premise"] = row.premise
    result["hypothesis"] = row.hypothesis
    if row.label is not None:
        result["gold_label"] = row.label
    result["label"] = prediction.label
    result["probabilities"] = prediction.probabilities
    result["truncated"] = prediction.truncated
    return result


@contextlib.contextmanager
def writer(
    output: str, excel: bool = False, own: Sequence[str] = _OF_A_PREDICTION
) -> Iterator[Write]:
    """Yields a function that writes results. A file appears only when whole.

    Args:
        output: A path, whose ending chooses the format, or `-`.
        excel: Whether a table starts with a byte order mark, without which
            Excel misreads accents.
        own: The columns of a table that come after the user's.
    """
    suffix = pathlib.Path(output).suffix.lower()
    if suffix in _NOT_WRITTEN:
        raise ValueError(
            f"Cannot write {suffix} files. Expected --output to end in .jsonl, "
            ".csv or .tsv."
        )
    if excel and suffix != ".csv":
        raise ValueError("With --excel, expected --output to end in .csv.")
    with _opened(output) as stream:
        if suffix not in _DELIMITERS:
            yield functools.partial(_write_json, stream)
            return
        # Rows wait beside the output, since the system's temporary folder may
        # be held in memory.
        folder = os.path.dirname(stream.name)
        with tempfile.TemporaryFile("w+", dir=folder or ".") as spool:
            table = _Table(spool, own)
            yield table.add
            stream.write("\ufeff" * excel)
            table.write(stream, _DELIMITERS[suffix])


@contextlib.contextmanager
def _opened(output: str) -> Iterator[IO[str]]:
    if output == "-":
        yield sys.stdout
        return
    if os.path.isdir(output or "."):
        raise ValueError(f"--output={output} is a folder. Expected a file.")
    # Renaming over a pipe or a device would replace it.
    is_special = os.path.exists(output) and not os.path.isfile(output)
    with (
        files.failures_named(output),
        contextlib.nullcontext(pathlib.Path(output))
        if is_special
        else files.atomic_path(output) as path,
        open(
            path, "w", encoding="utf-8", errors="backslashreplace", newline=""
        ) as stream,
    ):
        yield stream


def _write_json(stream: IO[str], results: list[Result]) -> None:
    stream.write("\n".join(map(terminal.json_line, results)) + "\n")
    stream.flush()


class _Table:
    """Keeps rows on disk until the last has said which columns there are."""

    def __init__(self, spool: IO[str], own: Sequence[str]) -> None:
        self._spool, self._own = spool, own
        self._inputs: dict[str, None] = {}
        self._classes: list[str] = []
        self._has_gold = False
        self._overflows = False

    def add(self, results: list[Result]) -> None:
        lines = [self._flat(result) for result in results]
        self._spool.write(json.dumps(lines) + "\n")

    def write(self, stream: IO[str], delimiter: str) -> None:
        header = [*self._inputs, *[_OVERFLOW] * self._overflows]
        for name in self._own:
            if name == "probabilities":
                header += self._classes
            elif name != "gold_label" or self._has_gold:
                header.append(name)
        table = csv.writer(stream, delimiter=delimiter)
        table.writerow(map(_cell, header))
        self._spool.seek(0)
        for chunk in self._spool:
            table.writerows(
                map(_cell, map(row.get, header)) for row in json.loads(chunk)
            )

    def _flat(self, result: Result) -> Result:
        if "probabilities" not in result:
            return {"error": f"Line {result['line']}: {result['error']}"}
        flat = {key: result[key] for key in self._own if key in result}
        probabilities = flat.pop("probabilities")
        if not self._classes:
            self._classes = [_PROBABILITY + name for name in probabilities]
        flat |= {_PROBABILITY + name: p for name, p in probabilities.items()}
        self._has_gold |= "gold_label" in flat
        extra = {key: result[key] for key in result if key not in self._own}
        for name, value in renamed(extra, [_OVERFLOW, *self._classes]).items():
            if name in self._inputs or len(self._inputs) < _MAX_INPUT_COLUMNS:
                self._inputs[name] = None
                flat[name] = value
            else:
                self._overflows = True
                flat.setdefault(_OVERFLOW, {})[name] = value
        return flat


def renamed(columns: Result, taken: Collection[str]) -> Result:
    """Puts `input_` before each name that the output needs for itself."""
    kept = {}
    for name, value in columns.items():
        if name in taken:
            name = f"input_{name}"
            while name in columns:
                name = f"input_{name}"
        kept[name] = value
    return kept


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet shows what follows an apostrophe as text.
        is_formula = _FORMULA.match(value) and not _NUMBER.fullmatch(value)
        return f"'{value}" if is_formula else value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, dict | list):
        return terminal.json_line(value)
    return value
