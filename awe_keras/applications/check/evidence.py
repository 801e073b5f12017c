"""Picks the few pieces of the sources that together have a claim's words."""

from typing import NamedTuple

import numpy as np

from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.facts.comparing import Stated
from awe_keras.applications.check.facts.fact import Bound, Fact, Kind
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.vocabulary import (
    PlacedFact,
    Tokens,
    Vocabulary,
    cosines_of,
)

# Of a long source, only this many pieces are compared in detail.
_CANDIDATES = 40
# Words with a lower cosine have nothing to do with each other.
_LEAST_COSINE = 0.35
# The weight of a match that is not in a piece itself, but in its heading or in
# the piece before it.
_FROM_HEADING, _FROM_BEFORE = 0.9, 0.6
# What the words of the context, and of the question, count for in the search.
_CONTEXT_WEIGHT, _QUESTION_WEIGHT = 0.6, 0.15
# The weight of a figure when looking for the piece on a claim's subject. It is
# low because the claim's figure may be wrong, and would lead to another piece.
_FIGURE_IN_SUBJECT = 0.4
# A piece joins the evidence if it gains at least `_LEAST_GAIN`. One that adds
# no word may still state an exception, so it gets a bonus for being on the
# claim's subject, and another for standing next to a chosen piece.
_FOR_SUBJECT, _FOR_NEARNESS, _LEAST_GAIN = 0.15, 0.08, 0.2
# The evidence may have `_LEAST_ROOM` tokens, plus `_ROOM_A_TOKEN` for each
# token of the claim, up to `_MOST_ROOM`.
_LEAST_ROOM, _ROOM_A_TOKEN, _MOST_ROOM = 40, 2, 128


class Search(NamedTuple):
    """How well each candidate piece matches each token of a part.

    Attributes:
        ids: The token ids of the part's context, and then those of the part.
        spans: The range of the part's wording for each of the part's own ids.
        facts: Each fact of the part, with the sources' facts that agree.
        vectors: The unit vectors of `ids`, and then those of the question.
        cosines: The cosine of each distinct id of the index with each of `ids`.
        places: The places of the candidate pieces.
        matches: How well each candidate, with its headings, matches each of
            `ids`, from 0 to 1.
        weights: How much it matters to find each of `ids`.
        chosen: The evidence, as indices into `places`. The first is the piece
            on the claim's subject, whether or not it agrees with the claim.
        needed: How many of `chosen` help. The rest are there only because the
            source is short enough to be read whole.
        is_read: For each place of the index, whether the search included it.
    """

    ids: np.ndarray
    spans: list[tuple[int, int]]
    facts: list[tuple[PlacedFact, list[Stated]]]
    vectors: np.ndarray
    cosines: np.ndarray
    places: np.ndarray
    matches: np.ndarray
    weights: np.ndarray
    chosen: list[int]
    needed: int
    is_read: np.ndarray

    def is_silent_rounding(self, index: Index, fact: Fact) -> bool:
        """Whether the fact would agree with a source if it said "about"."""
        rounded = index.facts.rounded_by(fact, Bound.ABOUT)
        return any(self.is_read[each.place] for each in rounded)


def search(
    index: Index,
    part: Part,
    vocabulary: Vocabulary,
    allowed: np.ndarray | None = None,
) -> Search:
    """Finds a part's evidence. `allowed` limits the search to those places."""
    is_read = index.with_their_headings(allowed)
    tokens, facts = _respelt(index, part, vocabulary, is_read)
    count, lead = len(tokens.ids), len(part.context.ids)
    ids = np.array(tokens.ids + part.question[-_MOST_ROOM:])
    vectors = vocabulary.unit_vectors(ids)
    cosines = cosines_of(index.vectors, vectors)
    cosines[index.distinct_ids[:, None] == ids] = 1
    if allowed is not None:
        # A word that only the other sources have must count as missing.
        is_known = np.zeros(len(cosines), bool)
        is_known[index.rows[is_read.repeat(index.lengths)]] = True
        cosines[~is_known] = 0
    matches = _matches(index, sharpened(cosines), facts)

    weights = vocabulary.rarity(ids)
    # A word that most pieces have does not help to choose among them.
    weights *= 0.4 + 0.6 / np.sqrt(np.maximum((matches > 0.8).sum(axis=0), 1))
    weights[:lead] *= _CONTEXT_WEIGHT
    weights[count:] *= _QUESTION_WEIGHT
    on_subject = weights.copy()
    for placed, _ in facts:
        weights[placed.first : placed.last] = 1 / (placed.last - placed.first)
        on_subject[placed.first : placed.last] *= _FIGURE_IN_SUBJECT
    lengths = index.lengths[: len(matches)]
    fits = matches @ on_subject - 0.002 * lengths  # The shorter wins a tie.

    places = np.arange(len(matches)) if allowed is None else allowed
    if len(places) > _CANDIDATES:
        best = places[np.argpartition(-fits[places], _CANDIDATES)[:_CANDIDATES]]
        for_each_word = (matches[places] + 0.01 * fits[places, None]).argmax(0)
        places = np.union1d(best, places[for_each_word])
    matches = matches[places]
    room = min(_LEAST_ROOM + _ROOM_A_TOKEN * count, _MOST_ROOM)
    chosen, needed = _cover(index, places, matches, fits[places], weights, room)
    return Search(
        ids[:count],
        tokens.spans,
        facts,
        vectors,
        cosines[:, :count],
        places,
        matches[:, :count],
        weights[:count],
        chosen,
        needed,
        is_read,
    )


def sharpened(cosines: np.ndarray) -> np.ndarray:
    """Makes a related word count for much less than the same word."""
    matches = np.maximum(cosines - _LEAST_COSINE, 0) / (1 - _LEAST_COSINE)
    return matches * np.sqrt(matches)


def _respelt(
    index: Index, part: Part, vocabulary: Vocabulary, is_read: np.ndarray
) -> tuple[Tokens, list[tuple[PlacedFact, list[Stated]]]]:
    """Puts the context first, and writes each amount as its source does.

    The network then sees the same number for "about 97%" and "97.26%".
    """
    own = part.tokens
    ids, spans = list(part.context.ids), []
    facts = []
    done = 0
    for first, last, fact in own.facts:
        agreeing = index.facts.agreeing_with(fact)
        agreeing = [each for each in agreeing if is_read[each.place]]
        spelling = own.ids[first:last]
        # Keep the claim's spelling if a source already has that same number.
        rewritten = [
            each
            for each in agreeing
            if each.fact.kind is fact.kind is not Kind.DATE
        ]
        if rewritten and not any(
            vocabulary.ids_of_fact(each.fact)[:1] == spelling[:1]
            for each in rewritten
        ):
            words = set(own.ids)
            closest = max(
                rewritten[:_CANDIDATES],
                key=lambda each: len(words & set(index.tokens[each.place].ids)),
            )
            spelling = vocabulary.ids_of_fact(closest.fact)
        ids += own.ids[done:first]
        placed = PlacedFact(len(ids), len(ids) + len(spelling), fact)
        facts.append((placed, agreeing))
        ids += spelling
        spans += own.spans[done:first] + [own.spans[first]] * len(spelling)
        done = last
    return Tokens(ids + own.ids[done:], spans + own.spans[done:], []), facts


def _matches(
    index: Index,
    by_word: np.ndarray,
    facts: list[tuple[PlacedFact, list[Stated]]],
) -> np.ndarray:
    """Returns each id's best match in each piece, as `(pieces, ids)`."""
    own = np.maximum.reduceat(by_word[index.rows], index.starts)
    for (first, last, fact), agreeing in facts:
        # Only a fact that agrees matches "5 g" fully. A lone 5 or "g" counts a
        # little, so that "g" still leads to the piece with the true figure.
        if last - first > 1 or fact.kind is not Kind.AMOUNT:
            own[:, first:last] *= 0.3
        own[[each.place for each in agreeing], first:last] = 1
    count = len(index.pieces)
    matches = np.maximum(
        own[:count], _FROM_HEADING * own[index.headings].max(axis=1)
    )
    leaning = np.flatnonzero(index.leans_back)
    matches[leaning] = np.maximum(
        matches[leaning], _FROM_BEFORE * own[leaning - 1]
    )
    return matches


def _cover(
    index: Index,
    places: np.ndarray,
    matches: np.ndarray,
    fits: np.ndarray,
    weights: np.ndarray,
    room: int,
) -> tuple[list[int], int]:
    """Chooses pieces greedily, and returns `Search.chosen` and `Search.needed`.

    The first piece fits the claim's subject best. Each further one adds the
    most of the words that are still missing, until `room` tokens are used.
    """
    needed = 0
    chosen: list[int] = []
    # A piece is unlikely to be about the claim if it shares just one word.
    trust = 0.5 + 0.5 * fits / max(fits.max(initial=0), 1e-6)
    bonus = _FOR_SUBJECT * fits
    covered = np.zeros_like(weights)
    lengths = index.lengths[places] + 2
    gains, is_open = fits, np.ones(len(places), bool)
    while is_open.any():
        best = int(np.where(is_open, gains, -np.inf).argmax())
        # A short source is read whole.
        is_roomy = lengths[is_open].sum() <= min(room, _LEAST_ROOM)
        if chosen and gains[best] < _LEAST_GAIN and not is_roomy:
            break
        if not chosen or (gains[best] >= _LEAST_GAIN and needed == len(chosen)):
            needed += 1
        chosen.append(best)
        room -= lengths[best]
        covered = np.maximum(covered, matches[best])
        distances = places - places[best]
        bonus += _FOR_NEARNESS * (abs(distances) == 1)
        if index.leans_back[places[best]]:
            bonus += _LEAST_GAIN * (distances == -1)
        is_open[best] = False
        is_open &= lengths <= room
        gains = np.maximum(matches - covered, 0) @ weights * trust + bonus
    return chosen, needed
