"""Writes results as JSON Lines, CSV or TSV, always in UTF-8."""

import contextlib
import csv
import json
import os
import pathlib
import re
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import IO, Any

from awe_keras._utils import files, terminal

Result = dict[str, Any]
Write = Callable[[list[Result]], object]

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_NOT_WRITTEN = (".xlsx", ".xls", ".parquet", ".gz", ".zip")
_FORMULA = re.compile(r"[\t\r\n]|[\s\0]*[-=+@＝＋－＠]")
_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")


@contextlib.contextmanager
def writer(
    output: str, own: Sequence[str] = (), excel: bool = False
) -> Iterator[Write]:
    """Yields a function that writes results. A file appears only when whole.

    Args:
        output: A path, whose ending chooses the format, or `-`.
        own: The command's own fields, which a table has after the user's.
        excel: Whether a table starts with a byte order mark, without which
            Excel misreads accents.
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
            yield lambda results: _write_json(stream, results)
            return
        # The last result may still bring a new column, so the results wait in
        # a file. The system's temporary folder might be held in memory.
        folder = os.path.dirname(stream.name) or "."
        with tempfile.TemporaryFile("w+", dir=folder) as waiting:
            yield lambda results: print(json.dumps(results), file=waiting)
            stream.write("\ufeff" * excel)
            table = csv.writer(stream, delimiter=_DELIMITERS[suffix])
            table.writerows(map(_cell, row) for row in _rows(waiting, own))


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


@contextlib.contextmanager
def _opened(output: str) -> Iterator[IO[str]]:
    if output == "-":
        yield sys.stdout
        return
    if os.path.isdir(output or "."):
        raise ValueError(f"--output={output} is a folder. Expected a file.")
    # Renaming over a pipe or a device would replace it.
    is_special = os.path.exists(output) and not os.path.isfile(output)
    place = contextlib.nullcontext if is_special else files.atomic_path
    with (
        place(output) as path,
        open(
            path, "w", encoding="utf-8", errors="backslashreplace", newline=""
        ) as stream,
    ):
        yield stream


def _write_json(stream: IO[str], results: list[Result]) -> None:
    print(*map(terminal.json_line, results), sep="\n", file=stream, flush=True)


def _rows(waiting: IO[str], own: Sequence[str]) -> Iterator[list[Any]]:
    """Yields the header, and then the cells of each result."""
    names: Result = {}
    classes: Result = {}
    for result in _results(waiting):
        names.update(dict.fromkeys(result))
        classes = classes or result.get("probabilities", {})
    inputs = {name: None for name in names if name not in own}
    fields = [name for name in own if name in names or name != "gold_label"]
    # Each class's probability gets a column of its own.
    place = fields.index("probabilities")
    before, after = fields[:place], fields[place + 1 :]
    header = [*before, *(f"probability_{name}" for name in classes), *after]
    yield [*renamed(inputs, header), *header]
    for result in _results(waiting):
        yield [
            *map(result.get, [*inputs, *before]),
            *map(result.get("probabilities", {}).get, classes),
            *map(result.get, after),
        ]


def _results(waiting: IO[str]) -> Iterator[Result]:
    waiting.seek(0)
    for line in waiting:
        for result in json.loads(line):
            if "probabilities" not in result:  # The row could not be read.
                result = {"error": f"Line {result['line']}: {result['error']}"}
            yield result


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet shows what follows an apostrophe as text.
        is_formula = _FORMULA.match(value) and not _NUMBER.fullmatch(value)
        return f"'{value}" if is_formula else value
    if isinstance(value, bool | dict | list):
        return terminal.json_line(value)
    return value
