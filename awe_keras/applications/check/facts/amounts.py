"""Finds numbers, with their scale ("million"), unit and bound ("at least")."""

import fractions
import functools
import re
import unicodedata
from collections.abc import Iterator

from awe_keras.applications.check.facts import units
from awe_keras.applications.check.facts.fact import Bound, Fact, Kind, Value
from awe_keras.text import number_rules
from awe_keras.text.plain_tokenizer import PlainTokenizer

# These two dimensions let "5 kg" agree with a bare "5", but not with "5 m". A
# claim's bare number looks for NUMBER, which every amount of a source offers. A
# number with a unit also looks for UNITLESS, which only bare numbers offer.
NUMBER, UNITLESS = "number", "unitless"

_SMALL = "|".join(sorted(number_rules.VALUES, key=len, reverse=True))
_SCALE_WORDS = "|".join(number_rules.ZEROS)
_SPELT = (
    # For speed: most words fail on their first two letters, before the list.
    r"(?=[aefhnostz][aehilnow ])"
    rf"(?:{_SMALL}|(?:half )?a (?:{_SCALE_WORDS}|dozen))\b"
    rf"(?:[ -](?:{_SCALE_WORDS})\b(?:(?: and)? (?:{_SMALL})\b)?"
    rf"|(?<=ty)[ -](?:{_SMALL})\b){{0,8}}"
)
_DIGITS = (
    r"\d{0,3} ?[¼½¾⅓⅔]|(?:\d{1,3} )?[1-7]/[2348](?![\d/])"
    r"|\d{1,3}(?:\.\d{3})*,\d\d(?![\d,])|\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?"
    r"|\d{1,15}(?:\.\d{1,9})?|\.\d{1,9}"
)
_CURRENCY = (
    r"(?:US|CA?|AU?|NZ|S|R)?\$|[€£¥₹]"
    r"|(?:USD|EUR|GBP|CAD|AUD|NZD|SGD|JPY|CNY|INR|CHF|SEK|NOK|DKK|PLN|BRL|MXN)"
)
_AMOUNT = re.compile(
    # A number within a name, such as "A-5521" or "v3.2.1", is no amount.
    r"(?<![\w.])(?<![A-Z]-)(?P<minus>(?<![\w%)$€£-])-)?"
    rf"(?:(?P<currency>{_CURRENCY}) ?(?P<inner_minus>-)?)?"
    rf"(?:(?P<digits>{_DIGITS})(?!\d|\.\d|st\b|nd\b|rd\b|th\b)"
    rf"|(?P<words>(?i:{_SPELT}))"
    r"|(?P<article>(?:(?<=within )|(?<=up to )|(?<=than )|(?<=about )"
    r"|(?<=takes )|(?<=after )|(?<=least )|(?<=for ))an?(?= [dhmwy])))"
    rf"(?P<scale>[ -]?(?i:{_SCALE_WORDS}|bn|mn)\b|[kKMB]\b"
    # After a currency, the "m" of "£4m" is a million and not a metre.
    r"|(?(currency)[mb]\b))?"
)
_UNIT = re.compile(
    r"[ -]?(?:(?:degrees? |[°º] )(?=[CcFf])|US )?"
    r"(?P<name>per cent|[%$€£¥₹¢℃℉]|[°º]?[^\W\d_]+(?:/[hs]\b)?(?![\w']))"
)
_RANGE = re.compile(r" ?(?:-|to|and|or) ?")
_ZEROS = number_rules.ZEROS | {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}
_BOUND_BEFORE = re.compile(
    r"(?:\b|(?=\W)|(?=n't))"
    r"(?:(?P<ABOUT>about|around|roughly|approx(?:imately|\.)?|circa|close to"
    r"|an estimated|[~≈])|(?P<NEARLY>nearly|almost|just under)"
    r"|(?P<denied>not? |n't )?(?:be )?"
    r"(?:(?P<ABOVE>at least|min(?:imum)?(?: of|:|\.)?|over|above"
    r"|exceed(?:s|ing)?|(?:more|greater|higher|longer|older) than"
    r"|upwards of|≥|>=?)"
    r"|(?P<BELOW>at most|max(?:imum)?(?: of|:|\.)?|under|below|up to|within"
    r"|(?:less|fewer|lower|shorter|younger) than|≤|<=?))) ?$"
)
_BOUND_AFTER = re.compile(
    r"(?P<ABOVE>\+| (?:or|and) (?:more|over|above|older|higher|longer|up)\b)"
    r"|(?P<BELOW> (?:or|and) (?:less|fewer|under|below|younger|lower)\b)"
)
_OPPOSITES = {Bound.ABOVE: Bound.BELOW, Bound.BELOW: Bound.ABOVE}
_LONGEST_BOUND = 24


def find(text: str) -> Iterator[Fact]:
    """Yields the amounts in order.

    >>> [each.spelling for each in find("$4.2B for 3 to five kg")]
    ['4200000000 dollars', '3', '5 kilograms']
    """
    matches = list(_AMOUNT.finditer(text))
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        number = _number(match)
        own_units, end = _units(match)
        # "One of them" and "for a while" count nothing.
        is_word = match["article"] or (match["words"] or "").lower() == "one"
        if number is None or (is_word and not own_units):
            continue
        scale, meant = _scale(match), own_units
        # In "3 to 5 million tonnes", the scale and the unit also apply to 3.
        if following and _RANGE.fullmatch(text, end, following.start()):
            meant = own_units or _units(following)[0]
            if number < (_number(following) or 0) and scale == 1:
                scale = _scale(following)
        amount = number * scale
        spelling = f"{amount:.9f}".rstrip("0").rstrip(".")
        if own_units:
            spelling += f" {own_units[0].spelled(amount)}"
        values, implied = _values(amount, meant)
        yield Fact(
            match.start(),
            end,
            Kind.AMOUNT,
            spelling,
            values,
            implied,
            _bound(text, match.start(), end),
            number,
            _precision(number),
        )


def are_opposed(first: Bound, second: Bound) -> bool:
    return _OPPOSITES.get(first) is second


def _number(match: re.Match[str]) -> float | None:
    sign = -1 if match["minus"] or match["inner_minus"] else 1
    if match["article"]:
        return 1
    if match["words"]:
        return _spelt_number(match["words"].lower())
    digits = match["digits"]
    if digits[-3:-2] == ",":  # As in "1.299,50 €".
        digits = digits.replace(".", "").replace(",", ".")
    digits = digits.replace(",", "")
    if digits[-1] in "¼½¾⅓⅔":
        whole = float(digits[:-1].strip() or 0)
        return sign * (whole + unicodedata.numeric(digits[-1]))
    if "/" in digits:
        return sign * float(sum(map(fractions.Fraction, digits.split())))
    return sign * float(digits)


@functools.lru_cache(maxsize=256)
def _spelt_number(words: str) -> float | None:
    """The tokenizer knows how English spells numbers."""
    tokens, _ = PlainTokenizer(version=2).split(words)
    is_number = len(tokens) == 1 and re.fullmatch(r"\d+(\.\d+)?", tokens[0])
    return float(tokens[0]) if is_number else None


def _scale(match: re.Match[str]) -> float:
    name = (match["scale"] or "").strip(" -").lower()
    return 10.0 ** _ZEROS.get(name, 0)


def _units(match: re.Match[str]) -> tuple[list[units.Unit], int]:
    """Returns what the unit may be, and where the amount ends."""
    end = match.end()
    before = units.named(match["currency"]) if match["currency"] else []
    unit = _UNIT.match(match.string, end)
    after = units.named(unit["name"].replace("per cent", "%")) if unit else []
    if unit and unit["name"] == "s" and (match["digits"] or "").endswith("0"):
        after = []  # The 1990s.
    if before:  # "$5 CAD" is more exact than "$5".
        after = [each for each in after if each in before]
    return (after, unit.end()) if unit and after else (before, end)


def _values(
    amount: float, meant: list[units.Unit]
) -> tuple[tuple[Value, ...], tuple[Value, ...]]:
    if not meant:
        return ((NUMBER, amount),), ((UNITLESS, amount),)
    values: list[Value] = [
        (unit.dimension, float(f"{amount * unit.size:.12g}")) for unit in meant
    ]
    values.append((UNITLESS, amount))
    if meant[0].dimension == "share":  # A record has 0.15 for 15%.
        values.append((UNITLESS, values[0][1]))
    return tuple(values), ((NUMBER, amount),)


def _bound(text: str, start: int, end: int) -> Bound:
    before = text[max(start - _LONGEST_BOUND, 0) : start].lower()
    found = _BOUND_AFTER.match(text, end) or _BOUND_BEFORE.search(before)
    if not found or not found.lastgroup:
        return Bound.EXACT
    bound = Bound[found.lastgroup]
    return _OPPOSITES[bound] if found.groupdict().get("denied") else bound


@functools.lru_cache(maxsize=256)
def _precision(number: float) -> float:
    """Returns the step that a number seems rounded to, as a share of it.

    1,200 seems rounded to 100, which gives 1/12. 97 gives 1/97, and 350 1/7.
    """
    digits = f"{abs(number):.9e}".partition("e")[0].replace(".", "").rstrip("0")
    step = (
        5 if len(digits) > 1 and digits.endswith("5") and number >= 100 else 1
    )
    return step / int(digits) if digits else 0.0
