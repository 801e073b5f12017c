"""Turns the cells of a label column into the names of classes."""

import functools
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from awe_keras._utils import console
from awe_keras.data.labels import ENTAILMENT, STANDARD, canonical_label
from awe_keras.data.readers.rows import FileOptions, Table, show

NUMBER = re.compile(r"[-+]?\d{1,18}(?:[.,]\d+)?")

_NO_LABEL = re.compile(r"|[-–—]|-1(?:[.,]0+)?|#?n/?a|nan|null|\\n", re.I)
_STRAY_ENDS = re.compile(r"""^[\s'"\u200b]+|[\s'".\0\u200b]+$""")
_PLACEHOLDER = re.compile(r"(label_?)?\d+", re.I)
# This keeps memory constant if the column holds free text.
_MAX_REMEMBERED_LABELS = 1000
_MAX_LABEL_CHARACTERS = 200


class LabelReader:
    """Turns a cell into a label's name, or into None if it holds no label.

    Labels that differ only in letter case get the spelling that came first.
    Without `strict`, a cell that is not a valid label is returned as text,
    since prediction only copies labels to its output.

    >>> read = LabelReader(("entails", "Other"), label_map={"no": "neutral"})
    >>> read(0), read("1.0"), read(["OTHER"]), read("-"), read("No")
    ('entailment', 'Other', 'Other', None, 'neutral')
    """

    def __init__(
        self,
        names: Iterable[str] = (),
        strict: bool = True,
        label_map: Mapping[str, str] | None = None,
    ) -> None:
        self._strict = strict
        self._spellings: dict[str, str] = {}
        self._map = {_key(old): new for old, new in (label_map or {}).items()}
        self._names = [self._meant_by(name) for name in names]
        self._cached = functools.lru_cache(_MAX_REMEMBERED_LABELS)(self._read)

    def __call__(self, cell: object) -> str | None:
        # Annotation tools give a list, in case several labels were ticked.
        if isinstance(cell, list) and len(cell) <= 1:
            cell = cell[0] if cell else None
        if isinstance(cell, int | float):
            cell = str(cell).lower()
        text = "" if cell is None else cell
        if isinstance(text, str) and len(text) <= _MAX_LABEL_CHARACTERS:
            return self._cached(text.strip())
        if self._strict:
            raise ValueError(
                f"Expected one label, of at most {_MAX_LABEL_CHARACTERS} "
                f"characters. Received: {show(cell)}."
            )
        return text if isinstance(text, str) else json.dumps(text)

    def spelling_of(self, text: str) -> str:
        # "Neutral." or full-width letters must not become a class of their own.
        tidy = _STRAY_ENDS.sub("", unicodedata.normalize("NFKC", text))
        if is_standard(tidy):
            return canonical_label(tidy)
        label = unicodedata.normalize("NFC", text).strip()
        if len(self._spellings) < _MAX_REMEMBERED_LABELS:
            self._spellings.setdefault(label.casefold(), label)
        return self._spellings.get(label.casefold(), label)

    def _meant_by(self, text: str) -> str | None:
        mapped = self._map.get(_key(text))
        if mapped is not None and _NO_LABEL.fullmatch(mapped):
            return None
        return self.spelling_of(mapped or text)

    def _read(self, text: str) -> str | None:
        if _key(text) in self._map:
            return self._meant_by(text)
        if _NO_LABEL.fullmatch(text):
            return None
        if not NUMBER.fullmatch(text):
            return self.spelling_of(text)
        number = float(text.replace(",", "."))
        if number.is_integer() and 0 <= number < len(self._names):
            return self._names[int(number)]
        if not self._strict:
            return text
        if not number.is_integer():
            raise ValueError(
                f"The label {text} is a score, and these models choose among "
                "classes. Turn the scores into class names first, such as "
                "entailment above a threshold and not_entailment below it."
            )
        raise ValueError(
            f"The label {text} has no name, and data sets number their classes "
            "differently. Name the labels 0, 1, ... in order, such as "
            '`label_names=["entailment", "neutral", "contradiction"]`, or '
            "give each its name with `label_map`."
        )


def is_standard(cell: str) -> bool:
    return canonical_label(cell[:50]) in STANDARD


def reader_for(
    table: Table, column: str | None, options: FileOptions, strict: bool
) -> LabelReader:
    """Returns a reader that also knows the names that the table has stored."""
    features = table.features if isinstance(table.features, Mapping) else {}
    given, stored = options.label_names, stored_names(features.get(column))
    if given and stored:
        _check_renaming(given, stored, table.name)
    return LabelReader(given or stored, strict, options.label_map)


def stored_names(feature: Any) -> tuple[str, ...]:
    """Returns the names in a `ClassLabel` of Hugging Face or TFDS.

    Names such as `LABEL_0` say nothing, and count as none.
    """
    is_json = isinstance(feature, dict)
    found = feature.get("names") if is_json else getattr(feature, "names", None)
    found = tuple(map(str, found)) if isinstance(found, list) else ()
    return () if all(map(_PLACEHOLDER.fullmatch, found)) else found


def _check_renaming(
    given: Sequence[str], stored: Sequence[str], source: str
) -> None:
    """`label_names` may rename a table's own classes, but not mix them up."""
    ours, theirs = list(map(_key, given)), list(map(_key, stored))
    if ours == theirs:
        return
    message = (
        f"{source} names its labels {show(list(stored), 120)}, but "
        f"`label_names` has {show(list(given), 120)}."
    )
    for new, old in zip(ours, theirs, strict=False):
        is_moved = new in theirs and old in ours
        is_opposite = {new, old} <= {*STANDARD} and ENTAILMENT in (new, old)
        if new != old and (is_moved or is_opposite):
            raise ValueError(
                f"{message} Leave it out, or rename them with `label_map`."
            )
    console.warn(f"{message} Your names are used.")


def _key(text: str) -> str:
    """Gives one form to the spellings of a label: 1 and 1.0, Yes and YES."""
    text = unicodedata.normalize("NFKC", text).strip()
    if NUMBER.fullmatch(text):
        return str(float(text.replace(",", ".")))
    return canonical_label(text).casefold()
