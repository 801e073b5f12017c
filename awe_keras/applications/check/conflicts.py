"""Finds the exact facts that are wrong, whatever the network thinks."""

from collections.abc import Iterator

from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.evidence import Search
from awe_keras.applications.check.facts import amounts, comparing
from awe_keras.applications.check.facts.fact import Bound, Fact
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.reading.statements import Form
from awe_keras.applications.check.vocabulary import Vocabulary

# Words that are commoner than this, such as "at" and "than", name nothing.
_LEAST_RARITY = 0.3
# A match above this means the very same word, in a piece or in its heading.
_SAME_WORD = 0.85
# "Not for under 18" and "at least 18" agree, although their bounds differ.
_NEGATIONS = "not no never"


def find(
    index: Index, part: Part, found: Search, vocabulary: Vocabulary
) -> Iterator[Fact]:
    """Yields the facts of a part that are certainly wrong.

    A fact is wrong if it has a source's digits with another unit or scale. It
    is also wrong if the claim repeats a statement word for word, but with
    another value or the opposite bound, and repeats none that agrees. A figure
    that the sources merely lack is left to the network, as it may be a sum.
    """
    if not (found.chosen and found.facts):
        return
    places = found.places[found.chosen].tolist()
    stated = [
        each.fact for place in places for each in index.tokens[place].facts
    ]
    repeated = _repeated(index, found, len(part.context.ids), vocabulary)
    for placed, agreeing in found.facts:
        fact = placed.fact
        is_users_own = found.ids[placed.first] in part.question
        is_rounded = not agreeing and found.is_silent_rounding(index, fact)
        bounds = [
            each.fact.bound for each in agreeing if each.place in repeated
        ]
        is_in_heading = any(
            each.place >= len(index.pieces) for each in agreeing
        )
        if bounds:
            is_wrong = all(amounts.are_opposed(fact.bound, b) for b in bounds)
        elif is_users_own or is_rounded or is_in_heading:
            is_wrong = False
        else:
            # A claim such as "It costs $5" does not name its subject, so the
            # piece that it repeats may be about something else.
            is_wrong = not part.context.ids and any(
                _is_replaced(index, place, fact, len(found.facts) == 1)
                for place in repeated
            )
            is_wrong |= not agreeing and any(
                comparing.is_miscopied(fact, each) for each in stated
            )
        if is_wrong:
            yield fact


def _is_replaced(
    index: Index, place: int, claimed: Fact, is_alone: bool
) -> bool:
    """Whether a piece has another value where the claim has this one."""
    # A bare number may be a count that the writer made, unless it is the one
    # value that the claim gives for a field.
    is_bare = claimed.values[0][0] == amounts.NUMBER
    if is_bare and not (is_alone and index.pieces[place].form is Form.FIELD):
        return False
    # "Over 10" is true of 12, so only values with the same bound can conflict.
    return any(
        comparing.are_rivals(claimed, stated) and claimed.bound is stated.bound
        for _, _, stated in index.tokens[place].facts
    )


def _repeated(
    index: Index, found: Search, lead: int, vocabulary: Vocabulary
) -> list[int]:
    """Returns the places of the pieces that the claim repeats.

    Such a piece has all the claim's rarer words, apart from its facts, and is
    negated if and only if the claim is.
    """
    is_naming = vocabulary.rarity(found.ids) >= _LEAST_RARITY
    is_naming[:lead] = False
    for (first, last, fact), _ in found.facts:
        words_of_bound = 2 * (fact.bound is not Bound.EXACT)
        is_naming[max(first - words_of_bound, 0) : last] = False
    if not is_naming.any():
        return []
    negations = set(vocabulary.ids_of(_NEGATIONS))
    is_plain = negations.isdisjoint(found.ids[lead:].tolist())
    has_all = found.matches[:, is_naming].min(axis=1) > _SAME_WORD
    return [
        place
        for place in found.places[has_all].tolist()
        if negations.isdisjoint(index.tokens[place].ids) == is_plain
    ]
