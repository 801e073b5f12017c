"""What the network is given: a part of a claim, its evidence, and signals.

Of the sources, the network reads only the evidence. The signals are numbers for
each word, which tell it what the rest of the sources and the exact facts say.
If you change a signal, the network must be trained again.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from awe_keras.applications.check import conflicts, evidence
from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.evidence import Search
from awe_keras.applications.check.facts import amounts, comparing
from awe_keras.applications.check.facts.fact import Fact
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.reading.statements import Form
from awe_keras.applications.check.vocabulary import Vocabulary, cosines_of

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
_LEAST_RELATED = 0.3
# A neighbour's weight shrinks by these factors with each token of distance. The
# first is for the "near" signals, and the second for the "far" ones.
_FADINGS = np.array([0.6, 0.97], "float32")[:, None, None]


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
        number: How many statements of the answer come before the part.
        describes_record: From 0 to 1. It is high for the later sentences of an
            answer whose sources are records, if there is no question. Such an
            answer has many sentences, and nearly all of them are true.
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
    number: int
    describes_record: float
    conflicts: list[Fact]


def read(
    index: Index,
    part: Part,
    vocabulary: Vocabulary,
    allowed: np.ndarray | None = None,
) -> Reading:
    found = evidence.search(index, part, vocabulary, allowed)
    places = found.places[found.chosen].tolist()
    evidence_ids, evidence_signals = _evidence(index, places, vocabulary)
    columns = [
        *_word_signals(part, found, vocabulary),
        *_source_signals(index, found),
        *_neighbour_signals(found),
        *_fact_signals(index, found, places),
    ]
    return Reading(
        evidence_ids,
        found.ids.astype("int32"),
        evidence_signals,
        np.array(columns, "float32").T,
        found.spans,
        places,
        found.needed,
        _related_sources(index, found),
        part.number,
        0.0
        if part.question
        else index.share_of_fields * min(part.number / 2, 1),
        list(conflicts.find(index, part, found, vocabulary)),
    )


def with_headings(index: Index, places: Sequence[int]) -> Iterator[int]:
    """Yields pieces in the sources' order, each after any new headings."""
    shown: tuple[int, ...] = ()
    before = None
    for place in sorted(places):
        piece = index.pieces[place]
        for heading in piece.headings:
            if heading not in shown and index.texts[heading] != before:
                yield heading
        yield place
        shown, before = piece.headings, piece.text.rstrip(":")


def _evidence(
    index: Index, places: list[int], vocabulary: Vocabulary
) -> tuple[np.ndarray, np.ndarray]:
    ids: list[int] = []
    rows, counts = [], []
    first = {places[0], *index.pieces[places[0]].headings} if places else ()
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


def _word_signals(
    part: Part, found: Search, vocabulary: Vocabulary
) -> list[np.ndarray]:
    ids, text = found.ids, part.wording.text
    is_context = np.arange(len(ids)) < len(part.context.ids)
    capitals = [start > 0 and text[start].isupper() for start, _ in found.spans]
    in_question = is_in_question = np.zeros(len(ids))
    if part.question:
        asked = np.array(part.question)
        is_in_question = (ids[:, None] == asked).any(axis=1)
        cosines = cosines_of(
            found.vectors[: len(ids)], found.vectors[len(ids) :]
        )
        in_question = np.maximum(cosines.max(axis=1), is_in_question)
    return [
        is_context,
        ~is_context & (part.form is Form.HEADING),
        ~is_context & (part.form in (Form.ITEM, Form.FIELD)),
        vocabulary.rarity(ids),
        np.array([False] * len(part.context.ids) + capitals),
        vocabulary.is_unknown(ids),
        in_question,
        is_in_question,
    ]


def _source_signals(index: Index, found: Search) -> list[np.ndarray]:
    zeros = np.zeros(len(found.ids), "float32")
    if not found.chosen:
        return [zeros] * 8
    starts = index.starts[found.places]
    lengths = index.lengths[found.places]
    # The candidates' tokens, one piece after another.
    offsets = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    rows = index.rows[offsets + np.arange(len(offsets))]
    by_token = evidence.sharpened(found.cosines[rows])
    pairs = np.minimum(by_token[:-1, :-1], by_token[1:, 1:])
    triples = np.minimum(pairs[:-1, :-1], pairs[1:, 1:])
    with_previous, with_next, in_triple = (
        zeros.copy(),
        zeros.copy(),
        zeros.copy(),
    )
    with_previous[1:] = with_next[:-1] = pairs.max(axis=0, initial=0)
    in_triple[1:-1] = triples.max(axis=0, initial=0)
    cosines = found.cosines.max(axis=0)
    return [
        cosines,
        cosines == 1,
        found.matches[found.chosen].max(axis=0),
        found.matches[found.chosen[0]],
        with_previous,
        with_next,
        in_triple,
        np.log1p((found.matches > 0.8).sum(axis=0)) / 3,
    ]


def _neighbour_signals(found: Search) -> list[np.ndarray]:
    count = len(found.ids)
    if not found.chosen:
        return [np.zeros(count)] * 6
    numbers = np.arange(count)
    distances = abs(numbers[:, None] - numbers).astype("float32")
    weights = _FADINGS**distances * (distances > 0) * found.weights[:, None]
    # The share of each id's neighbours that each piece has, first for "near"
    # and then for "far". Its shape is (2, pieces, ids).
    shares = found.matches @ (weights / (weights.sum(1, keepdims=True) + 0.01))
    return [
        column
        for own in shares
        for column in (
            own.max(axis=0),
            (own * found.matches).max(axis=0),
            found.matches[own.argmax(axis=0), numbers],
        )
    ]


def _fact_signals(index: Index, found: Search, places: list[int]) -> np.ndarray:
    signals = np.zeros((_FACT_SIGNALS, len(found.ids)))
    for (first, last, fact), agreeing in found.facts:
        bounds = [each.fact.bound for each in agreeing if each.place in places]
        is_other = bool(bounds) and fact.bound not in bounds
        rivals = index.tokens[places[0]].facts if places else []
        signals[:, first:last].T[:] = (
            True,
            bool(agreeing),
            not agreeing and found.is_silent_rounding(index, fact),
            is_other,
            is_other
            and any(amounts.are_opposed(fact.bound, b) for b in bounds),
            any(comparing.are_rivals(fact, each.fact) for each in rivals)
            and all(each.place != places[0] for each in agreeing),
        )
    return signals


def _related_sources(index: Index, found: Search) -> set[int]:
    is_related = found.matches @ found.weights > _LEAST_RELATED
    return set(index.source_numbers[found.places[is_related]].tolist())
