"""Rewrites HTML as the Markdown that says what a browser would show."""

import html.parser
import itertools
import re
from typing import NamedTuple

from awe_keras.applications.check.reading.excerpts import Excerpt, Span
from awe_keras.text import markup

# Angle brackets alone, as in "List<String>" or "a < b", are no sign of HTML.
_SIGN_OF_HTML = re.compile(
    r"</[a-z][\w:-]*\s*>|<!--|<(?:br|hr|img|input|li|p)[\s/>]", re.IGNORECASE
)
_NOT_SHOWN = frozenset(
    "script style template noscript svg iframe del s strike".split()
)
_HIDING_STYLE = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE
)
_EMPTY = frozenset("area base br col embed hr img input link meta wbr".split())
_INLINE = frozenset(
    "a abbr b bdi big cite code em font i ins kbd label mark q samp small span "
    "strong sub sup time tt u var wbr".split()
)
_OPENINGS = {
    **{f"h{level}": f"\n\n{'#' * level} " for level in range(1, 7)},
    **dict.fromkeys(("title", "caption", "summary", "dt"), "\n\n###### "),
    **dict.fromkeys(
        "address article aside blockquote body button dd details div dl "
        "figcaption figure footer form head header hr html main nav ol option "
        "p pre section select table tbody tfoot thead ul".split(),
        "\n\n",
    ),
    "li": "\n- ",
    "br": "\n",
}
# Within these, a line break is only a space.
_FLOWING = frozenset("p li dd dt h1 h2 h3 h4 h5 h6 title summary".split())
_SPACES = re.compile(r"\s{2,}|[\n\t]")
_CELL_BREAKS = re.compile(r"[\s|#]*[\n|][\s|#]*")
_WIDEST_SPAN = 20
_LONGEST_REPEAT = 200


class _Event(NamedTuple):
    """An opening tag, a closing tag ("/p"), text ("") or a comment ("!")."""

    start: int
    tag: str
    attributes: dict[str, str | None]


class _Parser(html.parser.HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.events: list[_Event] = []
        self._line_starts = [0, *(m.end() for m in re.finditer("\n", text))]
        # We never call `close`, which takes quadratic time on unclosed tags.
        self.feed(text)
        self._note("")

    def _note(self, tag: str, attributes: list | None = None) -> None:
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        self.events.append(_Event(start, tag, dict(attributes or ())))

    def handle_starttag(self, tag: str, attrs: list) -> None:
        self._note(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._note(f"/{tag}")

    def handle_data(self, data: str) -> None:
        self._note("")

    def handle_comment(self, data: str) -> None:
        self._note("!")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


class _Cell(NamedTuple):
    parts: list[Excerpt]
    is_header: bool
    columns: int
    rows: int


class _Writer:
    """Turns events into Markdown. A table is written when it ends."""

    def __init__(self) -> None:
        self.parts: list[Excerpt] = []
        self._rows: list[list[_Cell]] = []
        self._cell: _Cell | None = None
        self._address: str | None = None
        self._is_flowing = False

    def add(self, event: _Event, own: Excerpt) -> None:
        tag, attributes = event.tag, event.attributes
        if tag in ("table", "/table"):
            self.end_table()
        elif tag in ("tr", "/td", "/th"):
            self._cell = None
            self._rows += [[]] * (tag == "tr")
        elif tag in ("td", "th") and self._rows:
            spans = (_count(attributes.get(n)) for n in ("colspan", "rowspan"))
            self._cell = _Cell([], tag == "th", *spans)
            self._rows[-1].append(self._cell)
        elif not tag:
            self._write(own.sub(_SPACES, " ") if self._is_flowing else own)
        elif tag not in ("!", "/tr", "tbody", "/tbody", "thead", "/thead"):
            self._write(Excerpt.standing_for(own.span, self._markdown(event)))

    def end_table(self) -> None:
        self.parts += _table([row for row in self._rows if row])
        self._rows, self._cell = [], None

    def _write(self, part: Excerpt) -> None:
        (self._cell.parts if self._cell else self.parts).append(part)

    def _markdown(self, event: _Event) -> str:
        tag, attributes = event.tag, event.attributes
        name = tag.removeprefix("/")
        if name in _FLOWING:
            self._is_flowing = tag == name
        if tag == "a":
            self._address = attributes.get("href")
            return "[" if self._address else ""
        if tag == "/a" and self._address:
            return f"]({self._address.strip()})"
        if tag == "input" and attributes.get("type") == "checkbox":
            return "[x] " if "checked" in attributes else "[ ] "
        if tag == "img":
            return f" {attributes.get('alt') or ''} "
        if name in _INLINE or name in _EMPTY - _OPENINGS.keys():
            return ""
        if tag != name:
            return "\n" if name in ("li", "br") else "\n\n"
        # An unknown tag is taken for XML: <price>5</price> becomes "price: 5".
        return _OPENINGS.get(tag, f"\n\n{tag.replace('_', ' ')}: ")


def as_markdown(text: Excerpt) -> Excerpt:
    """Leaves out comments, scripts, and what is hidden or struck out."""
    # Tags in Markdown's code are text.
    masked = markup.CODE.sub(lambda code: "_" * len(code[0]), text.text)
    if not _SIGN_OF_HTML.search(masked):
        return text
    events = [*_Parser(masked).events, _Event(len(masked), "", {})]
    writer = _Writer()
    hiding, depth = "", 0
    for event, following in itertools.pairwise(events):
        if depth:
            depth += (event.tag == hiding) - (event.tag == f"/{hiding}")
        elif _hides(event):
            hiding, depth = event.tag, event.tag not in _EMPTY
        elif following.start > event.start:
            writer.add(event, text.part(event.start, following.start))
    writer.end_table()
    return Excerpt.joined(writer.parts)


def _hides(event: _Event) -> bool:
    return (
        event.tag in _NOT_SHOWN
        or "hidden" in event.attributes
        or bool(_HIDING_STYLE.search(event.attributes.get("style") or ""))
    )


def _count(value: str | None) -> int:
    is_number = value and len(value) < 5 and value.isdecimal()
    return min(max(int(value or 1), 1), _WIDEST_SPAN) if is_number else 1


def _table(rows: list[list[_Cell]]) -> list[Excerpt]:
    """A cell that spans several columns or rows is repeated in each."""
    lines: list[Excerpt] = []
    repeats: dict[tuple[int, int], str] = {}
    for number, row in enumerate(rows):
        texts = [_cell_text(cell) for cell in row]
        if not (filled := [each for each in texts if each.text]):
            continue
        start = filled[0].span[0]
        place: Span = start, start
        cells: list[Excerpt] = []
        for cell, text in zip(row, texts, strict=True):
            while (number, len(cells)) in repeats:
                repeat = repeats[number, len(cells)]
                cells.append(Excerpt.standing_for(place, repeat))
            for down in range(cell.rows):
                for right in range(cell.columns):
                    spot = number + down, len(cells) + right
                    repeats[spot] = text.text[:_LONGEST_REPEAT]
            cells.append(text)
        end = filled[-1].span[1]
        while (number, len(cells)) in repeats:
            repeat = repeats[number, len(cells)]
            cells.append(Excerpt.standing_for((end, end), repeat))
        # Two columns without a header row hold a key and its value each.
        has_keys = len(row) == 2 and not all(cell.is_header for cell in row)
        lines += markdown_row(cells, (start, end), not lines, not has_keys)
    return lines


def _cell_text(cell: _Cell) -> Excerpt:
    text = Excerpt.joined(cell.parts).stripped()
    return text.sub(_CELL_BREAKS, " ").stripped()


def markdown_row(
    cells: list[Excerpt], span: Span, is_first: bool, has_header: bool = True
) -> list[Excerpt]:
    """The parts of one line of a Markdown table, which stands for `span`."""
    start, end = (span[0], span[0]), (span[1], span[1])
    parts = [Excerpt.standing_for(start, "\n\n|" if is_first else "|")]
    for cell in cells:
        parts += [cell, Excerpt.standing_for(end, " |")]
    rule = "|---|\n" * (is_first and has_header)
    return [*parts, Excerpt.standing_for(end, f"\n{rule}")]
