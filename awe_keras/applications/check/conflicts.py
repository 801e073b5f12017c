"""Finds the exact facts that are wrong, whatever the network thinks."""

from collections.abc import Iterator

import numpy as np

from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.evidence import Search
from awe_keras.applications.check.facts import amounts, comparing
from awe_keras.applications.check.facts.fact import Bound, Fact
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.vocabulary import Vocabulary

# Words that are commoner than this, such as "at" and "than", name nothing.
_LEAST_RARITY = 0.45
# "Not for under 18" and "at least 18" agree, although their bounds differ.
_NEGATIONS = "not no never"


def find(
    index: Index, part: Part, found: Search, vocabulary: Vocabulary
) -> Iterator[Fact]:
    """Leaves a merely missing figure to the network, as it may be a sum.

    A fact is wrong if it has a source's digits with another unit or scale. It
    is also wrong if the claim repeats a statement word for word, but with
    another value or the opposite bound.
    """
    if not (found.chosen and found.facts):
        return
    places = found.places[found.chosen].tolist()
    stated = [
        each.fact for place in places for each in index.tokens[place].facts
    ]
    first = index.tokens[places[0]]
    repeats = _repeats(found, first.ids, len(part.context.ids), vocabulary)
    for placed, agreeing in found.facts:
        fact = placed.fact
        if agreeing:
            is_wrong = repeats and all(
                amounts.are_opposed(fact.bound, each.fact.bound)
                for each in agreeing
            )
        else:
            is_users_own = found.ids[placed.first] in part.question
            is_rounded = index.facts.rounded_by(fact, Bound.ABOUT)
            is_miscopied = any(comparing.is_miscopied(fact, f) for f in stated)
            is_replaced = repeats and any(
                comparing.replaces(fact, each.fact) for each in first.facts
            )
            is_wrong = (is_miscopied or is_replaced) and not (
                is_users_own or is_rounded
            )
        if is_wrong:
            yield fact


def _repeats(
    found: Search, stated: list[int], lead: int, vocabulary: Vocabulary
) -> bool:
    """Whether the first piece has all that the claim names, facts aside."""
    is_naming = vocabulary.rarity(found.ids) >= _LEAST_RARITY
    is_naming[:lead] = False
    for (first, last, fact), _ in found.facts:
        words_of_bound = 2 * (fact.bound is not Bound.EXACT)
        is_naming[max(first - words_of_bound, 0) : last] = False
    negations = vocabulary.ids_of(_NEGATIONS)
    return bool(
        is_naming.any()
        and found.matches[found.chosen[0], is_naming].min() > 0.85
        and np.isin(negations, found.ids[lead:]).any()
        == np.isin(negations, stated).any()
    )
