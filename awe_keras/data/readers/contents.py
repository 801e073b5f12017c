"""Judges a table by its first rows, when no column has a known name.

These tests decide between reading the columns by position and asking the user
to name them. They keep ids and unknown headers from being read as sentences.
"""

import re
import statistics
from collections.abc import Sequence

from awe_keras.data import labels
from awe_keras.data.readers import names
from awe_keras.data.readers.label_cells import NO_LABEL, NUMBER

_SENTENCE_END = re.compile(r"""[.!?…。！？]["'”’)]?\s*$""")
_SENTENCE_START = re.compile(
    r"\s*(an?|the|he|she|it|there|they)( \S+){2}", re.I
)
_FIRST_OF_TWO = re.compile(r"[a-z]{3,12}1")
_IDENTIFIER = re.compile(r"\s*(?=\S*\d)[!-~]{1,80}\s*")


def starts_with_header(records: Sequence[Sequence[str]]) -> bool:
    """Says whether the first record looks like names that are not known."""
    first, *others = records
    simple = set(map(names.simplify, first))
    if any(map(is_standard_label, first)):
        return False
    if simple & {"premise", "hypothesis"}:
        return True
    words = {names.simplify(cell) for cell in first if _words(cell) == 1}
    if any(_FIRST_OF_TWO.fullmatch(n) and f"{n[:-1]}2" in words for n in words):
        return True
    rows = [cells for cells in others if len(cells) >= len(first)]
    columns = list(zip(first, *rows, strict=False)) if rows else []
    if sum(_heads_sentences(name, cells) for name, *cells in columns) >= 2:
        return True
    if any(_words(cell) > 3 or cell.endswith(".") for cell in first):
        return False
    if simple & {"label", "goldlabel"}:
        return True
    # A known name may be a word of the data too, but not above sentences.
    if any(
        names.is_known(name) and _usual_words(cells) > 2
        for name, *cells in columns
    ):
        return True
    if any(_heads_labels(name, cells) for name, *cells in columns):
        return True
    # Single words above sentences.
    return (
        bool(others)
        and all(_words(cell) <= 1 for cell in first)
        and all(sum(_words(cell) > 2 for cell in row) >= 2 for row in others)
    )


def could_be_pairs(
    texts: Sequence[Sequence[str]], label: Sequence[str], labelled: bool
) -> bool:
    """Says whether columns fit the roles that their positions give them."""
    if any(all(map(NUMBER.fullmatch, cells)) for cells in texts):
        return False
    lengths = [_usual_words(cells) for cells in texts]
    if max(lengths) > 2 and any(
        all(map(_IDENTIFIER.fullmatch, cells)) for cells in texts
    ):
        return False
    if 2 * len(set(label)) <= len(label) or not _are_sentences(label):
        return True
    # Beside two sentences, a third is a remark that prediction passes on.
    return not labelled and min(lengths) > 2


def is_standard_label(cell: str) -> bool:
    return labels.canonical_label(cell[:50]) in labels.STANDARD


def _heads_sentences(name: str, cells: Sequence[str]) -> bool:
    if not 0 < _words(name) <= 6 or _SENTENCE_START.match(name):
        return False
    if _SENTENCE_END.search(name[-9:]) or NUMBER.fullmatch(name):
        return False
    is_short = _words(name) <= 2 and _usual_words(cells) >= _words(name) + 3
    return is_short or _share_ended(cells) >= 0.8


def _heads_labels(name: str, cells: Sequence[str]) -> bool:
    given = [
        cell.strip() for cell in cells if not NO_LABEL.fullmatch(cell.strip())
    ]
    return (
        bool(given)
        and not NO_LABEL.fullmatch(name.strip())
        and not _is_label_like(name)
        and (
            all(is_standard_label(c) or NUMBER.fullmatch(c) for c in given)
            or (len(given) > 2 and len(labels.usual_meanings(given)) > 1)
        )
    )


def _is_label_like(cell: str) -> bool:
    return (
        is_standard_label(cell)
        or bool(NUMBER.fullmatch(cell.strip()))
        or bool(labels.usual_meanings([cell.strip()]))
    )


def _are_sentences(cells: Sequence[str]) -> bool:
    if any(map(_is_label_like, cells)):
        return False
    words = _usual_words(cells)
    return (
        words > 4
        or (words > 1 and _share_ended(cells) >= 0.8)
        or (words > 2 and len(set(cells)) == len(cells) > 4)
    )


def _share_ended(cells: Sequence[str]) -> float:
    return statistics.mean(bool(_SENTENCE_END.search(c[-9:])) for c in cells)


def _usual_words(cells: Sequence[str]) -> float:
    return statistics.median(map(_words, cells))


def _words(cell: str) -> int:
    return len(cell.split(maxsplit=20))
