"""Picks the few pieces of the sources that together have a claim's words.

Several parts of an answer are searched at once. So each table here has a row
for each part, and is padded with ids and pieces that match nothing.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.facts.comparing import Stated
from awe_keras.applications.check.facts.fact import Bound, Fact, Kind
from awe_keras.applications.check.index import NOWHERE, Index
from awe_keras.applications.check.reading.excerpts import Span
from awe_keras.applications.check.vocabulary import (
    Vocabulary,
    cosines_of,
    padded,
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


class Claimed(NamedTuple):
    """A fact of a part, whose ids are `Query.ids[first:last]`.

    Attributes:
        agreeing: The sources' facts that agree with it.
        is_silent_rounding: None agrees, but one would if it said "about".
    """

    first: int
    last: int
    fact: Fact
    agreeing: list[Stated]
    is_silent_rounding: bool


class Query(NamedTuple):
    """A part as it is searched for, and as the network reads it.

    Attributes:
        ids: The token ids of the part's context, and then those of the part.
        spans: The range of the part's wording for each of the part's own ids.
    """

    part: Part
    ids: list[int]
    spans: list[Span]
    facts: list[Claimed]


class Search(NamedTuple):
    """How well the pieces match each id of some parts.

    Attributes:
        ids: The queries' ids, as `(parts, ids)`.
        rarity, weights: How rare each is, and how much it matters to find it.
        in_question, in_sources: Each id's best cosine with a word there.
        by_word: How well each of `ids` matches each distinct id of the index.
        places: The candidate pieces, as `(parts, candidates)`.
        matches: How well each candidate, with its headings, matches each id,
            from 0 to 1, as `(parts, candidates, ids)`.
        chosen: Each part's evidence, as indices of its candidates. The first
            is the piece on its subject, whether or not that agrees with it.
        needed: How many of `chosen` help. The rest are there only because the
            source is short enough to be read whole.
    """

    queries: list[Query]
    ids: np.ndarray
    rarity: np.ndarray
    weights: np.ndarray
    in_question: np.ndarray
    in_sources: np.ndarray
    by_word: np.ndarray
    places: np.ndarray
    matches: np.ndarray
    chosen: list[list[int]]
    needed: list[int]


def search(
    index: Index,
    parts: Sequence[Part],
    vocabulary: Vocabulary,
    allowed: np.ndarray,
) -> Search:
    """Finds the evidence for parts of one answer in the `allowed` pieces."""
    read = np.append(allowed, index.headings[allowed])
    readable = set(read.tolist())
    queries = [_query(index, part, vocabulary, readable) for part in parts]
    # Each row holds a query's ids, padded to `length`, and then the question's.
    own = padded([each.ids for each in queries])
    length = own.shape[1]
    question = np.array([parts[0].question[-_MOST_ROOM:]] * len(parts), int)
    ids = np.hstack([own, question])
    # A word is compared once, however often it occurs.
    distinct, words = np.unique(ids, return_inverse=True)
    words = words.reshape(ids.shape)

    vectors = vocabulary.unit_vectors(distinct)
    in_question = cosines_of(vectors, vectors[words[0, length:]])
    cosines = cosines_of(index.vectors, vectors)
    cosines[index.distinct_ids[:, None] == distinct] = 1
    # A word that only the other sources have must count as missing. So must
    # padding, which has id 0 and is therefore row 0.
    is_known = np.bincount(index.rows_at(read), minlength=len(cosines)) > 0
    cosines[~is_known] = cosines[0] = 0
    # A related word counts for much less than the same word.
    by_word = np.maximum(cosines - _LEAST_COSINE, 0) / (1 - _LEAST_COSINE)
    by_word *= np.sqrt(by_word)
    matches = _matches(index, by_word, words, queries)

    rarity = vocabulary.rarity(ids)
    # A word that most pieces have does not help to choose among them.
    counts = (matches[:, : len(index.pieces)] > 0.8).sum(axis=1)
    weights = rarity.copy()
    weights *= 0.4 + 0.6 / np.sqrt(np.maximum(counts, 1))
    weights[:, length:] *= _QUESTION_WEIGHT
    on_subject = weights.copy()
    for row, (part, _, _, facts) in enumerate(queries):
        for table in (weights, on_subject):
            table[row, : len(part.context)] *= _CONTEXT_WEIGHT
        for first, last, *_ in facts:
            weights[row, first:last] = 1 / (last - first)
            on_subject[row, first:last] *= _FIGURE_IN_SUBJECT
    # The shorter piece wins a tie.
    fits = weighed(matches, on_subject) - 0.002 * index.lengths

    places = padded(
        [_candidates(allowed, *own) for own in zip(matches, fits, strict=True)],
        NOWHERE,
    )
    rows = np.arange(len(parts))[:, None]
    matches, fits = matches[rows, places], fits[rows, places]
    room = _LEAST_ROOM + _ROOM_A_TOKEN * np.count_nonzero(own, axis=1)
    room = np.minimum(room, _MOST_ROOM)
    return Search(
        queries,
        own,
        rarity[:, :length],
        weights[:, :length],
        in_question.max(axis=1, initial=0)[words[:, :length]],
        cosines.max(axis=0)[words[:, :length]],
        by_word.T[words[:, :length]],
        places,
        matches[:, :, :length],
        *_cover(index, places, matches, fits, weights, room),
    )


def weighed(matches: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sums each piece's matches of a part's ids, to `(parts, pieces)`."""
    return np.einsum("apw,aw->ap", matches, weights)


def _query(
    index: Index, part: Part, vocabulary: Vocabulary, readable: set[int]
) -> Query:
    """Puts the context first, and writes each amount as its source does.

    The network then sees the same number for "about 97%" and "97.26%".
    """
    own = part.tokens.ids
    ids, spans, facts = list(part.context), [], []
    done = 0
    for first, last, fact in part.tokens.facts:
        agreeing = index.facts.agreeing_with(fact)
        agreeing = [each for each in agreeing if each.place in readable]
        is_rounding = not agreeing and any(
            each.place in readable
            for each in index.facts.rounded_by(fact, Bound.ABOUT)
        )
        spelling = own[first:last]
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
            words = set(own)
            closest = max(
                rewritten[:_CANDIDATES],
                key=lambda each: len(words & set(index.tokens[each.place].ids)),
            )
            spelling = vocabulary.ids_of_fact(closest.fact)
        ids += own[done:first]
        place = len(ids), len(ids) + len(spelling)
        facts.append(Claimed(*place, fact, agreeing, is_rounding))
        ids += spelling
        spans += part.spans[done:first] + [part.spans[first]] * len(spelling)
        done = last
    return Query(part, ids + own[done:], spans + part.spans[done:], facts)


def _matches(
    index: Index, by_word: np.ndarray, words: np.ndarray, queries: list[Query]
) -> np.ndarray:
    """Returns each id's best match at each place, as `(parts, places, ids)`."""
    by_place = np.maximum.reduceat(by_word[index.rows], index.starts)
    own = by_place.take(words, axis=1)  # (places, parts, ids)
    for row, query in enumerate(queries):
        for first, last, fact, agreeing, _ in query.facts:
            # Only a fact that agrees matches "5 g" fully. A lone 5 or "g"
            # counts a little, so that "g" leads to the true figure's piece.
            if last - first > 1 or fact.kind is not Kind.AMOUNT:
                own[:, row, first:last] *= 0.3
            own[[each.place for each in agreeing], row, first:last] = 1
    matches = np.maximum(own, _FROM_HEADING * own[index.headings].max(axis=1))
    leaning = np.flatnonzero(index.leans_back)
    matches[leaning] = np.maximum(
        matches[leaning], _FROM_BEFORE * own[leaning - 1]
    )
    return matches.swapaxes(0, 1)


def _candidates(
    places: np.ndarray, matches: np.ndarray, fits: np.ndarray
) -> np.ndarray:
    """Returns the places that fit a part best, and the best for each id."""
    if len(places) <= _CANDIDATES:
        return places
    best = np.argpartition(-fits[places], _CANDIDATES)[:_CANDIDATES]
    for_each_id = (matches[places] + 0.01 * fits[places, None]).argmax(axis=0)
    return places[sorted({*best.tolist(), *for_each_id.tolist()})]


def _cover(
    index: Index,
    places: np.ndarray,
    matches: np.ndarray,
    fits: np.ndarray,
    weights: np.ndarray,
    room: np.ndarray,
) -> tuple[list[list[int]], list[int]]:
    """Chooses pieces greedily, and returns `Search.chosen` and `Search.needed`.

    The first piece fits the claim's subject best. Each further one adds the
    most of the words that are still missing, until `room` tokens are used.
    """
    rows = np.arange(len(places))
    chosen: list[list[int]] = [[] for _ in rows]
    needed = [0] * len(rows)
    # A piece is unlikely to be about the claim if it shares just one word.
    trust = 0.5 + 0.5 * fits / fits.max(axis=1, keepdims=True, initial=1e-6)
    bonus = _FOR_SUBJECT * fits
    # The bonus that choosing each candidate gives to each other one.
    steps = places[:, None, :] - places[:, :, None]
    bonuses = _FOR_NEARNESS * (abs(steps) == 1)
    bonuses += _LEAST_GAIN * (index.leans_back[places, None] & (steps == -1))
    covered = np.zeros_like(weights)
    lengths = index.lengths[places] + 2
    gains, is_open = fits, places != NOWHERE
    for turn in itertools.count():
        columns = np.where(is_open, gains, -np.inf).argmax(axis=1)
        best = rows, columns
        helps = (gains[best] >= _LEAST_GAIN) | (turn == 0)
        # A short source is read whole.
        is_roomy = (lengths * is_open).sum(1) <= np.minimum(room, _LEAST_ROOM)
        goes_on = is_open[best] & (helps | is_roomy)
        if not goes_on.any():
            break
        for row in rows[goes_on].tolist():
            needed[row] += needed[row] == turn and bool(helps[row])
            chosen[row].append(int(columns[row]))
        room = np.where(goes_on, room - lengths[best], 0)
        is_open[best] = False
        is_open &= lengths <= room[:, None]
        bonus += bonuses[best]
        covered = np.maximum(covered, matches[best])
        missing = np.maximum(matches - covered[:, None], 0)
        gains = weighed(missing, weights) * trust + bonus
    return chosen, needed
