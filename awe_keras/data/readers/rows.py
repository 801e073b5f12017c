"""What a reader of pairs takes and gives, whatever the format."""

import dataclasses
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from awe_keras.data.readers import names

# Room for two sentences of 1 MB, with their quotes and escapes.
MAX_ROW_CHARACTERS = 4_000_000
TOO_LONG = f"The row is longer than {MAX_ROW_CHARACTERS:,} characters."
BAD_BYTES = (
    "The text is not in the expected encoding. Save the file as UTF-8, or name "
    'its encoding, such as `encoding="cp1252"` for a CSV from Excel on Windows.'
)

# Reasons in `Pairs.skipped`.
BLANK = "blank"
ABOVE_HEADER = "above the header"
REPEATED_HEADER = "repeated header"
NO_GOLD_LABEL = "no gold label"
EMPTY_TEXT = "empty text"


@dataclasses.dataclass(frozen=True)
class FileOptions:
    """Settings for reading a file whose content does not explain itself.

    Attributes:
        premise_column: A column's name, or its number counted from 1. So are
            `hypothesis_column` and `label_column`.
        label_names: The names of the bare-number labels 0, 1 and so on.
        encoding: A Python codec's name, such as `cp1252`. UTF-8, UTF-16 and
            UTF-32 need none.
        keep_unlabelled: Whether pairs need no label, as a teacher gives one.
        label_map: What labels stand for, as `{"yes": "entailment"}` or as
            `"yes=entailment"`. Rows whose label maps to `-` have none.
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
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(
                f"Unknown `encoding` {self.encoding!r}. Expected a name such "
                "as utf-8, utf-16 or cp1252."
            ) from None

    def is_named_in(self, role: str, header: Sequence[str]) -> bool:
        """Says whether a header has one of the usual names for a role."""
        return bool(names.columns_for(role, header))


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
    try:
        entries = given or {}
        if isinstance(entries, str) and entries.lstrip().startswith("{"):
            entries = json.loads(entries)
        elif isinstance(entries, str):
            parts = entries.split(",")
            entries = [re.split("=" if "=" in p else ":", p) for p in parts]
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


class Row(NamedTuple):
    """One pair, with the line it starts on and its other columns."""

    line: int
    premise: str
    hypothesis: str
    label: str | None
    extra: dict[str, Any]


class BadRow(NamedTuple):
    """A row that cannot be read. `error` is the cause, without the line."""

    line: int
    error: str


class Unreadable(str):
    """A spreadsheet's cell without a value. The text says why."""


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
