"""What a reader of pairs takes and gives, whatever the format."""

import collections
import dataclasses
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple

from awe_keras.data.labels import STANDARD, canonical_label
from awe_keras.data.pairs import Pairs

# Room for two sentences of 1 MB, with their quotes and escapes.
MAX_ROW_CHARACTERS = 4_000_000
TOO_LONG = f"The row is longer than {MAX_ROW_CHARACTERS:,} characters."

# Reasons in `Pairs.skipped`.
BLANK = "blank"
ABOVE_HEADER = "above the header"
REPEATED_HEADER = "repeated header"
NO_GOLD_LABEL = "no gold label"
EMPTY_TEXT = "empty text"

NUMBER = re.compile(r"[-+]?\d{1,18}(?:[.,]\d+)?")
_NO_LABEL = re.compile(r"|[-–—]|-1(?:[.,]0+)?|#?n/?a|nan|null|\\n", re.I)
_STRAY_ENDS = re.compile(r"""^[\s'"\u200b]+|[\s'".\0\u200b]+$""")
_MAX_REMEMBERED_LABELS = 1000
_MAX_LABEL_CHARACTERS = 200


@dataclasses.dataclass(frozen=True)
class FileOptions:
    """What to tell a reader when it cannot tell from the file.

    Attributes:
        premise_column: A column's name, or its number counted from 1. So are
            `hypothesis_column` and `label_column`.
        label_names: The names of the bare-number labels 0, 1 and so on.
        encoding: A Python codec's name. By default it is detected.
        keep_unlabelled: Whether pairs need no label, as a teacher gives one.
    """

    premise_column: str | None = None
    hypothesis_column: str | None = None
    label_column: str | None = None
    label_names: tuple[str, ...] = ()
    encoding: str | None = None
    keep_unlabelled: bool = False

    def __post_init__(self) -> None:
        names = self.label_names
        if isinstance(names, str) or not all(
            isinstance(name, str) and name.strip() for name in names
        ):
            raise ValueError(
                "Expected `label_names` to be a list of names, none of them "
                f"empty. Received: {names!r}."
            )
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(
                f"Unknown `encoding` {self.encoding!r}. Expected a name such "
                "as utf-8, utf-16 or cp1252."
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


class LabelReader:
    """Turns cells into label names, or into None where there is no label.

    Labels that differ only in letter case get the spelling that came first.
    Unless `strict`, a number without a name is kept: prediction only passes
    labels on.

    >>> read = LabelReader(("entails", "Other"))
    >>> read(0), read("1.0"), read("OTHER"), read("-")
    ('entailment', 'Other', 'Other', None)
    """

    def __init__(self, names: Iterable[str] = (), strict: bool = True) -> None:
        self._strict = strict
        self._spellings: dict[str, str] = {}
        self._known: dict[str, str | None] = {}
        self._names = [self.spelling_of(name) for name in names]

    def __call__(self, cell: object) -> str | None:
        if not isinstance(cell, str):
            if not isinstance(cell, int | float | None):
                raise ValueError(f"Expected one label. Received: {show(cell)}.")
            cell = "" if cell is None else str(cell).lower()
        if cell in self._known:
            return self._known[cell]
        if len(cell) > _MAX_LABEL_CHARACTERS:
            if not self._strict:
                return cell
            raise ValueError(f"The label {show(cell)} is too long for a label.")
        label = self._read(cell.strip())
        # The cap keeps memory constant on a column of free text.
        if len(self._known) < _MAX_REMEMBERED_LABELS:
            self._known[cell] = label
        return label

    def spelling_of(self, text: str) -> str:
        # "Neutral." or full-width letters must not become a class of their own.
        tidy = _STRAY_ENDS.sub("", unicodedata.normalize("NFKC", text))
        if (label := canonical_label(tidy)) in STANDARD:
            return label
        label = unicodedata.normalize("NFC", text).strip()
        if len(self._spellings) < _MAX_REMEMBERED_LABELS:
            self._spellings.setdefault(label.casefold(), label)
        return self._spellings.get(label.casefold(), label)

    def _read(self, text: str) -> str | None:
        if _NO_LABEL.fullmatch(text):
            return None
        if not NUMBER.fullmatch(text):
            return self.spelling_of(text)
        number = float(text.replace(",", "."))
        if number.is_integer() and 0 <= number < len(self._names):
            return self._names[int(number)]
        if not self._strict:
            return text
        if self._names:
            raise ValueError(
                f"The label {text} has no name: `label_names` covers the "
                f"whole numbers 0 to {len(self._names) - 1}."
            )
        raise ValueError(
            f"The label {text} is a bare number, and data sets number their "
            "classes differently. Name the labels 0, 1, ... in order, such as "
            '`label_names=["entailment", "neutral", "contradiction"]`.'
        )


def collect(
    rows: Iterable[Row],
    skipped: collections.Counter[str],
    name: str,
    options: FileOptions,
) -> Pairs:
    """Keeps the rows that can be learnt from, and counts the others."""
    premises, hypotheses, labels = [], [], []
    for row in rows:
        if not row.label and options.keep_unlabelled:
            _refuse_stray_labels(row, name)
        if row.label is None:
            skipped[NO_GOLD_LABEL] += 1
        elif not row.premise or not row.hypothesis:
            skipped[EMPTY_TEXT] += 1
        else:
            premises.append(row.premise)
            hypotheses.append(row.hypothesis)
            labels.append(row.label)
    if not labels:
        why = f" Skipped rows: {describe_skipped(skipped)}." if skipped else ""
        kind = "pairs" if options.keep_unlabelled else "labelled pairs"
        raise ValueError(f"{name} has no {kind}.{why}")
    return Pairs(premises, hypotheses, labels, dict(skipped))


def _refuse_stray_labels(row: Row, name: str) -> None:
    """Keeps a teacher from silently replacing labels in an unknown column."""
    for column, cell in row.extra.items():
        if isinstance(cell, str) and canonical_label(cell[:40]) in STANDARD:
            raise ValueError(
                f"{name} has pairs without a label, but labels in the column "
                f"{show(column)}. Name it with `label_column`, or remove it."
            )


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
