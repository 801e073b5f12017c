"""Finds all the exact facts of a text."""

import re

from awe_keras.applications.check.facts import addresses, amounts, dates
from awe_keras.applications.check.facts.fact import Fact
from awe_keras.text import number_rules

# These quick searches let most sentences skip the slow, exact patterns.
_MAY_HAVE_DATE = re.compile(
    r"\d[-/.]\d\d?[-/.]\d|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec"
)
_MAY_HAVE_TIME = re.compile(r"\d(?::\d| ?[ap]\.?m| o'c)")
_DIGIT = re.compile(r"[\d¼½¾⅓⅔]")
_ONE_UNIT = re.compile(r" an? (?:day|hour|week|month|year|minute|mile)")
_TIME_WORDS = frozenset([b"noon", b"midday", b"midnight"])
_NUMBER_WORDS = frozenset(
    map(str.encode, [*number_rules.VALUES, *number_rules.ZEROS, "dozen"])
)
# Turns all bytes but letters into spaces, far faster than a pattern would.
_ONLY_LETTERS = re.sub(b"[^a-z]", b" ", bytes(range(256)))


def facts_in(text: str) -> list[Fact]:
    """Returns the facts in order. A date's digits are not also an amount."""
    lowered = text.lower()
    words = lowered.encode("ascii", "replace").translate(_ONLY_LETTERS).split()
    has_digit = _DIGIT.search(text)
    facts = list(addresses.find(text))
    if has_digit and _MAY_HAVE_DATE.search(lowered):
        facts += dates.find_dates(text)
    has_time = has_digit and _MAY_HAVE_TIME.search(lowered)
    if has_time or not _TIME_WORDS.isdisjoint(words):
        facts += dates.find_times(text)
    has_number = has_digit or not _NUMBER_WORDS.isdisjoint(words)
    if has_number or _ONE_UNIT.search(lowered):
        facts += amounts.find(text)
    kept = []
    is_taken = bytearray(len(text))
    for fact in facts:
        if not any(is_taken[fact.start : fact.end]):
            is_taken[fact.start : fact.end] = b"1" * (fact.end - fact.start)
            kept.append(fact)
    return sorted(kept)
