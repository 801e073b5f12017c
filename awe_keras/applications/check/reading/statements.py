"""The `Statement`, which prose, tables and records are all turned into."""

import enum
from typing import NamedTuple

from awe_keras.applications.check.reading.excerpts import Excerpt, Span

# A longer heading would cost time in every statement that stands under it.
_LONGEST_HEADING = 100
MOST_HEADINGS = 4


class Form(enum.Enum):
    SENTENCE = enum.auto()
    HEADING = enum.auto()
    ITEM = enum.auto()  # Of a list.
    FIELD = enum.auto()  # Of a record, or a cell of a table.
    CODE = enum.auto()


class Statement(NamedTuple):
    """A sentence, a heading, or one value with its key.

    Attributes:
        wording: What it says, without markup.
        span: Its place in the user's text. A cell has that of its whole row.
        headings: What it stands under, outermost first: titles, keys, the
            subject of its record or row, or its speaker.
    """

    wording: Excerpt
    span: Span
    headings: tuple[str, ...] = ()
    form: Form = Form.SENTENCE


def under(headings: tuple[str, ...], heading: str) -> tuple[str, ...]:
    """Adds an inner heading. Of many, the first and the last few are kept."""
    heading = heading[:_LONGEST_HEADING].strip(" :")
    if not heading or heading in headings:
        return headings
    if len(headings) == MOST_HEADINGS:
        headings = (headings[0], *headings[2:])
    return (*headings, heading)
