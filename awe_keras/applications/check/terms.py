"""Words as `check` compares them: "Thirty days" and "30 day" are the same."""

import functools
import re
import unicodedata

from awe_keras.text.markup import HIDDEN

NOT = "not"

# Letters, an email address or a number. "can't" is one, and "Sam's" is two.
WORD = re.compile(
    r"[^\W\d_](?:(?:\.[^\W\d_]\b)+|[^\W\d_]*"
    r"(?:\0+[^\W\d_]+|[\u0300-\u036f]+[^\W\d_]*)*"
    r"(?:'[tT]\b|(?<=[nrfx]ty)-(?:one|two|three|four|five|six|seven|eight|nine)"
    r"\b|[\w.+-]{0,40}@[\w.-]{0,80}\w)?)"
    r"|\d+(?:[.,:]\d+)*(?:(?:st|nd|rd|th)\b)?|[%$€£]"
)
_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve "
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth"
NUMBER_WORDS = {
    **{word: str(value) for value, word in enumerate(_ONES.split())},
    **{word: f"{value}0" for value, word in enumerate(_TENS.split(), 2)},
    **{
        f"{tens}-{ones}": f"{first}{second}"
        for first, tens in enumerate(_TENS.split(), 2)
        for second, ones in enumerate(_ONES.split()[1:10], 1)
    },
}
# "May" and "Sat" are more often other words.
_DATES = (
    "january february march april june july august september october "
    "november december monday tuesday wednesday thursday friday"
)
DATES = frozenset([*_DATES.split(), "saturday", "sunday"])
_NEGATIONS = (
    "not no never cannot none nobody nothing neither nor without non unable "
    "nowhere"
)
_SAME = {
    **NUMBER_WORDS,
    **{word: str(value) for value, word in enumerate(_ORDINALS.split(), 3)},
    **{word[:3]: word for word in _DATES.split()},
    **dict.fromkeys(_NEGATIONS.split(), NOT),
    "twice": "2",
    "sept": "september",
    "percent": "%",
    "dollar": "$",
    "dollars": "$",
    "euro": "€",
    "euros": "€",
}
FUNCTION_WORDS = frozenset(
    """a an the this that these those some any each such other another own
    i me my we us our you your he him his she her it its they them their
    himself herself itself themselves yourself who whom whose which what there
    here is are was were be been being am has have had having do does did
    will would shall should can could may might must s re ve ll d m
    of in on at to by for from with as into onto about than per via upon
    and or but so if then when where while how why because also too very just
    however additionally furthermore moreover therefore thus overall finally
    well please including""".split()
)
_WRITTEN_NUMBER = re.compile(
    r"\b(?=[\dtfsen])(?<![-.,])(?:\d{1,3}(?:,\d{3})+(?:\.00)?|\d+\.00"
    rf"|(?:{'|'.join(_TENS.split())})(?:-(?:{'|'.join(_ONES.split()[1:10])}))?"
    rf"|{'|'.join(_ONES.split()[2:])})\b(?!-|[.,]\d)",
    re.IGNORECASE,
)
_RESERVED = FUNCTION_WORDS | {NOT}
_ENDINGS = re.compile(
    r"(?<=...)(?:ations?|ating|ated|ates?|ments?|ions?|ings?|ied|ies|ed|ly"
    r"|(?<![su])s|y)$"
)
_STEM_END = re.compile(r"(?<=...)(?:e|(?<=([^aeiou]))\1)$")


@functools.lru_cache(maxsize=2**16)
def spelled(word: str) -> str:
    """Returns a word in lower case and without accents."""
    word = word.replace(HIDDEN, "").casefold()
    if word.isascii():
        return word
    parts = unicodedata.normalize("NFKD", word)
    return "".join(each for each in parts if not unicodedata.combining(each))


@functools.lru_cache(maxsize=2**16)
def term_of(word: str) -> str:
    """Returns what the forms of a word share.

    >>> [term_of(word) for word in "Shipped ships 1,000.50 3rd isn't".split()]
    ['ship', 'ship', '1000.5', '3', 'not']
    """
    word = spelled(word)
    if "@" in word:
        return word
    if word[:1].isdigit():
        return _number(word)
    word = _SAME.get(word, word).replace(".", "")
    if word.endswith("n't"):
        return NOT
    if word in FUNCTION_WORDS or word in DATES:
        return word
    stem = _STEM_END.sub("", _ENDINGS.sub("", word))
    # "Notes" must not become a negation, nor "uses" a pronoun.
    return f"{stem}e" if stem != word and stem in _RESERVED else stem


def spellings(text: str) -> list[str]:
    return WORD.findall(text.lower())


def terms_of(text: str) -> list[str]:
    return list(map(term_of, spellings(text)))


def with_plain_numbers(text: str) -> str:
    """Spares a model the many ways to write one number.

    >>> with_plain_numbers("Two cost $1,000.00, or twenty-five.")
    '2 cost $1000, or 25.'
    """
    return _WRITTEN_NUMBER.sub(lambda each: term_of(each[0]), text)


def is_figure(term: str) -> bool:
    """Whether it is a number, a month, a weekday or an email address."""
    return term[:1].isdigit() or term in DATES or "@" in term


def _number(word: str) -> str:
    number = word.rstrip("stndrh").replace(",", "").removesuffix(":00")
    if number.count(".") == 1:
        number = number.rstrip("0").rstrip(".")
    return number.lstrip("0") or "0"
