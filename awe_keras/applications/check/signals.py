"""Reads a claim against the sources, as far as that needs no model.

Every signal speaks against the claim: the higher, the less support.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from awe_keras.applications.check import (
    conflicts,
    evidence,
    lexicon,
    opposites,
    terms,
    windows,
    wording,
)
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.wording import Word
from awe_keras.text.sentences import Sentence

# What is known of a word that the evidence lacks.
WORD_SIGNALS = (
    "distance",  # From the sources' closest word, by the vectors.
    "not_entailed",  # By the evidence's closest word, in the AWE tables.
    "contradicted",  # Likewise.
    "concrete",  # Far from vague words such as "various" and "discuss".
    "turning",  # "Not", "all", "only", or a word that has an opposite.
)
CLAIM_SIGNALS = (
    "new_words",  # The share of the claim's words that the sources lack.
    "unrelated",  # Near 1 if they have nothing like any of its words.
    "figures",  # Numbers and dates that the evidence lacks.
    "names",  # Likewise.
    "speaker",  # The claim says "I", and the sources do not.
    "conflict",  # A figure, an opposite or a negation that says otherwise.
    "other_name",  # Another name stands in a name's place.
)

_SENTENCES = 3
_SENTENCES_A_CLAUSE = 2
_SHORTEST_CLAUSE = 5  # Words.
_CLAUSE_END = re.compile(
    r"[;:]\s|,\s(?=(?:and|but|which|while|who|with|as|after|although|so"
    r"|\w+ing)\b)|\s(?=(?:and|but|which|while|because|after|although"
    r"|despite)\b)"
)
_JOINING = re.compile(r"^\s*(?:and|but|which|while|who|because|although|so)\s")
# Cosines: words count as the same from the first, and as unrelated once they
# are the second below it.
_SAME, _NEAR = 0.8, 0.4
_SWEEPING = frozenset(terms.terms_of("not all every only"))
_SPEAKER = frozenset(terms.terms_of("I me my"))


class Question(NamedTuple):
    """A pair for the model, and the words of the claim that it is about."""

    premise: str
    hypothesis: str
    words: list[Word]


class Reading(NamedTuple):
    """What the sources say of one sentence of a claim.

    Attributes:
        places: Of the evidence.
        questions: The whole sentence first, and then those that it must also
            pass: each of its clauses, or itself on less evidence.
        missing: The words that the evidence lacks.
        word_signals: A row of `WORD_SIGNALS` for each of them.
        disputed: The words that the evidence speaks against.
    """

    places: list[int]
    questions: list[Question]
    signals: tuple[float, ...]
    missing: list[Word]
    word_signals: np.ndarray
    disputed: list[conflicts.Conflict]


def read(index: Index, claim: Sentence) -> Reading:
    every = wording.words_of(claim.visible)
    words = [word for word in every if word.rarity] or every
    stand_ins = _stand_ins(index, words)
    clauses = [] if claim.cells else _clauses(claim.visible, every)
    most = max(_SENTENCES, len(clauses) + 1)
    places = evidence.Search(index, every, stand_ins).cover(most)
    disputed = conflicts.find(index, places, words)
    # A sentence that only has the replaced words is about something else.
    if (replaced := _replaced(disputed)) and len(places) > 1:
        rest = [word for word in every if word not in replaced]
        places = evidence.Search(index, rest, stand_ins, places).cover(most)
    whole = windows.for_model(claim.text, index.max_length)
    questions = [Question(index.premise(places), whole, every)]
    for text, own in clauses:
        search = evidence.Search(index, own, stand_ins, among=places)
        premise = index.premise(search.cover(_SENTENCES_A_CLAUSE))
        questions.append(
            Question(premise, windows.for_model(text, index.max_length), own)
        )
    # A model takes the words of two unrelated sentences for one statement.
    if not clauses and len(places) > 1:
        first = {places[0], *index.context(places[0])[0]}
        if not first.issuperset(places):
            premise = index.premise([each for each in places if each in first])
            questions.append(Question(premise, whole, every))
    found = set().union(*(index.terms[place] for place in places))
    missing = [
        word for word in words if found.isdisjoint(opposites.alike(word.term))
    ]
    return Reading(
        places,
        questions,
        _claim_signals(index, every, missing, stand_ins, disputed),
        missing,
        _word_signals(index, places, words, missing, stand_ins),
        disputed,
    )


def _replaced(disputed: Sequence[conflicts.Conflict]) -> list[Word]:
    """Of a name and a figure that disagree, the name is the subject."""
    words = [
        word
        for word, strength, has_rival in disputed
        if has_rival and strength >= conflicts.CLEAR
    ]
    return [word for word in words if not conflicts.is_subject(word)] or words


def _stand_ins(index: Index, words: Sequence[Word]) -> evidence.StandIns:
    absent = [word for word in words if word.term not in index.places]
    if not absent:
        return {}
    units = lexicon.builtin().units([word.spelled for word in absent])
    return {
        word.term: ("", 0.0) if terms.is_figure(word.term) else nearest
        for word, nearest in zip(absent, index.nearest(units), strict=True)
    }


def _clauses(text: str, words: list[Word]) -> list[tuple[str, list[Word]]]:
    """A small model judges short statements better than long ones."""
    clauses, start = [], 0
    for mark in _CLAUSE_END.finditer(text):
        count = sum(word.start < mark.start() for word in words)
        if min(count, len(words) - count) >= _SHORTEST_CLAUSE:
            clauses.append((text[start : mark.start()], words[:count]))
            start, words = mark.end(), words[count:]
    if clauses:
        clauses.append((text[start:], words))
    return [(_JOINING.sub("", clause), own) for clause, own in clauses]


def _claim_signals(
    index: Index,
    every: Sequence[Word],
    missing: Sequence[Word],
    stand_ins: evidence.StandIns,
    disputed: Sequence[conflicts.Conflict],
) -> tuple[float, ...]:
    new = [word.term for word in every if word.term not in index.places]
    figures = names = conflict = other_name = 0.0
    for word in missing:
        # One that stands elsewhere in the sources may still be right.
        count = 0.5 if word.term in index.places else 1
        figures += count * terms.is_figure(word.term)
        names += count * word.is_name
    for word, strength, has_rival in disputed:
        if word.is_name and has_rival:
            other_name = max(other_name, strength**3)
        else:
            conflict = max(conflict, strength**3)
    return (
        len(new) / len(every),
        _unrelated(every, stand_ins) ** 2,
        math.log1p(figures),
        math.log1p(names),
        float(not _SPEAKER.isdisjoint(new)),
        conflict,
        other_name,
    )


def _unrelated(words: Sequence[Word], stand_ins: evidence.StandIns) -> float:
    total = far = 0.0
    for word in words:
        if word.term != terms.NOT:
            _, cosine = stand_ins.get(word.term, ("", 1))
            total += word.rarity
            far += word.rarity * min(max((_SAME - cosine) / _NEAR, 0), 1)
    return far / total if total else 0.0


def _word_signals(
    index: Index,
    places: Sequence[int],
    words: Sequence[Word],
    missing: Sequence[Word],
    stand_ins: evidence.StandIns,
) -> np.ndarray:
    if not missing:
        return np.empty((0, len(WORD_SIGNALS)))
    known = lexicon.builtin()
    claimed = {word.term for word in words}
    others = [
        word.spelled
        for place in places
        for word in index.words_at(place)
        if word.term not in claimed
    ] or [""]
    spelled = [word.spelled for word in missing]
    units = known.units(spelled)
    closest = (units @ known.units(others).T).argmax(axis=1).tolist()
    entailed, contradicted = known.relations(
        [others[row] for row in closest], spelled
    )
    # The vectors and the tables know nothing of amounts.
    is_word = np.array([not terms.is_figure(word.term) for word in missing])
    columns = [
        [1 - stand_ins.get(word.term, ("", 1))[1] for word in missing],
        1 - entailed * is_word,
        contradicted * is_word,
        -units @ known.vague,
        [
            word.term in _SWEEPING or opposites.has_opposite(word.term)
            for word in missing
        ],
    ]
    return np.array(columns, "float64").T
