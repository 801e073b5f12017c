"""What the readers of tables take and give, whatever the format."""

import collections
import dataclasses
import math
from collections.abc import Generator, Iterable, Mapping
from typing import Any, NamedTuple

from awe_keras._utils import input_files

# Room for two sentences of 1 MB, with their quotes and escapes.
MAX_ROW_CHARACTERS = 4_000_000
TOO_LONG = f"The row is longer than {MAX_ROW_CHARACTERS:,} characters."
BLANK = "blank"


@dataclasses.dataclass(frozen=True)
class FileOptions:
    """Settings for reading a file whose content does not explain itself.

    Attributes:
        premise_column, hypothesis_column, label_column: A column's name, or
            its number counted from 1.
        label_names: The names of the labels that are written as 0, 1 and so on.
        encoding: A Python codec's name, such as `cp1252`. UTF-8, UTF-16 and
            UTF-32 are recognised without it.
        keep_unlabelled: Whether to keep pairs without a label, for a teacher
            to label.
        label_map: What labels stand for, as `{"yes": "entailment"}` or as
            `"yes=entailment"`. A label that maps to `-` counts as no label.
    """

    premise_column: str | None = None
    hypothesis_column: str | None = None
    label_column: str | None = None
    label_names: tuple[str, ...] = ()
    encoding: str | None = None
    keep_unlabelled: bool = False
    label_map: Mapping[str, str] = dataclasses.field(
        default_factory=dict, hash=False
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "label_names", _names_of(self.label_names))
        object.__setattr__(self, "label_map", _map_of(self.label_map))
        input_files.check_encoding(self.encoding)


def _names_of(given: Any) -> tuple[str, ...]:
    is_list = isinstance(given, Iterable) and not isinstance(
        given, str | Mapping | set | frozenset
    )
    found = tuple(given) if is_list else (None,)
    if not all(isinstance(name, str) and name.strip() for name in found):
        raise ValueError(
            "Expected `label_names` to be a list of names, none of them "
            f"empty. Received: {show(given)}."
        )
    return found


def _map_of(given: Any) -> dict[str, str]:
    entries = given or {}
    if isinstance(entries, str):
        entries = [entry.split("=") for entry in entries.split(",")]
    try:
        return {
            str(old).strip(): ("-" if new is None else new).strip()
            for old, new in dict(entries).items()
        }
    except (AttributeError, TypeError, ValueError):
        raise ValueError(
            "Expected `label_map` to give each label its name, as in "
            '`label_map={"yes": "entailment", "no": "not_entailment"}`. '
            f"Received: {show(given)}."
        ) from None


DEFAULT_OPTIONS = FileOptions()


class BadRow(NamedTuple):
    """A row that cannot be read. `error` is the cause, without the line."""

    line: int
    error: str


# The line that a row starts on, and the row's cells. The cells are a list until
# the header has been found, and then a dict by column name. A record may also
# be a `BadRow`.
Record = tuple[int, Any]


@dataclasses.dataclass
class Table:
    """A table that is being read. Reading its records fills in the rest.

    Attributes:
        name: What messages call the table.
        place: How messages say where a row is.
        has_header: Whether all records have the same columns. It is false if
            each row names its own, as the objects of a JSON file do.
        features: What Hugging Face's `datasets` has stored about each column.
        skipped: How many rows were left out, by reason.
    """

    name: str
    records: Generator[Record, None, None] = dataclasses.field(init=False)
    place: str = "line {}"
    has_header: bool = False
    features: Any = None
    skipped: collections.Counter[str] = dataclasses.field(
        default_factory=collections.Counter
    )

    def error(self, line: int, cause: object) -> ValueError:
        return ValueError(f"{self.name}, {self.place.format(line)}: {cause}")


class Unreadable(str):
    """Stands for a cell without a value. Its text ends "The premise is ..."."""


MISSING = Unreadable("missing, as the row has too few cells")


def value_of(cell: Any) -> Any:
    """Returns a cell that is only passed on, and so may be unreadable."""
    return "" if isinstance(cell, Unreadable) else cell


def is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell or cell.isspace()
    # pandas writes an empty cell as NaN.
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def describe_skipped(skipped: dict[str, int]) -> str:
    """Lists counts with their reasons.

    >>> describe_skipped({"blank": 2, "no gold label": 1580})
    '2 (blank), 1,580 (no gold label)'
    """
    return ", ".join(f"{count:,} ({why})" for why, count in skipped.items())


def show(value: object, limit: int = 60) -> str:
    """Quotes a user's value so that a message stays one short line."""
    text = repr(value[: limit + 1] if isinstance(value, str) else value)
    text = " ".join(text.splitlines())
    return text if len(text) <= limit else f"{text[:limit]}..."


def plain(value: object) -> Any:
    """Returns a cell as JSON can hold it. Dates and the like become text."""
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    return str(value)
