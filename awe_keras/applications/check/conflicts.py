"""Finds a claim's words that its evidence speaks against.

Each finding has a strength from 0 to 1: how closely the rest of the evidence's
clause matches the claim. Loosely related sentences often differ harmlessly.
"""

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from awe_keras.applications.check import opposites, terms, wording
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.wording import Word

# From this strength on, a conflict decides the evidence and is marked.
CLEAR = 0.6
# What a word counts for when it is in a clause's sentence, but not in it.
_NEARBY = 0.7
_FULL_LEAD = 0.2
_REACH = 3  # Words on each side.
# A match of one or two neighbours is no strong one.
_DOUBT = 0.01
_HEAD_WORDS = 2
_SUBJECT_WORDS = 4


class Conflict(NamedTuple):
    """The evidence has a rival in the word's place, or negates otherwise."""

    word: Word
    strength: float
    has_rival: bool


class Clause(NamedTuple):
    """Of the evidence. `nearby` has the terms of its sentence and context."""

    words: list[Word]
    terms: set[str]
    nearby: set[str]


def find(
    index: Index, places: Sequence[int], words: Sequence[Word]
) -> list[Conflict]:
    """Takes the claim's words without its function words."""
    clauses = list(_clauses(index, places))
    return [
        Conflict(words[place], strength, finder is _replaced)
        for finder in (_replaced, _added_negations, _dropped_negations)
        for place, strength in finder(words, clauses).items()
    ]


def _clauses(index: Index, places: Sequence[int]) -> Iterator[Clause]:
    for place in places:
        if index.only_names_a_subject(place):
            continue
        nearby = index.terms[place] | index.context(place)[1]
        groups = collections.defaultdict(list)
        for word in index.words_at(place):
            groups[word.clause].append(word)
        # "She" stands for a name in the sentence that it points back to.
        if groups and (antecedents := index.antecedents(place)):
            earlier = index.words_at(antecedents[-1])[:_SUBJECT_WORDS]
            groups[min(groups)][:0] = [each for each in earlier if each.is_name]
        for words in groups.values():
            yield Clause(words, {word.term for word in words}, nearby)


def _replaced(
    words: Sequence[Word], clauses: Sequence[Clause]
) -> dict[int, float]:
    """Returns the words in whose place the evidence has a rival.

    The rival's clause must fit the word's neighbours better than any clause
    that has the word itself.
    """
    claimed = {word.term for word in words}
    # Each word that the claim lacks, under the terms that stand near it.
    beside = collections.defaultdict(list)
    for clause in clauses:
        for place, other in enumerate(clause.words):
            if other.term not in claimed:
                for near in _around(clause.words, place):
                    if near.term in claimed:
                        beside[near.term].append((other, clause))
    all_rivals = [
        [
            clause
            for near in _around(words, place)
            for other, clause in beside.get(near.term, ())
            if other.negated == word.negated
            and opposites.alike(word.term).isdisjoint(clause.terms)
            and _is_rival(word, other, near, clause, clauses)
        ]
        for place, word in enumerate(words)
    ]
    # A clause that says something else of something else is no conflict.
    by_role: dict[bool, list[Clause]] = {True: [], False: []}
    for word, rivals in zip(words, all_rivals, strict=True):
        if rivals:
            by_role[is_subject(word)] += [
                each for each in rivals if word.term not in each.nearby
            ]
    found = {}
    for place, word in enumerate(words):
        other_role = by_role[not is_subject(word)] if all_rivals[place] else []
        rivals = [each for each in all_rivals[place] if each not in other_role]
        if not rivals:
            continue
        same = opposites.alike(word.term)
        own = [
            each
            for each in clauses
            if not same.isdisjoint(each.nearby if word.is_name else each.terms)
        ]
        neighbours = _neighbours(words, place)
        fit = _best_fit(rivals, neighbours)
        lead = fit - _best_fit(own, neighbours)
        # Two rows of a table may differ in their subject alone.
        if _most(rivals, neighbours) > _most(own, neighbours):
            lead = _FULL_LEAD
        if lead > 0:
            found[place] = fit * min(lead / _FULL_LEAD, 1)
    return found


def is_subject(word: Word) -> bool:
    """Whether a replaced word says what a claim is about, not what holds."""
    return word.is_name or not (word.kind or opposites.has_opposite(word.term))


def _around(words: Sequence[Word], place: int) -> list[Word]:
    start = max(place - _REACH, 0)
    return [*words[start:place], *words[place + 1 : place + 1 + _REACH]]


def _is_rival(
    word: Word, other: Word, near: Word, clause: Clause, every: Sequence[Clause]
) -> bool:
    """Takes the claim's word and its neighbour, and a word of `clause`."""
    if word.kind:
        # "Sam Lee" may be just "Sam".
        is_one_name = word.is_name and near.is_name and _are_joined(word, near)
        return other.kind == word.kind and not is_one_name
    if other.term in opposites.opposed(word.term):
        return True
    # "Express delivery" and "standard delivery", if the evidence has both.
    return (
        word.end + 1 == near.start
        and _modifies(other.term, near.term, [clause])
        and _modifies(word.term, near.term, every)
    )


def _are_joined(one: Word, other: Word) -> bool:
    return one.end + 1 == other.start or other.end + 1 == one.start


def _modifies(term: str, head: str, clauses: Sequence[Clause]) -> bool:
    return any(
        (first.term, second.term) == (term, head) and _are_joined(first, second)
        for clause in clauses
        if term in clause.terms
        for first, second in itertools.pairwise(clause.words)
    )


def _added_negations(
    words: Sequence[Word], clauses: Sequence[Clause]
) -> dict[int, float]:
    """Returns the claim's negations of what the evidence affirms."""
    found = {}
    for place, negation in enumerate(words):
        if negation.term != terms.NOT:
            continue
        reached = {
            word.term
            for word in words
            if word.negated and word.clause == negation.clause
        }
        about = [each for each in clauses if reached & each.terms]
        opposed = set().union(*map(opposites.opposed, reached))
        agrees = any(
            any(map(wording.is_negation, each.words)) for each in about
        ) or any(opposed & each.terms for each in clauses)
        if about and not agrees:
            found[place] = _best_fit(about, _neighbours(words, place))
    return found


def _dropped_negations(
    words: Sequence[Word], clauses: Sequence[Clause]
) -> dict[int, float]:
    """Returns the claim's words that the evidence has only under negation."""
    denials = [each for each in clauses if terms.NOT in each.terms]
    if not denials or any(map(wording.is_negation, words)):
        return {}
    places = {word.term: place for place, word in enumerate(words)}
    affirmed = {
        word.term for each in clauses for word in each.words if not word.negated
    }
    found: dict[int, float] = {}
    for clause in denials:
        reached = [
            word.term
            for word in clause.words
            if word.negated and not wording.is_negation(word)
        ]
        shared = [t for t in reached if t in places and t not in affirmed]
        if not shared or any(
            opposites.opposed(t) & places.keys() for t in reached
        ):
            continue
        if shared[0] in reached[:_HEAD_WORDS] or 2 * len(shared) >= len(places):
            neighbours = _neighbours(words, places[shared[0]])
            fit = _best_fit([clause], neighbours)
            others = [each for each in clauses if each is not clause]
            if shared == reached or fit >= _best_fit(others, neighbours):
                found |= {places[term]: fit for term in shared}
    return found


def _neighbours(words: Sequence[Word], place: int) -> dict[str, float]:
    """The claim's other terms, each counting more the nearer it stands."""
    own = words[place]
    weights: dict[str, float] = {}
    for other, word in enumerate(words):
        distance = abs(other - place) + 4 * abs(word.clause - own.clause)
        if word.term != own.term and not (own.is_name and word.is_name):
            weight = (1 + word.rarity) / (3 + distance) ** 2
            weights[word.term] = max(weight, weights.get(word.term, 0))
    return weights


def _most(clauses: Sequence[Clause], weights: dict[str, float]) -> set[str]:
    """The most of these terms that one of the clauses' sentences has."""
    shared = (clause.nearby.intersection(weights) for clause in clauses)
    return max(shared, key=len, default=set())


def _best_fit(clauses: Sequence[Clause], weights: dict[str, float]) -> float:
    """The largest share of the weights that one of the clauses has."""
    fits = (
        sum(
            weights[term] * (1 if term in clause.terms else _NEARBY)
            for term in weights
            if term in clause.nearby
        )
        for clause in clauses
    )
    return max(fits, default=0.0) / (sum(weights.values()) + _DOUBT)
