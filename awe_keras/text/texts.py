"""Checks the text that callers pass in."""

import re
import unicodedata
from collections.abc import Iterable

APOSTROPHES = "[’´ʼ]"


def as_pairs(
    premise: str | Iterable[str], hypothesis: str | Iterable[str]
) -> tuple[list[str], list[str]]:
    """Returns two lists of strings of one length."""
    if isinstance(premise, str) and isinstance(hypothesis, str):
        return [premise], [hypothesis]
    premises = as_list("premise", premise)
    hypotheses = as_list("hypothesis", hypothesis)
    if len(premises) != len(hypotheses):
        raise ValueError(
            "Expected as many premises as hypotheses. "
            f"Received: {len(premises)} and {len(hypotheses)}."
        )
    return premises, hypotheses


def as_list(role: str, texts: object) -> list[str]:
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise ValueError(
            f"Expected `{role}` to be a list of strings. "
            f"Received: {type(texts).__name__}."
        )
    items = list(texts)
    for place, text in enumerate(items):
        if not isinstance(text, str):
            raise ValueError(
                f"Expected a string at `{role}[{place}]`. "
                f"Received: {text!r:.40}."
            )
    return items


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
