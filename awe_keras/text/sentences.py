"""Splits prose into sentences, by rules made for English."""

import re
from collections.abc import Iterator

_BULLET = re.compile(r"(?:[-*•]|#{1,6}|\d{1,3}[.)]) ")
_UNSPACED_END = re.compile(r"[。！？]+[」』”）]*")
_INITIALS = re.compile(r"[A-Z]|(?:[A-Za-z]\.)+[A-Za-z]")
_OPENERS, _CLOSERS = "\"'“‘([«", "\"'”’)]»"
_ENDS = (".", "!", "?", "…", "।", "؟")
_TITLES = re.compile(r"Mrs?|Ms|Dr|Prof|St|Mt|Gen|Sen|Rev|vs|cf")
# These end a sentence only before a capital letter.
_ABBREVIATIONS = re.compile(
    r"etc|al|approx|ca|no|figs?|eq|vol|pp?|inc|ltd|co|corp|jr|sr"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(
    r"(?:,| (?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|that|is|was))$"
)
_SHORTEST_WRAPPED_LINE = 40


def split_sentences(text: str) -> list[str]:
    r"""Returns the sentences that have a letter or a digit.

    A line break ends a sentence, unless the line looks wrapped.

    >>> split_sentences("Dr. Lee paid $3.50. It rained\n- A dog runs")
    ['Dr. Lee paid $3.50.', 'It rained', 'A dog runs']
    """
    return [
        sentence
        for paragraph in _unwrapped(_UNSPACED_END.sub("\\g<0>\n\n", text))
        for sentence in _sentences(paragraph)
        if has_letter_or_digit(sentence)
    ]


def has_letter_or_digit(text: str) -> bool:
    return any(map(str.isalnum, text))


def _unwrapped(text: str) -> Iterator[list[str]]:
    """Yields the words of each run of lines that belong together."""
    words: list[str] = []
    previous = ""
    for raw in text.splitlines():
        line = " ".join(raw.split())
        bullet = _BULLET.match(line)
        if bullet or not _continues(previous, line):
            yield words
            words = []
        words += line[bullet.end() if bullet else 0 :].split()
        previous = line
    yield words


def _continues(previous: str, line: str) -> bool:
    if not line:
        return False
    return bool(_UNFINISHED.search(previous)) or (
        len(previous) >= _SHORTEST_WRAPPED_LINE and not line[0].isupper()
    )


def _sentences(words: list[str]) -> Iterator[str]:
    start = 0
    for end, word in enumerate(words, start=1):
        if end == len(words) or _ends_sentence(word, words[end]):
            yield " ".join(words[start:end])
            start = end


def _ends_sentence(word: str, following: str) -> bool:
    bare = word.rstrip(_CLOSERS).lstrip(_OPENERS)
    if not bare.endswith(_ENDS):
        return False
    if word[-1] in _CLOSERS or bare.endswith(("...", "…")):
        return not following[0].islower()  # "Why?" she asked.
    if not bare.endswith("."):
        return True
    stem = bare[:-1]
    if _ABBREVIATIONS.fullmatch(stem):
        return following[0].isupper()
    return not (_TITLES.fullmatch(stem) or _INITIALS.fullmatch(stem))
