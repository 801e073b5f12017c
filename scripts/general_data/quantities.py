"""Pairs that differ in a number or a bound, labelled by comparing ranges."""

import math
import random
import re

from awe_keras.data import labels
from awe_keras.training.distillation.made_pairs import english
from scripts.general_data.rows import Row

NUMBER = re.compile(
    r"(?<![\w.,:/–-])\$?\d+(?:,\d{3})*(?:\.\d+)?(?![\w:/–-]|[.,]\d)"
)
_ALREADY_LOOSE = re.compile(
    r"\b(than|over|under|about|around|nearly|almost|least|most|up to|between|"
    r"approximately|roughly|before|after|since|until|within|every|or)\b"
)
_MONTH = re.compile(r"\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)")
_YEARS = range(1500, 2040)
# The values that a wording allows, as three flags: those below the number, the
# number itself, and those above it.
_EXACT, _ABOVE, _BELOW = (0, 1, 0), (0, 0, 1), (1, 0, 0)
_AMOUNTS = {
    "more than": _ABOVE,
    "over": _ABOVE,
    "less than": _BELOW,
    "fewer than": _BELOW,
    "above": _ABOVE,
    "below": _BELOW,
    "under": _BELOW,
    "at least": (0, 1, 1),
    "at most": (1, 1, 0),
}
_DATES = {"before": _BELOW, "after": _ABOVE, "prior to": _BELOW}
_ROUGHLY = ("about", "around", "roughly", "approximately", "some")
_LOOSE_SHARE = 0.25


def edited(
    premise: str, hypothesis: str, generator: random.Random
) -> Row | None:
    """Takes an entailment, and rewrites a number that both sides hold."""
    shared = [
        each
        for each in NUMBER.findall(hypothesis)
        if NUMBER.findall(premise).count(each) == 1
    ]
    if not shared or english.is_negated(hypothesis.split()):
        return None
    old = generator.choice(shared)
    (before, after), (start, end) = (
        _around(old, t) for t in (premise, hypothesis)
    )
    sign, value = "$" * old.startswith("$"), float(re.sub("[$,]", "", old))
    is_year = old.isdigit() and int(old) in _YEARS
    if not is_year and generator.random() < 0.5 and value > 31:
        value = _other(value, is_year, generator)
    other = (
        _other(value, is_year, generator)
        if generator.random() < 0.85
        else value
    )
    words = {"": _EXACT}
    if is_year and before.endswith(" in ") and start.endswith(" in "):
        before, start, words = before[:-3], start[:-3], {"in": _EXACT} | _DATES
    elif not is_year and not _is_unbounded(before, after, start):
        words |= _AMOUNTS
    if _ALREADY_LOOSE.search(f"{before[-25:]} {start[-25:]}"):
        return None
    # Most numbers in text are dates, which would crowd the amounts out.
    if "over" not in words and generator.random() < 0.6:
        return None
    exact = next(iter(words))
    first = exact if generator.random() < 0.65 else generator.choice([*words])
    second = exact if generator.random() < 0.2 else generator.choice([*words])
    label = _label(value, words[first], other, words[second])
    claimed = f"{second} {sign}{other:.12g}"
    if "over" in words and not first and generator.random() < _LOOSE_SHARE:
        is_true = generator.random() < 0.6
        meant = value * (1 if is_true else generator.choice([0.1, 0.3, 3, 10]))
        claimed = _loosely(meant, sign, generator)
        label = labels.ENTAILMENT if is_true else labels.CONTRADICTION
        if not is_true and claimed.endswith(" of"):
            # Three times some hundreds may still be hundreds.
            claimed = f"about {meant:.0f}"
    return (
        f"{before}{first} {sign}{value:.12g}{after}",
        f"{start}{claimed}{end}",
        label,
    )


def _loosely(value: float, sign: str, generator: random.Random) -> str:
    """Returns a true but inexact way to give the value."""
    rounded = float(f"{value:.2g}")
    low, high = (float(f"{value * share:.2g}") for share in (0.7, 1.4))
    ways = [
        f"{generator.choice(_ROUGHLY)} {sign}{rounded:.12g}",
        f"between {sign}{low:.12g} and {sign}{high:.12g}",
    ]
    if rounded > value:
        ways += [f"{w} {sign}{rounded:.12g}" for w in ("nearly", "almost")]
    for word, size in {"hundreds": 1e2, "thousands": 1e3}.items():
        if not sign and 2 * size <= value < 10 * size:
            ways.append(f"{word} of")
    return generator.choice(ways)


def _around(number: str, text: str) -> tuple[str, str]:
    found = next(each for each in NUMBER.finditer(text) if each[0] == number)
    return text[: found.start()], text[found.end() :]


def _is_unbounded(before: str, after: str, start: str) -> bool:
    """Whether the number is a name or a day, which "over" cannot precede."""
    is_name = re.search(r"(\b[A-Z]\w*|\b(the|an?|type|number)) $", start)
    return bool(is_name or _MONTH.search(before[-10:] + after[:10]))


def _other(value: float, is_year: bool, generator: random.Random) -> float:
    if is_year:
        return value + generator.choice([-1, 1]) * generator.choice(
            [1, 2, 3, 5, 10, 20]
        )
    if value % 1:
        return round(value * math.exp(generator.gauss(0, 0.4)), 1)
    spread = generator.choice([0.03, 0.2, 0.5, 1.2])
    whole = max(1, round(value * math.exp(generator.gauss(0, spread))))
    other = float(f"{whole:.{generator.choice([1, 2, 2, 6])}g}")
    return other if other != value else value + generator.randint(1, 3)


def _label(
    first: float, first_sides: tuple, second: float, second_sides: tuple
) -> str:
    """Labels a pair by whether its first range lies within the second.

    >>> _label(7, _EXACT, 5, _ABOVE), _label(5, _ABOVE, 7, _EXACT)
    ('entailment', 'neutral')
    """
    points = [n + step for n in (first, second) for step in (-0.01, 0, 0.01)]

    def held(number: float, sides: tuple) -> set[float]:
        return {p for p in points if sides[1 + (p > number) - (p < number)]}

    premise, hypothesis = held(first, first_sides), held(second, second_sides)
    if premise <= hypothesis:
        return labels.ENTAILMENT
    return labels.NEUTRAL if premise & hypothesis else labels.CONTRADICTION
