"""Checks the text that callers pass in."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

APOSTROPHES = "[’´ʼ]"
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


def as_pairs(
    premise: str | Iterable[str], hypothesis: str | Iterable[str]
) -> tuple[list[str], list[str]]:
    """Returns two lists of strings of one length."""
    if isinstance(premise, str) and isinstance(hypothesis, str):
        return [premise], [hypothesis]
    for role, side in [("premise", premise), ("hypothesis", hypothesis)]:
        if isinstance(side, set | frozenset) and len(side) > 1:
            raise ValueError(
                f"Expected `{role}` to be a list: a set has no order."
            )
    premises = as_list("premise", premise)
    hypotheses = as_list("hypothesis", hypothesis)
    if len(premises) != len(hypotheses):
        raise ValueError(
            "Expected as many premises as hypotheses. "
            f"Received: {len(premises)} and {len(hypotheses)}."
        )
    return premises, hypotheses


def as_list(role: str, texts: object) -> list[str]:
    """Returns the strings of an iterable, or of a table of one column."""
    if isinstance(texts, Mapping):
        raise ValueError(
            f"Expected `{role}` to be a list of strings. Received: a dict. "
            "Pass its `.values()`, or its `.keys()` if those are the texts."
        )
    if (table := columns_of(texts)) is not None:
        if len(table) != 1:
            raise ValueError(
                f"Expected `{role}` to be one column. Received a table with "
                f"the columns {list(table)!r:.80}."
            )
        (texts,) = table.values()
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise ValueError(
            f"Expected `{role}` to be a list of strings. "
            f"Received: {type(texts).__name__}."
        )
    items = _values(texts)
    for place, text in enumerate(items):
        if not isinstance(text, str):
            raise ValueError(
                f"Expected a string at `{role}[{place}]`. "
                f"Received: {text!r:.40}."
            )
    return items


def columns_of(table: Any) -> dict[Any, list[Any]] | None:
    """Returns the columns of a pandas, polars, Arrow or Hugging Face table.

    Anything else gives None. Such a table needs its own reader, because
    iterating over it gives its column names or its columns, and not its rows.
    """
    if not hasattr(table, "__len__") or getattr(table, "ndim", 2) != 2:
        return None
    is_arrow = hasattr(type(table), "column_names")
    names = table.column_names if is_arrow else getattr(table, "columns", None)
    if names is None:
        return None
    if len(set(names)) < len(names):
        raise ValueError(f"A column's name is repeated: {list(names)!r:.80}.")
    return {name: _values(table[name]) for name in names}


def _values(column: Any) -> list[Any]:
    is_arrow = hasattr(type(column), "to_pylist")
    return column.to_pylist() if is_arrow else list(column)


def has_letter_or_digit(text: str) -> bool:
    return bool(_LETTER_OR_DIGIT.search(text))


def fold(word: str) -> str:
    """Returns `word` as the tokenizer spells it.

    >>> [fold(word) for word in ["ÉTÉ", "Straße", "N’T"]]
    ['été', 'strasse', "n't"]
    """
    if word.isascii():
        return word.lower()
    word = re.sub(APOSTROPHES, "'", word)
    # Case folding can undo the normal form, so it is applied on both sides.
    folded = unicodedata.normalize("NFKC", word).casefold()
    return unicodedata.normalize("NFKC", folded)
