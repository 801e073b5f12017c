"""What the network is given: a part of a claim, its evidence, and signals.

Of the sources, the network reads only the evidence. The signals are numbers for
each word, which tell it what the rest of the sources and the exact facts say.
If you change a signal, the network must be trained again.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from awe_keras.applications.check import conflicts, evidence
from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.evidence import Query, Search
from awe_keras.applications.check.facts import amounts, comparing
from awe_keras.applications.check.facts.fact import Fact
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.reading.statements import Form
from awe_keras.applications.check.vocabulary import Vocabulary, padded

CLAIM_SIGNALS = (
    "is_context",
    "is_in_heading",
    "is_in_item",
    "rarity",
    "is_capitalised",
    "is_unknown_word",
    "cosine_in_question",
    "is_in_question",
    # The best match of the word, and of the words beside it, in the sources.
    "cosine_in_sources",
    "is_in_sources",
    "match_in_evidence",
    "match_in_first_piece",
    "pair_with_previous",
    "pair_with_next",
    "triple",
    "pieces_with_word",
    # These show a value that the sources give for some other thing. Such a word
    # is in one piece, while its neighbours in the claim are in another. "Near"
    # weighs the closest neighbours most, and "far" all words about equally.
    *(
        f"{name}_{reach}"
        for reach in ("near", "far")
        for name in (
            "neighbours",
            "neighbours_with_word",
            "word_with_neighbours",
        )
    ),
    "is_fact",
    "fact_agrees",
    "fact_is_a_silent_rounding",
    "fact_has_other_bound",
    "fact_has_opposite_bound",
    "fact_has_rival",
)
EVIDENCE_SIGNALS = ("is_heading", "is_first_piece", "is_field", "is_question")

_FACT_SIGNALS = 6
_IS_IN_SOURCES = CLAIM_SIGNALS.index("is_in_sources")
_LISTED = Form.ITEM, Form.FIELD
_LEAST_RELATED = 0.3
# A neighbour's weight shrinks by these factors with each token of distance. The
# first is for the "near" signals, and the second for the "far" ones.
_FADINGS = np.array([0.6, 0.97], "float32")[:, None, None, None]
# From this sentence on, all are equally late.
_LATEST_SENTENCE = 10
# A search's tables grow with its parts times the sources' tokens.
_MOST_PARTS_A_SEARCH, _MOST_PARTS_TIMES_TOKENS = 32, 2**16


class Reading(NamedTuple):
    """The network's inputs for one part, and what they stand for.

    Attributes:
        spans: The range of the part's wording for each of the part's own ids.
            In `claim_ids`, those come after the ids of the context.
        places: The evidence's pieces, the one on the claim's subject first.
        needed: How many of `places` help. The rest are there because the
            source is short.
        related_sources: The numbers of the sources that share a rare word with
            the part.
        summaries: The last four of `calibration.SUMMARIES`.
        conflicts: The part's facts that the evidence plainly contradicts.
    """

    evidence_ids: np.ndarray
    claim_ids: np.ndarray
    evidence_signals: np.ndarray
    claim_signals: np.ndarray
    spans: list[tuple[int, int]]
    places: list[int]
    needed: int
    related_sources: set[int]
    summaries: tuple[float, ...]
    conflicts: list[Fact]


def read(
    index: Index,
    parts: Sequence[Part],
    vocabulary: Vocabulary,
    cited: Sequence[int] = (),
) -> list[Reading]:
    """Reads parts of one answer, against the `cited` sources or else all."""
    allowed = np.arange(len(index.pieces))
    if cited:
        allowed = allowed[np.isin(index.source_numbers, cited)]
    size = max(_MOST_PARTS_TIMES_TOKENS // len(index.rows), 1)
    size = min(size, _MOST_PARTS_A_SEARCH)
    readings: list[Reading] = []
    for start in range(0, len(parts), size):
        some = parts[start : start + size]
        found = evidence.search(index, some, vocabulary, allowed)
        readings += _readings(index, found, vocabulary)
    return readings


def _readings(
    index: Index, found: Search, vocabulary: Vocabulary
) -> Iterator[Reading]:
    columns = [
        *_word_signals(found, vocabulary),
        *_source_signals(index, found),
        *_neighbour_signals(found),
        *np.zeros((_FACT_SIGNALS, *found.ids.shape)),
    ]
    table = np.array(columns, "float32").transpose(1, 2, 0)
    is_related = evidence.weighed(found.matches, found.weights) > _LEAST_RELATED
    for row, query in enumerate(found.queries):
        candidates = found.places[row]
        places = candidates[found.chosen[row]].tolist()
        signals = table[row, : len(query.ids)]
        for each in query.facts:
            own = _fact_signals(index, each, places)
            signals[each.first : each.last, -_FACT_SIGNALS:] = own
        evidence_ids, evidence_signals = _evidence(index, places, vocabulary)
        yield Reading(
            evidence_ids,
            np.array(query.ids, "int32"),
            evidence_signals,
            signals,
            query.spans,
            places,
            found.needed[row],
            set(index.source_numbers[candidates[is_related[row]]].tolist()),
            _summaries(index, query.part, signals),
            list(conflicts.find(index, found, row, places, vocabulary)),
        )


def with_headings(index: Index, places: Sequence[int]) -> Iterator[int]:
    """Yields pieces in the sources' order, each after any new headings."""
    shown: tuple[str, ...] = ()
    before = None
    for place in sorted(places):
        piece = index.pieces[place]
        for heading in piece.headings:
            if heading not in shown and heading != before:
                yield index.heading_places[heading]
        yield place
        shown, before = piece.headings, piece.text.rstrip(":")


def _evidence(
    index: Index, places: list[int], vocabulary: Vocabulary
) -> tuple[np.ndarray, np.ndarray]:
    ids: list[int] = []
    rows, counts = [], []
    first = {places[0], *index.headings_of(places[0])} if places else ()
    for place in with_headings(index, places):
        is_heading = place >= len(index.pieces)
        own = index.tokens[place].ids
        if mark := index.missing_mark(place):
            own = own + vocabulary.ids_of(mark)
        is_question = index.texts[place].endswith("?")
        is_field = not is_heading and index.pieces[place].form is Form.FIELD
        ids += own
        rows.append((is_heading, place in first, is_field, is_question))
        counts.append(len(own))
    signals = np.array(rows, "float32").reshape(-1, len(EVIDENCE_SIGNALS))
    return np.array(ids, "int32"), signals.repeat(counts, axis=0)


def _word_signals(found: Search, vocabulary: Vocabulary) -> list[np.ndarray]:
    ids, parts = found.ids, [query.part for query in found.queries]
    leads = np.array([[len(part.context)] for part in parts])
    is_own = np.arange(ids.shape[1]) >= leads
    is_in_question = (ids[:, :, None] == parts[0].question).any(axis=2)
    return [
        ~is_own,
        is_own & [[part.form is Form.HEADING] for part in parts],
        is_own & [[part.form in _LISTED] for part in parts],
        found.rarity,
        padded(list(map(_capitals, found.queries))),
        vocabulary.is_unknown(ids),
        np.maximum(found.in_question, is_in_question),
        is_in_question,
    ]


def _capitals(query: Query) -> list[bool]:
    text = query.part.wording.text
    own = [start > 0 and text[start].isupper() for start, _ in query.spans]
    return [False] * len(query.part.context) + own


def _source_signals(index: Index, found: Search) -> list[np.ndarray]:
    with_previous, with_next, in_triple = np.zeros((3, *found.ids.shape))
    for row, query in enumerate(found.queries):
        count, tokens = len(query.ids), index.rows_at(found.places[row])
        # How well each id matches each token of the candidates.
        own = found.by_word[row, :count].take(tokens, axis=1)
        pairs = np.minimum(own[:-1, :-1], own[1:, 1:])
        triples = np.minimum(pairs[:-1, :-1], pairs[1:, 1:])
        with_previous[row, 1:count] = pairs.max(axis=1, initial=0)
        in_triple[row, 1 : count - 1] = triples.max(axis=1, initial=0)
    with_next[:, :-1] = with_previous[:, 1:]
    # Rows are brought to one length by repeating their pieces, which does not
    # change a row's best match.
    most = max(1, *map(len, found.chosen))
    chosen = [((own or [0]) * most)[:most] for own in found.chosen]
    in_chosen = found.matches[np.arange(len(chosen))[:, None], chosen]
    return [
        found.in_sources,
        found.in_sources == 1,
        in_chosen.max(axis=1),
        in_chosen[:, 0],
        with_previous,
        with_next,
        in_triple,
        np.log1p((found.matches > 0.8).sum(axis=1)) / 3,
    ]


def _neighbour_signals(found: Search) -> list[np.ndarray]:
    numbers = np.arange(found.ids.shape[1])
    distances = abs(numbers[:, None] - numbers).astype("float32")
    weights = _FADINGS**distances * (distances > 0) * found.weights[:, :, None]
    weights /= weights.sum(axis=2, keepdims=True) + 0.01
    # The share of each id's neighbours that each piece has, first for "near"
    # and then for "far". Its shape is (2, parts, candidates, ids).
    shares = found.matches @ weights
    rows = np.arange(len(found.ids))[:, None]
    return [
        column
        for own in shares
        for column in (
            own.max(axis=1),
            (own * found.matches).max(axis=1),
            found.matches[rows, own.argmax(axis=1), numbers],
        )
    ]


def _fact_signals(
    index: Index, claimed: evidence.Claimed, places: list[int]
) -> tuple[bool, ...]:
    fact, agreeing = claimed.fact, claimed.agreeing
    bounds = [each.fact.bound for each in agreeing if each.place in places]
    is_other = bool(bounds) and fact.bound not in bounds
    rivals = index.tokens[places[0]].facts if places else []
    return (
        True,
        bool(agreeing),
        claimed.is_silent_rounding,
        is_other,
        is_other and any(amounts.are_opposed(fact.bound, b) for b in bounds),
        any(comparing.are_rivals(fact, each.fact) for each in rivals)
        and all(each.place != places[0] for each in agreeing),
    )


def _summaries(
    index: Index, part: Part, signals: np.ndarray
) -> tuple[float, ...]:
    is_known = signals[len(part.context) :, _IS_IN_SOURCES]
    describes_record = index.share_of_fields * min(part.number / 2, 1)
    return (
        1 - np.count_nonzero(is_known) / len(is_known),
        part.form in _LISTED,
        min(math.log(part.number + 1, _LATEST_SENTENCE), 1),
        0.0 if part.question else describes_record,
    )
