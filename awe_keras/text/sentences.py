"""Cuts English text into sentences, and says where each one stands."""

import itertools
import re
from collections.abc import Container, Iterator
from typing import NamedTuple

import sentencex

from awe_keras.text import blocks, markup, texts
from awe_keras.text.blocks import Kind

# These are hidden from sentencex. It never cuts inside quotes or brackets, and
# is slow to pair them.
_UNSEEN = re.compile(r"[\"'()\[\]\r\n\0]")
# A block can be cut only at a mark that is not its last character. Looking for
# one first spares most short lines the call to sentencex.
_INNER_MARK = re.compile(r"(?:[.!?;]|[^\0-ɏ]).", re.DOTALL)
_CLOSERS = re.compile(r"[\"')\]」』）]*")
_BLANK = markup.HIDDEN + " \t\r\n\f\v\x85\u2028\u2029\u3000"
_SHORT_FORM = re.compile(
    r"\b(?:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun|[Aa]pprox|ca|incl|excl|max"
    r"|min|hrs?|mins|oz|lbs?|[ap]\.m|\.\.)\.$"
)
_MARKS = re.compile(r"[*_`]+")
_EMPTY_LINE = re.compile(r"\n[ \t\r]*\n")
# sentencex takes the "g." of "5 g. Then" for an initial, but not that of "5xg."
_SPACE_BEFORE_UNIT = re.compile(r" (?<=\d )(?=[A-Za-z]\.\s+[A-Z])")
_BAR = re.compile(r"(?<!\\)\|")
# Chinese and Japanese stops always end a sentence. The text is cut at them
# first, because sentencex is slow on a text with very many.
_WIDE_STOP = re.compile("(?<=[。！？])(?![。！？」』）])")


class Cell(NamedTuple):
    """A place in a table's row. `column` is "" if there is no header."""

    column: str
    start: int
    end: int


class Sentence(NamedTuple):
    """A sentence, a heading or a table's row.

    Attributes:
        start, end: Its place in the text.
        visible: The text there, as `markup.hide` leaves it.
        block: The number of its paragraph, item or row.
        parent: The index of what it stands under: its table's header, the
            line that introduces its list, or its heading.
        cells: Those of a row.
    """

    start: int
    end: int
    visible: str
    kind: Kind = Kind.PROSE
    block: int = 0
    parent: int | None = None
    cells: tuple[Cell, ...] = ()


def split(text: str, words: Container[str] = ()) -> list[Sentence]:
    r"""Returns the sentences that have a letter or a digit.

    A line break ends a sentence, unless the line looks wrapped.

    Args:
        words: As for `markup.hide`.

    >>> found = split("Dr. Lee paid $3.50.[1] Ok\n- A *dog*")
    >>> [markup.reading(each.visible) for each in found]
    ['Dr. Lee paid $3.50.', 'Ok', 'A dog']
    """
    visible = markup.hide(text, words)
    cuttable = _SPACE_BEFORE_UNIT.sub(
        "x", _without_stops_in_code(text, visible)
    )
    found: list[Sentence] = []
    headings: list[tuple[int, int]] = []  # Level and index, outermost first.
    opener = None
    columns: list[str] = []
    for number, block in enumerate(blocks.blocks_of(visible)):
        while block.level and headings and headings[-1][0] >= block.level:
            headings.pop()
        if block.kind not in (Kind.ITEM, Kind.ROW):
            opener, columns = None, []
        elif columns and _EMPTY_LINE.search(
            visible, found[-1].end, block.start
        ):
            opener, columns = None, []  # An empty line ends a table.
        parent = headings[-1][1] if opener is None and headings else opener
        cells: tuple[Cell, ...] = ()
        if block.kind in (Kind.TABLE_HEADER, Kind.ROW):
            cells = _cells(text, block, columns)
        count = len(found)
        for span in _spans(visible, cuttable, block):
            start, end = _with_partners(text, visible, *span)
            if texts.has_letter_or_digit(shown := visible[start:end]):
                found.append(
                    Sentence(
                        start, end, shown, block.kind, number, parent, cells
                    )
                )
        if len(found) == count:
            continue
        if block.kind is Kind.HEADING:
            headings.append((block.level, len(found) - 1))
        elif block.kind is Kind.TABLE_HEADER:
            opener = len(found) - 1
            columns = [markup.reading(visible[a:b]) for _, a, b in cells]
        elif block.kind is Kind.PROSE and found[-1].visible.endswith(":"):
            opener = len(found) - 1
    return found


def _without_stops_in_code(text: str, visible: str) -> str:
    """A full stop within code or within an address ends no sentence."""
    parts, done = [], 0
    for verbatim in markup.VERBATIM.finditer(text):
        own = visible[verbatim.start() : verbatim.end()]
        is_hidden = not own.strip(markup.HIDDEN)
        parts += [
            visible[done : verbatim.start()],
            own if is_hidden else "X" * len(own),
        ]
        done = verbatim.end()
    return "".join([*parts, visible[done:]])


def _spans(
    visible: str, cuttable: str, block: blocks.Block
) -> Iterator[tuple[int, int]]:
    whole = visible[block.start : block.end]
    cuts = []
    if block.kind in (Kind.PROSE, Kind.ITEM) and _INNER_MARK.search(whole):
        done = 0
        for piece in _WIDE_STOP.split(cuttable[block.start : block.end]):
            cuts += [done + cut for cut in (*_cuts(piece), len(piece))]
            done += len(piece)
    for start, end in itertools.pairwise([0, *cuts, len(whole)]):
        part = whole[start:end]
        start = end - len(part.lstrip(_BLANK))
        yield block.start + start, block.start + start + len(part.strip(_BLANK))


def _with_partners(
    text: str, visible: str, start: int, end: int
) -> tuple[int, int]:
    """Widens a span that would hold only one half of a pair of hidden marks.

    For "**Fee:** none", the span then includes the first two stars.
    """
    if visible.find(markup.HIDDEN, start, end) < 0:
        return start, end
    own = text[start:end]
    if len(_MARKS.findall(own)) % 2 or own.count("[") != own.count("]"):
        while start and visible[start - 1] == markup.HIDDEN != text[start - 1]:
            start -= 1
        while visible[end : end + 1] == markup.HIDDEN != text[end : end + 1]:
            end += 1
    return start, end


def _cuts(block: str) -> Iterator[int]:
    found = sentencex.get_sentence_boundaries("en", _UNSEEN.sub(" ", block))
    for before, after in itertools.pairwise(found):
        ending = before["text"].rstrip()
        stop = before["start_index"] + len(ending)
        closers = _CLOSERS.match(block, stop)
        cut = closers.end() if closers else stop
        goes_on = not after["text"].lstrip()[:1].isupper()
        # A lower-case word continues the sentence after a closing quote, as in
        # '"Why?" she asked', and after a short form, as in "Mon. to Fri."
        if not (goes_on and (cut > stop or _SHORT_FORM.search(ending[-8:]))):
            yield cut


def _cells(
    text: str, row: blocks.Block, columns: list[str]
) -> tuple[Cell, ...]:
    bars = [bar.start() for bar in _BAR.finditer(text, row.start, row.end)]
    edges = [row.start - 1] * (bars[:1] != [row.start]) + bars
    edges += [row.end] * (bars[-1:] != [row.end - 1])
    names = itertools.chain(columns, itertools.repeat(""))
    return tuple(
        Cell(next(names), before + 1, after)
        for before, after in itertools.pairwise(edges)
    )
