"""How version 2 of the tokenizer spells numbers, and which ids they get."""

import math

# A pattern and its replacement.
Rewrite = tuple[str, str]

# Ids from here up are numbers, and a larger number has a larger id.
FIRST_NUMBER_ID = 2**28
ZERO_ID = 2**30
# The id of a large number grows by this much if the number grows e times.
ID_SCALE = 2**24
# The numbers below 10^15 with up to seven significant digits. Each has an id of
# its own. A longer one, such as a telephone number, is read as a word.
NUMBER = r"-?(?:\d{1,7}0{0,8}|%s)" % "|".join(  # noqa: UP031
    rf"\d{{{whole}}}\.\d{{1,{7 - whole}}}" for whole in range(1, 7)
)


def id_of(value: float) -> int:
    """The id of a token that is a `NUMBER`.

    >>> id_of(-5) < id_of(0) < id_of(0.5) < id_of(1000) < id_of(1001)
    True
    """
    return ZERO_ID + round(ID_SCALE * math.asinh(value))


# Marks that one rewrite leaves in the text for a later one. They cannot occur
# by chance, because an earlier step has removed all control characters.
_SPELT = "\x01"  # Before digits that were words.
_SCALED = "\x02"  # After zeros that were a word such as "thousand".
_POINT = "\x03"  # A decimal point that is yet to be moved.
_MINUS = "\x04"

DIGITS = rf"{_MINUS}?\b\d+(?:\.\d+)*"
_AMOUNT = r"\d+(?:\.\d+)?"

_WORDS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty
sixty seventy eighty ninety
"""
VALUES = dict(
    zip(_WORDS.split(), [*range(20), *range(20, 100, 10)], strict=True)
)
# "First" and "second" mean too much else to become numbers.
_ORDINALS = {"third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_REGULAR_ORDINALS = r"(four|six|seven|ten|eleven|[a-z]+teen)th"
ZEROS = {
    "hundred": 2,
    "thousand": 3,
    "million": 6,
    "billion": 9,
    "trillion": 12,
}
_SCALES = "|".join(ZEROS)
_MONTHS = (
    "january|february|march|april|june|july|august|september|october|"
    "november|december"
)


def _scaled(word: str) -> tuple[Rewrite, ...]:
    """Multiplies the number before `word`: "2.5 thousand" becomes 2500."""
    zeros = ZEROS[word]
    return (
        (
            rf"(\d)(?:\.(\d+))?{_SCALED}?[ -]?{word}\b",
            rf"\1{_POINT}\2{'0' * zeros}{_SCALED}",
        ),
        (rf"{_POINT}(\d{{{zeros}}})", r"\1."),
    )


def _added(*sizes: int) -> tuple[Rewrite, ...]:
    """Adds a spelt number to the one before it: "two hundred five" is 205.

    Args:
        sizes: How many digits the added number may have.
    """
    return tuple(
        (
            rf"0{{{size}}}{_SCALED}{'(?: and)?' * (size < 3)} "
            rf"{_SPELT}(\d{{{size}}})\b",
            r"\1",
        )
        for size in sizes
    )


NO_COMMAS: Rewrite = (
    r"\b([1-9]\d?\d?),(\d{3})" + r"(?:,(\d{3}))?" * 3 + r"\b",
    r"\1\2\3\4\5",
)
HAS_NUMBER_WORD = (
    rf"\b(?:{'|'.join([*VALUES, *_ORDINALS])}|dozen|{_REGULAR_ORDINALS})\b"
    rf"|{_SCALES}|\d(?:k|m| ?bn)\b"
)
_NO_EMPTY_FRACTION = (rf"\.0*{_SCALED}", _SCALED)
WORDS_TO_DIGITS: tuple[Rewrite, ...] = (
    (rf"\bhalf a ({_SCALES})\b", r"0.5 \1"),
    (rf"\ba ({_SCALES})\b", r"one \1"),
    (r"\ba dozen\b", "twelve"),
    (r"(\d)k\b", r"\1 thousand"),
    (rf"([$€£]{_AMOUNT})m\b", r"\1 million"),
    (r"(\d) ?bn\b", r"\1 billion"),
    (rf"\b{_REGULAR_ORDINALS}\b", r"\1 th"),
    *((rf"\b{word}\b", f"{_SPELT}{n} th") for word, n in _ORDINALS.items()),
    *((rf"\b{word}\b", f"{_SPELT}{n}") for word, n in VALUES.items()),
    (rf"({_SPELT}[2-9])0[ -]{_SPELT}([1-9])\b", r"\1\2"),
    (rf"(\d) point {_SPELT}(\d)", r"\1.\2"),
    *_scaled("hundred"),
    _NO_EMPTY_FRACTION,
    *_added(1, 2),
    *(each for word in list(ZEROS)[1:] for each in _scaled(word)),
    _NO_EMPTY_FRACTION,
    *_added(1, 2, 3, 4, 5, 6),
    (f"[{_SPELT}{_SCALED}]", ""),
)
ONE_FORM: tuple[Rewrite, ...] = (
    (r"(^|[ ($€£-])\.(\d)", r"\10.\2"),
    (r"(?:(^|[ (=:])-|\b(?:minus|negative) )([$€£]?)(\d)", rf"\1\2{_MINUS}\3"),
    (rf"\$ ?({_MINUS}?{_AMOUNT})(?: dollars)?", r" \1 dollars "),
    (rf"€ ?({_MINUS}?{_AMOUNT})", r" \1 euros "),
    (rf"£ ?({_MINUS}?{_AMOUNT})", r" \1 pounds "),
    (r"(\d)(?:st|nd|rd|th)\b", r"\1 th"),
    (r"(\d) ?([ap])\.?m\b(?:\.( |,))?", r"\1 \2m\3"),
    (r"\b(\d\d?):00( [ap]m)\b", r"\1\2"),
    (rf"\b({_MONTHS}|may) (\d\d?) th\b", r"\1 \2"),
    (rf"\b(?:the )?(\d\d?) th (?:of )?({_MONTHS}|may)\b", r"\2 \1"),
    (rf"\b(\d\d?) (?:({_MONTHS})\b|(may)( \d{{4}}))", r"\2\3 \1\4"),
    (rf"\b((?:{_MONTHS}|may) \d\d?), (\d{{4}})", r"\1 \2"),
)
AFTER_SPLITTING: tuple[Rewrite, ...] = (
    (_MINUS, "-"),
    (r" (-?)0+(\d)", r" \1\2"),
    (r" (-?\d+)(?:\.0+|(\.\d*[1-9])0+) ", r" \1\2 "),
)
