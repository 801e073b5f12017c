"""Finds dates and times of day in their usual spellings."""

import re
from collections.abc import Iterator

from awe_keras.applications.check.facts import amounts
from awe_keras.applications.check.facts.fact import Fact, Kind, Value

# The calendar module would give these in the language of the locale.
_MONTHS = (
    "january february march april may june july august september october "
    "november december"
).split()
_MONTH = (
    r"(?P<month>(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b\.?|May\b"
    rf"|(?i:{'|'.join(name for name in _MONTHS if name != 'may')})\b)"
)
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?\b(?![:.,]\d)"
_YEAR = r"(?P<year>[12]\d{3})\b"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"\b(?P<year>[12]\d{3})[-/](?P<month>1[0-2]|0?[1-9])[-/]"
        r"(?P<day>3[01]|[12]\d|0?[1-9])(?:T(?=\d)|\b)",
        rf"\b(?P<first>[0-3]?\d)([/.-])(?P<second>[0-3]?\d)\2{_YEAR}",
        rf"\b(?<![:.]){_DAY}[ -](?:of )?{_MONTH}(?! \d\d?\b)(?:,?[ -]{_YEAR})?",
        rf"\b{_MONTH} (?:the )?{_DAY}(?: ?,? {_YEAR})?",
        rf"\b{_MONTH},? (?:of )?{_YEAR}",
    )
]
_HALF = r" ?(?P<half>[ap])(?:\.m\b\.?|m\b)"
_TIME = re.compile(
    r"(?<![\d:.$])(?P<hour>2[0-4]|[01]?\d)"
    r"(?::(?P<minute>[0-5]\d|0)(?::\d\d(?:\.\d+)?)?(?:Z\b)?(?!\d)"
    r"|(?:\.(?P<dotted>[0-5]\d))?(?= ?[ap]\.?m\b| o'clock"
    r"|(?: ?- ?| to | and )\d\d?(?::\d\d)? ?[ap]\.?m\b))"
    rf"(?:{_HALF}| o'clock)?|\b(?P<word>noon|midday|midnight)\b",
    re.IGNORECASE,
)


def find_dates(text: str) -> Iterator[Fact]:
    """Yields the dates of each spelling in turn, so some may overlap.

    A date such as 03/04/2027 means both the 3rd of April and March 4.

    >>> next(find_dates("due 2027-03-14")).spelling
    'march 14 2027'
    """
    for pattern in _DATES:
        for match in pattern.finditer(text):
            parts = match.groupdict()
            year = int(parts["year"] or 0)
            if days := _months_and_days(parts):
                yield _date(match, year, days)


def _months_and_days(parts: dict[str, str]) -> list[tuple[int, int]]:
    if "first" in parts:
        first, second = int(parts["first"]), int(parts["second"])
        orders = dict.fromkeys([(first, second), (second, first)])
        return [(m, d) for m, d in orders if 1 <= m <= 12 and 1 <= d <= 31]
    name = parts["month"].lower()[:3]
    short_names = [each[:3] for each in _MONTHS]
    month = int(name) if name.isdigit() else short_names.index(name) + 1
    return [(month, int(parts.get("day") or 0))]


def _date(match: re.Match[str], year: int, days: list[tuple[int, int]]) -> Fact:
    """Makes a date's fact. A year or a day that the text lacks is 0."""
    implied: list[Value] = []
    for month, day in days:
        implied += [("date", f"0-{month}-{day}"), ("date", f"{year}-{month}-0")]
        implied.append((amounts.NUMBER, day))
    implied.append((amounts.NUMBER, year))
    month, day = days[0]
    return Fact(
        *match.span(),
        Kind.DATE,
        " ".join(str(each) for each in (_MONTHS[month - 1], day, year) if each),
        tuple(("date", f"{year}-{month}-{day}") for month, day in days),
        tuple(each for each in implied if each[1]),
    )


def find_times(text: str) -> Iterator[Fact]:
    """Yields the times of day. A bare 5:30 means both 5:30 am and 5:30 pm.

    >>> [each.spelling for each in find_times("from 17:30 until midnight")]
    ['5:30 pm', '12 am']
    """
    for match in _TIME.finditer(text):
        minute = int(match["minute"] or match["dotted"] or 0)
        hours = _hours(match)
        spelling = f"{hours[0] % 12 or 12}" + f":{minute:02}" * bool(minute)
        if len(hours) == 1:
            spelling += " pm" if hours[0] >= 12 else " am"
        values = tuple(("time", f"{hour}:{minute}") for hour in hours)
        implied = () if minute else ((amounts.NUMBER, hours[0] % 12 or 12),)
        yield Fact(*match.span(), Kind.TIME, spelling, values, implied)


def _hours(match: re.Match[str]) -> list[int]:
    if match["word"]:
        return [0 if match["word"].lower() == "midnight" else 12]
    hour = int(match["hour"])
    if match["half"]:
        return [hour % 12 + 12 * (match["half"].lower() == "p")]
    if hour > 12 or match["hour"].startswith("0"):
        return [hour % 24]
    return [hour % 12, hour % 12 + 12]
