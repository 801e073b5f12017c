"""A sentence's words, clauses and negations."""

import functools
import re
from typing import NamedTuple

from awe_keras.applications.check import lexicon, terms

NAME = "name"

# One unit in place of another changes an amount.
_UNITS = {
    term: kind
    for kind, words in {
        "duration": "minute hour day week month year",
        "magnitude": "hundred thousand million billion trillion",
        "currency": "$ € £",
        "bytes": "kb mb gb tb",
        "mass": "mg gram kg ounce ton",
        "length": "mm cm km inch mile",
    }.items()
    for term in terms.terms_of(words)
}
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_PAUSE = re.compile(r"[,;()—]|\s-\s")
_CONJUNCTIONS = frozenset(
    terms.terms_of(
        "and but while whereas because unless if although though when which "
        "who until since so however"
    )
)
_NEGATIVE = frozenset(
    terms.terms_of(
        "not avoid forbid forbidden prohibit ban banned exclude except lack "
        "fail refuse deny prevent"
    )
)
_EMPHATIC = frozenset(terms.terms_of("only just"))
# A capital at a sentence's start marks a name only in a word this rare.
_COMMON_WORDS = 6000


class Word(NamedTuple):
    """One word of a sentence.

    Attributes:
        start, end: Its place in the sentence.
        rarity: 0 for a function word, and up to 1.
        kind: "name", "number", "month" and so on; empty for a plain word.
        clause: The number of its clause.
        negated: Whether a negation in its clause reaches it.
    """

    start: int
    end: int
    spelled: str
    term: str
    rarity: float
    kind: str
    clause: int
    negated: bool

    @property
    def is_name(self) -> bool:
        return self.kind == NAME


def words_of(visible: str) -> list[Word]:
    words: list[Word] = []
    clause = done = 0
    negated = has_negation = False
    has_case = not visible.isupper()
    for match in terms.WORD.finditer(visible):
        start, end = match.span()
        spelled, term, rarity, kind, is_common = _facts(match[0])
        gap = visible[done:start]
        # The comma of "May 1, 2020" ends no clause.
        pauses = gap != " " and _PAUSE.search(gap) and kind != "year"
        if pauses or term in _CONJUNCTIONS:
            clause, negated = clause + 1, False
        elif negated and term in _EMPHATIC and words[-1].term == terms.NOT:
            words[-1], negated = words[-1]._replace(rarity=0.0), False
        if kind == NAME and not (
            has_case and ((words and ":" not in gap) or not is_common)
        ):
            kind = ""
        if term in _UNITS:
            has_amount = words and (
                words[-1].kind in ("number", "magnitude")
                or words[-1].term in ("a", "an", "per", "each")
            )
            kind = _UNITS[term] if has_amount or len(term) == 1 else ""
        elif term in ("am", "pm") and words and words[-1].kind == "number":
            kind, rarity = "half of the day", 0.5
        elif spelled == "one" and not _counts(visible, end, words):
            kind, rarity = "", 0.0
        words.append(
            Word(start, end, spelled, term, rarity, kind, clause, negated)
        )
        if term in _NEGATIVE:
            negated = has_negation = True
        done = end
    return _reaching_back(words) if has_negation else words


@functools.lru_cache(maxsize=2**16)
def _facts(word: str) -> tuple[str, str, float, str, bool]:
    known = lexicon.builtin()
    spelled, term = terms.spelled(word), terms.term_of(word)
    rarity = known.rarity(spelled, term)
    if term in terms.DATES:
        kind = "day" if term.endswith("day") else "month"
    elif "@" in term:
        kind = "address"
    elif terms.is_figure(term):
        kind = "year" if _YEAR.fullmatch(word) else "number"
    else:
        kind = NAME * (word[0].isupper() and rarity > 0 and term != terms.NOT)
    is_common = known.rows.get(spelled, _COMMON_WORDS) < _COMMON_WORDS
    return spelled, term, rarity, kind, is_common


def _counts(visible: str, end: int, before: list[Word]) -> bool:
    """Tells "one day" from "one of them", "the one" and "no one knows"."""
    following = terms.WORD.match(visible, end + 1)
    is_pronoun = before and before[-1].spelled in ("no", "the", "this", "each")
    return bool(following and _facts(following[0])[2] and not is_pronoun)


def is_negation(word: Word) -> bool:
    return word.term in _NEGATIVE and word.rarity > 0


def _reaching_back(words: list[Word]) -> list[Word]:
    """A negation that ends its clause reaches all of it: "Wi-Fi: no"."""
    last = {word.clause: word for word in words if word.rarity}
    clauses = {clause for clause, word in last.items() if is_negation(word)}
    if not clauses:
        return words
    return [
        word._replace(negated=True) if word.clause in clauses else word
        for word in words
    ]
