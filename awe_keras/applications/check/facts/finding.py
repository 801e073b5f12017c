"""Finds all the exact facts of a text."""

import re

from awe_keras.applications.check.facts import addresses, amounts, dates
from awe_keras.applications.check.facts.fact import Fact
from awe_keras.text import number_rules

# These quick searches let most sentences skip the slow, exact patterns.
_MAY_HAVE_DATE = re.compile(
    r"\d[-/.]\d\d?[-/.]\d|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec"
)
_MAY_HAVE_TIME = re.compile(r"\d(?::\d| ?[ap]\.?m| o'c)|noon|midday|midnight")
_DIGIT = re.compile(r"[\d¼½¾⅓⅔]")
_LETTERS = re.compile("[a-z]+")
_NUMBER_WORDS = frozenset([*number_rules.VALUES, *number_rules.ZEROS, "dozen"])
_ONE_UNIT = re.compile(r" an? (?:day|hour|week|month|year|minute|mile)")


def facts_in(text: str) -> list[Fact]:
    """Returns the facts in order. A date's digits are not also an amount."""
    lowered = text.lower()
    has_digit = _DIGIT.search(text)
    finders = {
        addresses.find: True,
        dates.find_dates: has_digit and _MAY_HAVE_DATE.search(lowered),
        dates.find_times: _MAY_HAVE_TIME.search(lowered),
        amounts.find: has_digit
        or not _NUMBER_WORDS.isdisjoint(_LETTERS.findall(lowered))
        or _ONE_UNIT.search(lowered),
    }
    found = []
    is_taken = bytearray(len(text))
    for find, may_find in finders.items():
        for fact in find(text) if may_find else ():
            if not any(is_taken[fact.start : fact.end]):
                is_taken[fact.start : fact.end] = b"1" * (fact.end - fact.start)
                found.append(fact)
    return sorted(found, key=lambda fact: fact.start)
