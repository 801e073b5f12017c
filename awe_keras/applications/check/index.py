"""The statements of some sources, read once for all claims."""

import functools
import itertools
import pathlib
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from awe_keras.applications.check.facts import addresses, codes
from awe_keras.applications.check.facts.comparing import FactIndex, Stated
from awe_keras.applications.check.inputs import Source
from awe_keras.applications.check.reading import fields
from awe_keras.applications.check.reading.excerpts import Excerpt
from awe_keras.applications.check.reading.reader import Reader
from awe_keras.applications.check.reading.statements import (
    MOST_HEADINGS,
    Form,
    Statement,
    under,
)
from awe_keras.applications.check.verdicts import Passage
from awe_keras.applications.check.vocabulary import Tokens, Vocabulary

# In tokens. A longer statement is cut, so that evidence can hold several.
_LONGEST_PIECE = 64
_LONGEST_HEADING = 12
# The place of an empty heading, which matches nothing and fills up tables.
NOWHERE = -1
_ENDINGS = tuple('.!?:"')
_FILE_ENDING = re.compile(r"\.[a-z]{2,5}$")
# Such a statement needs the one before it, to say whom or what it is about.
POINTS_BACK = re.compile(
    r"(?:\S+ ){0,3}?\b(?:he|she|it|they|his|her|its|their|this|these|those)\b",
    re.IGNORECASE,
)


class Piece(NamedTuple):
    """A statement of the sources, or a stretch of an over-long one."""

    passage: Passage
    text: str
    form: Form
    headings: tuple[str, ...]
    tokens: Tokens


class Index:
    """Numbers the pieces of all sources. That number is a piece's *place*.

    After the places of the pieces come those of the headings, and `NOWHERE`.

    Attributes:
        tokens, texts: The tokens and the text at each place.
        distinct_ids, vectors: Each token id that occurs, and its unit vector.
        rows: The tokens of all places, one after another. Each is given as its
            row in `distinct_ids` and `vectors`.
        starts, lengths: Where each place's tokens are in `rows`.
        headings: The places of each piece's headings, as a table.
        leans_back: Whether a piece needs the one before it. Either that one is
            a question, or this one has a word such as "it" near its start.
    """

    def __init__(
        self, sources: Mapping[int | str, Source], vocabulary: Vocabulary
    ) -> None:
        self.sources = sources
        self.pieces = pieces = list(_pieces(sources, vocabulary))
        names = dict.fromkeys(name for each in pieces for name in each.headings)
        self.heading_places = {
            name: place for place, name in enumerate(names, len(pieces))
        }
        self.texts = [*(piece.text for piece in pieces), *names]
        self.tokens = [piece.tokens for piece in pieces] + [
            vocabulary.tokens(name).part(0, _LONGEST_HEADING) for name in names
        ]
        ids = [tokens.ids or [0] for tokens in self.tokens] + [[0]]
        self.lengths = np.array(list(map(len, ids)))
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.distinct_ids, self.rows = np.unique(
            np.fromiter(itertools.chain.from_iterable(ids), "int64"),
            return_inverse=True,
        )
        self.vectors = vocabulary.unit_vectors(self.distinct_ids)
        self.headings = np.full((len(ids), MOST_HEADINGS), NOWHERE)
        for place, piece in enumerate(pieces):
            for depth, name in enumerate(piece.headings):
                self.headings[place, depth] = self.heading_places[name]
        self.leans_back = np.zeros(len(ids), bool)
        self.leans_back[1 : len(pieces)] = [
            *map(_leans_back, pieces[1:], pieces)
        ]
        self.facts = FactIndex(
            Stated(place, each.fact)
            for place, tokens in enumerate(self.tokens)
            for each in tokens.facts
        )
        forms = [each.form for each in pieces]
        self.share_of_fields = forms.count(Form.FIELD) / max(len(forms), 1)
        numbers = {name: number for number, name in enumerate(sources)}
        self.source_numbers = np.array(
            [numbers[each.passage.source] for each in pieces], int
        )

    @functools.cached_property
    def addresses(self) -> FactIndex:
        """The sources' links and email addresses, also from a page's markup."""
        return FactIndex(
            Stated(0, fact)
            for each in self.sources.values()
            for fact in addresses.find(f"{each.text} {each.address}")
        )

    @functools.cached_property
    def known_codes(self) -> set[str]:
        """The sources' codes, such as order numbers. Few answers need them."""
        return {code for text in self.texts for _, code in codes.find(text)}

    def missing_mark(self, place: int) -> str:
        """The full stop, or a heading's colon, that a text lacks at its end."""
        if self.texts[place].endswith(_ENDINGS):
            return ""
        return "." if place < len(self.pieces) else ":"

    def sentence_at(self, place: int) -> str:
        return self.texts[place] + self.missing_mark(place)

    def headings_of(self, place: int) -> list[int]:
        return [self.heading_places[h] for h in self.pieces[place].headings]

    def rows_at(self, places: np.ndarray) -> np.ndarray:
        """The `rows` of some places, in the order of the sources."""
        is_marked = np.zeros(len(self.lengths), bool)
        is_marked[places] = True
        return self.rows[is_marked.repeat(self.lengths)]


def _leans_back(piece: Piece, before: Piece) -> bool:
    return (
        piece.passage.source == before.passage.source
        and piece.form in (Form.SENTENCE, Form.ITEM)
        and bool(before.text.endswith("?") or POINTS_BACK.match(piece.text))
    )


def _pieces(
    sources: Mapping[int | str, Source], vocabulary: Vocabulary
) -> Iterator[Piece]:
    reader = Reader(vocabulary.words)
    # A dict of short texts is a record. Its field "name" or "title" says what
    # all its other fields are about.
    named = [(n, s.text) for n, s in sources.items() if isinstance(n, str)]
    subject = under((), fields.subject_of(named, by_position=False))
    for name, source in sources.items():
        text, headings = Excerpt.of(source.text), under(subject, source.title)
        if isinstance(name, str):
            key = name
            if _FILE_ENDING.search(name):
                key = pathlib.PurePath(name).stem
            span = 0, len(source.text)
            statements = reader.read_field(key, text, headings, span)
        else:
            statements = reader.read(text, headings)
        for statement in statements:
            yield from _cut(name, statement, vocabulary)


def _cut(
    name: int | str, statement: Statement, vocabulary: Vocabulary
) -> Iterator[Piece]:
    wording, span, headings, form = statement
    tokens = vocabulary.tokens(wording.text)
    is_long = len(tokens.ids) > _LONGEST_PIECE
    spans = vocabulary.spans(wording.text, tokens) if is_long else []
    for place, window in tokens.windows(_LONGEST_PIECE):
        text, passage = wording.text, Passage(name, *span)
        # A window that lacks only a few characters stands for the whole.
        if (own := spans[place]) and own[-1][1] - own[0][0] < len(text) - 8:
            stretch = wording.part(own[0][0], own[-1][1])
            text, passage = stretch.text, Passage(name, *stretch.span)
        yield Piece(passage, text, form, headings, window)
