"""Finds the exact facts that are wrong, whatever the network thinks."""

from collections.abc import Iterator

from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.evidence import Search
from awe_keras.applications.check.facts import amounts, codes, comparing
from awe_keras.applications.check.facts.fact import Bound, Fact
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.reading.excerpts import Span
from awe_keras.applications.check.reading.statements import Form
from awe_keras.applications.check.vocabulary import Vocabulary

# Words that are commoner than this, such as "at" and "than", name nothing.
_LEAST_RARITY = 0.3
# A match above this means the very same word, in a piece or in its heading.
_SAME_WORD = 0.85
# "Not for under 18" and "at least 18" agree, although their bounds differ.
_NEGATIONS = "not no never"


def find(
    index: Index,
    found: Search,
    row: int,
    places: list[int],
    vocabulary: Vocabulary,
) -> Iterator[Fact]:
    """Yields the facts that are certainly wrong, of the part in `row`.

    A fact is wrong if it has a source's digits with another unit or scale. It
    is also wrong if the claim repeats a statement word for word, but with
    another value or the opposite bound, and repeats none that agrees. A figure
    that the sources merely lack is left to the network, as it may be a sum.
    """
    part, ids, _, facts = found.queries[row]
    if not (places and facts):
        return
    stated = [
        each.fact for place in places for each in index.tokens[place].facts
    ]
    repeated = _repeated(index, found, row, vocabulary)
    for first, _, fact, agreeing, is_rounded in facts:
        is_users_own = ids[first] in part.question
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
            is_wrong = not part.context and any(
                _is_replaced(index, place, fact, len(facts) == 1)
                for place in repeated
            )
            is_wrong |= not agreeing and any(
                comparing.is_miscopied(fact, each) for each in stated
            )
        if is_wrong:
            yield fact


def miscopied_codes(index: Index, part: Part) -> Iterator[Span]:
    """Yields each unknown code that has the length of a source's code."""
    for span, code in codes.find(part.wording.text):
        known = index.known_codes
        asked = [own for _, own in codes.find(part.question_text)]
        if (
            code not in known
            and code not in asked
            and len(code) in map(len, known)
        ):
            yield span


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
    index: Index, found: Search, row: int, vocabulary: Vocabulary
) -> list[int]:
    """Returns the places of the pieces that the claim repeats.

    Such a piece has all the claim's rarer words, apart from its facts, and is
    negated if and only if the claim is.
    """
    part, ids, _, facts = found.queries[row]
    lead = len(part.context)
    is_naming = found.rarity[row] >= _LEAST_RARITY
    is_naming[:lead] = False
    for first, last, fact, *_ in facts:
        words_of_bound = 2 * (fact.bound is not Bound.EXACT)
        is_naming[max(first - words_of_bound, 0) : last] = False
    if not is_naming.any():
        return []
    negations = set(vocabulary.ids_of(_NEGATIONS))
    is_plain = negations.isdisjoint(ids[lead:])
    has_all = found.matches[row][:, is_naming].min(axis=1) > _SAME_WORD
    return [
        place
        for place in found.places[row, has_all].tolist()
        if negations.isdisjoint(index.tokens[place].ids) == is_plain
    ]
