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
_ENDINGS = tuple('.!?:"')
_FILE_ENDING = re.compile(r"\.[a-z]{2,5}$")
# Such a statement needs the one before it, to say whom or what it is about.
POINTS_BACK = re.compile(
    r"(?:\S+ ){0,3}?\b(?:he|she|it|they|his|her|its|their|this|these|those)\b",
    re.IGNORECASE,
)


class Piece(NamedTuple):
    """A statement of the sources, or a stretch of an over-long one.

    Attributes:
        headings: The places of its headings in the index.
        leans_back: Whether it needs the piece before it, because that piece is
            a question or this one has a word such as "it" near its start.
    """

    passage: Passage
    text: str
    form: Form
    headings: tuple[int, ...]
    leans_back: bool


class Index:
    """Numbers the pieces of all sources. That number is a piece's *place*.

    The places after the last piece are those of the headings. The last place
    of all is an empty heading, which fills up the rows of `headings`.

    Attributes:
        tokens, texts: The tokens and the text at each place.
        distinct_ids, vectors: Each token id that occurs, and its unit vector.
        rows: The tokens of all places, one after another. Each is given as its
            row in `distinct_ids` and `vectors`.
        starts: Where each place's tokens start in `rows`.
        headings: The places of each piece's headings, as a table of the shape
            `(pieces, MOST_HEADINGS)`.
    """

    def __init__(
        self, sources: Mapping[int | str, Source], vocabulary: Vocabulary
    ) -> None:
        found = list(_pieces(sources, vocabulary))
        names = dict.fromkeys(
            heading
            for _, statement, _ in found
            for heading in statement.headings
        )
        places = {name: len(found) + n for n, name in enumerate(names)}
        self.pieces: list[Piece] = []
        for name, statement, tokens in found:
            self.pieces.append(self._piece(name, statement, tokens, places))
        self.texts = [*(piece.text for piece in self.pieces), *names]
        self.tokens = [tokens for _, _, tokens in found] + [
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
        self.headings = np.array(
            [
                each.headings + (-1,) * (MOST_HEADINGS - len(each.headings))
                for each in self.pieces
            ],
            "int64",
        ).reshape(-1, MOST_HEADINGS)
        self.leans_back = np.array([each.leans_back for each in self.pieces])
        self.facts = FactIndex(
            Stated(place, each.fact)
            for place, tokens in enumerate(self.tokens)
            for each in tokens.facts
        )
        forms = [each.form for each in self.pieces]
        self.share_of_fields = forms.count(Form.FIELD) / max(len(forms), 1)
        self.source_names = list(sources)
        numbers = {name: number for number, name in enumerate(sources)}
        self.source_numbers = np.array([numbers[name] for name, _, _ in found])
        # A page may link to an address in markup that no statement has.
        written = (f"{each.text} {each.address}" for each in sources.values())
        self.addresses = FactIndex(
            Stated(0, fact) for text in written for fact in addresses.find(text)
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

    def with_their_headings(self, places: np.ndarray | None) -> np.ndarray:
        """Marks the places of some pieces and their headings. None is all."""
        is_marked = np.full(len(self.lengths), places is None)
        if places is not None:
            is_marked[places] = is_marked[self.headings[places]] = True
        return is_marked

    def sentence_at(self, place: int) -> str:
        return self.texts[place] + self.missing_mark(place)

    def _piece(
        self,
        name: int | str,
        statement: Statement,
        tokens: Tokens,
        heading_places: Mapping[str, int],
    ) -> Piece:
        wording, span = statement.wording, statement.span
        first, last = tokens.spans[0][0], tokens.spans[-1][1]
        if last - first < len(wording.text) - 8:  # A part of a long statement.
            wording = wording.part(first, last)
            span = wording.span
        before = self.pieces[-1] if self.pieces else None
        leans_back = (
            before is not None
            and before.passage.source == name
            and statement.form in (Form.SENTENCE, Form.ITEM)
            and (before.text.endswith("?") or POINTS_BACK.match(wording.text))
        )
        return Piece(
            Passage(name, *span),
            wording.text,
            statement.form,
            tuple(heading_places[each] for each in statement.headings),
            bool(leans_back),
        )


def _pieces(
    sources: Mapping[int | str, Source], vocabulary: Vocabulary
) -> Iterator[tuple[int | str, Statement, Tokens]]:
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
            tokens = vocabulary.tokens(statement.wording.text)
            for window in tokens.windows(_LONGEST_PIECE):
                yield name, statement, window
