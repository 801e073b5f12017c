"""What the cells of a table of answers stand for."""

import ast
import json
import re
import warnings
from collections.abc import Collection
from typing import Any

from awe_keras.data import labels
from awe_keras.data.readers.rows import Unreadable, is_blank, plain, show

_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
# NumPy writes no commas, so Python would join its strings into one.
_ARRAY_OF_STRINGS = re.compile(rf"\[(?:\s*+(?:{_STRING.pattern}))++\s*\]")
_JSON_RECORDS = re.compile(r'\s*(\{|\[\s*[{\[])\s*"')
_TRUTH_VALUES = {"true": True, "false": False}
# These hold only in a column named "supported". Elsewhere, 0 is often
# entailment.
_NUMBERS = {"1": True, "1.0": True, "0": False, "0.0": False}


def text_in(cell: Any, role: str) -> str:
    if isinstance(cell, Unreadable):
        raise ValueError(f"The {role} is {cell}.")
    if is_blank(cell):
        return ""
    if not isinstance(cell, str | int | float):
        raise ValueError(
            f"Expected the {role} to be text. Received: {show(cell)}."
        )
    return str(cell)


def source_in(cell: Any) -> Any:
    """Reads a source. An empty cell gives an empty list: nothing was retrieved.

    >>> source_in("['A.' 'B.']"), source_in("[1] A."), source_in(None)
    (['A.', 'B.'], '[1] A.', [])
    """
    if not isinstance(cell, str | int | float | None):
        return cell
    text = text_in(cell, "source")
    # `check` reads records in JSON itself, with their numbers as written.
    return text if _JSON_RECORDS.match(text) else _value_in(text) or []


def spans_in(cell: Any, claim: str) -> list[tuple[int, int]] | None:
    if is_blank(cell):
        return None
    try:
        spans = [
            (each["start"], each["end"]) if isinstance(each, dict) else each
            for each in (_value_in(cell) if isinstance(cell, str) else cell)
        ]
        if all(0 <= start <= end <= len(claim) for start, end in spans):
            return [(int(start), int(end)) for start, end in spans]
    except (KeyError, TypeError, ValueError):
        pass
    raise ValueError(
        "Expected `unsupported_spans` to be a list of [start, end] within the "
        f"claim's {len(claim):,} characters. Received: {show(cell)}."
    )


def truth_in(cell: Any) -> bool | None:
    if isinstance(cell, str):
        return _TRUTH_VALUES.get(cell.strip().lower())
    return cell if isinstance(cell, bool) else None


def meanings_of(
    found: Collection[str], is_named_supported: bool
) -> dict[str, bool]:
    """Says, for each label in a column, whether it means supported."""
    if is_named_supported and {*found} <= _NUMBERS.keys():
        return _NUMBERS
    others = sorted({*found}.difference(labels.STANDARD))
    usual = labels.usual_meanings(others)
    if others and not usual:
        raise ValueError(
            f"Cannot tell which of the labels {show(others)} mean supported. "
            "Write true and false, or give the command "
            "--label_map=good=entailment,bad=not_entailment."
        )
    return {each: usual.get(each, each) == labels.ENTAILMENT for each in found}


def _value_in(cell: str) -> Any:
    """Reads a list or a dict that was written as text. Other text stays."""
    text = cell.strip()
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return cell
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    if _ARRAY_OF_STRINGS.fullmatch(text):
        text = f"[{', '.join(_STRING.findall(text))}]"
    try:
        with warnings.catch_warnings(action="ignore"):  # Unknown escapes warn.
            value = ast.literal_eval(text)
    except (SyntaxError, TypeError, ValueError, MemoryError, RecursionError):
        return cell
    return plain(value) if isinstance(value, list | dict) else cell
