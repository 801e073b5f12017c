"""Puts a key and its value into words, alike for records and for tables."""

import functools
import re
from collections.abc import Sequence

from awe_keras.applications.check.facts import units
from awe_keras.applications.check.reading.excerpts import Excerpt

_LONGEST_KEY = 100
_LONGEST_SUBJECT = 80
_LONGEST_VALUE = 120
_WORD_BREAK = re.compile(
    r"_+|(?<=[a-z]{2})(?=[A-Z][a-zA-Z])|(?<=[a-zA-Z]{2})(?=[A-Z][a-z]{2})"
    r"|(?<=[a-z]{2})[-.](?=[a-z]{2})"
)
# Such as "weight kg", "Price ($)" and "duration in minutes".
_KEY_AND_UNIT = re.compile(r"(.+?)(?: in|,)? ?[ (\[]([^ ()\[\]]+)[)\]]?")
_NUMBER = re.compile(r"-?[\d,.]*\d")
_NAMING_KEY = re.compile(r"\b(?:name|title)$", re.IGNORECASE)
_MONEY_KEY = re.compile(
    r"\b(?:amount|balance|charge|cost|fare|fee|price|refund|salary|subtotal"
    r"|total)(?: (?:due|paid))?$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"\w{3}[.!?](?:\s|$)|[\n<{]")
_TRUTH_VALUES = {
    **dict.fromkeys(("true", "yes"), "yes"),
    **dict.fromkeys(("false", "no"), "no"),
    **dict.fromkeys(("null", "n/a"), "unknown"),
    **dict.fromkeys(("-", "—", "–"), "none"),
}


@functools.lru_cache(maxsize=1024)
def key_words(key: str) -> str:
    """Splits a key of any case style.

    >>> key_words("inStock"), key_words("unit_price"), key_words("WiFi")
    ('in Stock', 'unit price', 'WiFi')
    """
    return _WORD_BREAK.sub(" ", key[:_LONGEST_KEY]).strip()


def is_text(value: str) -> bool:
    """Whether a value has sentences or markup, to be read as any text is."""
    return len(value) > _LONGEST_VALUE or bool(_SENTENCE_END.search(value))


def wording(key: str, value: Excerpt, currency: str = "") -> Excerpt:
    """Writes "key: value". A unit in the key moves behind the number.

    Args:
        value: It must not be empty.
        currency: The record's currency, which is added to sums of money.

    >>> wording("weight_kg", Excerpt.of("8")).text
    'weight: 8 kg'
    >>> wording("in_stock", Excerpt.of("false")).text
    'in stock: no'
    """
    name, unit = key_words(key), ""
    if truth := _TRUTH_VALUES.get(value.text.lower()):
        value = Excerpt.standing_for(value.span, truth)
    elif _NUMBER.fullmatch(value.text):
        parts = _KEY_AND_UNIT.fullmatch(name)
        if parts and units.named(parts[2]):
            name, unit = parts[1], f" {parts[2]}"
        elif currency and _MONEY_KEY.search(name):
            unit = f" {currency}"
    return value.between(f"{name}: " if name else "", unit)


def currency_of(fields: Sequence[tuple[str, str]]) -> str:
    """The value of a record's field "currency", or ""."""
    named = (v for key, v in fields if key.lower().startswith("currency"))
    return next(filter(units.named, named), "")


def subject_of(fields: Sequence[tuple[str, str]], by_position: bool) -> str:
    """Says what a record or a row is about, from its keys and values.

    Args:
        by_position: Whether its first field identifies it, as it does in a
            row. Otherwise only a name or a title does.

    >>> subject_of([("id", "7"), ("plan", "Pro"), ("users", "10")], True)
    'id 7, plan Pro'
    """
    short = [
        (key_words(key), value)
        for key, value in fields
        if 0 < len(value) <= _LONGEST_SUBJECT
        and value.lower() not in (*_TRUTH_VALUES, "none")
        and value[0] not in "{[<"
        and not _MONEY_KEY.search(key_words(key))
        and not (is_text(value) and value.count(" ") > 3)
    ]
    names = [each for each in short if _NAMING_KEY.search(each[0])]
    chosen = [
        each for each in short[:1] if by_position and each[1] == fields[0][1]
    ]
    if chosen and chosen[0][1].isdigit() and not names:
        names = [each for each in short if each[1][0].isalpha()]
    return ", ".join(
        value if _NAMING_KEY.search(key) else f"{key} {value}".strip()
        for key, value in dict.fromkeys(chosen + names[:1])
    )
