"""Case folding and patterns as TensorFlow's text ops do them, in Python.

Each Python knows another version of Unicode than those ops, and would split
newer characters differently. So their own tables are shipped, as
`scripts/build_unicode_tables.py` reads them off.
"""

import functools
import json
import pathlib
import re
from typing import Any

FILE = pathlib.Path(__file__).with_suffix(".json")

_CLASS = r"\\p\{(\w+)\}"
_PART = re.compile(rf"{_CLASS}|\\x\{{(\w+)\}}|\\.|.", re.DOTALL)
_LAST_ASCII = 0x7F
# Matches nothing in ASCII text. It stands for an empty set, which `re` refuses.
_NEVER = r"\x80"


def case_fold(text: str) -> str:
    """Unicode's NFKC_Casefold.

    >>> case_fold("ÉTÉ ﬁnal Stra\N{SOFT HYPHEN}ße")
    'été final strasse'
    """
    if text.isascii():
        return text.lower()
    import unicodedata2

    text = text.translate(_folded())
    compose = functools.partial(unicodedata2.normalize, "NFC")
    if compose(text) == text:
        return text
    # unicodedata2 may know newer accents, which the text ops leave alone.
    return _composable_runs().sub(lambda run: compose(run[0]), text)


def class_names(pattern: str) -> list[str]:
    return re.findall(_CLASS, pattern)


def translated(pattern: str, for_ascii: bool) -> re.Pattern[str]:
    """Compiles an RE2 pattern for Python's `re`.

    Args:
        for_ascii: Whether it will only see ASCII text. Its sets of characters
            are then much smaller, which makes it many times quicker.
    """
    parts, in_set = [], False
    for part in _PART.finditer(pattern):
        if name := part[1]:
            ranges = _ranges(name, for_ascii)
            parts.append(ranges if in_set else f"[{ranges}]")
        elif part[2]:
            parts.append(_escaped(int(part[2], 16)))
        else:
            parts.append(part[0])
            in_set = {"[": True, "]": False}.get(part[0], in_set)
    return re.compile("".join(parts), re.ASCII)


def _ranges(name: str, for_ascii: bool) -> str:
    limit = _LAST_ASCII if for_ascii else 0x10FFFF
    ranges = [
        f"{_escaped(first)}-{_escaped(min(last, limit))}"
        for first, last in _tables()["classes"][name]
        if first <= limit
    ]
    return "".join(ranges) or _NEVER


def _escaped(code: int) -> str:
    return rf"\U{code:08x}"


@functools.cache
def _tables() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())


@functools.cache
def _composable_runs() -> re.Pattern[str]:
    ranges = (
        f"{_escaped(first)}-{_escaped(last)}"
        for first, last in _tables()["composable"]
    )
    return re.compile(f"[{''.join(ranges)}]+")


@functools.cache
def _folded() -> dict[int, str]:
    ignored = {
        code: ""
        for first, last in _tables()["ignored"]
        for code in range(first, last + 1)
    }
    changed, folded = _tables()["changed"], _tables()["folded"].split("\n")
    return ignored | dict(zip(map(ord, changed), folded, strict=True))
