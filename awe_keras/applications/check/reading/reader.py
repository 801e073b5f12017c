"""Reads a text of any form, or of several mixed, into statements."""

import re
from collections.abc import Container, Iterator, Sequence

from awe_keras.applications.check.reading import (
    clean_up,
    delimited,
    fields,
    html_pages,
    records,
    speakers,
)
from awe_keras.applications.check.reading.excerpts import Excerpt, Span
from awe_keras.applications.check.reading.records import Field
from awe_keras.applications.check.reading.statements import (
    Form,
    Statement,
    under,
)
from awe_keras.text import markup, sentences
from awe_keras.text.blocks import Kind
from awe_keras.text.texts import has_letter_or_digit

Headings = tuple[str, ...]

_FORMS = {Kind.HEADING: Form.HEADING, Kind.ITEM: Form.ITEM}
_HIDDEN = re.compile(f"{markup.HIDDEN}+")
# Space before a mark, several spaces, or a space of another kind than " ".
_SPACING = re.compile(r"\s(?:\s*(?=[.,;:!?](?:\s|$))|\s+|(?<! ))")


class Reader:
    """Reads sources or answers into statements.

    Args:
        words: Known words. They show whether a hyphen at a line's end breaks
            one word or joins two.
        is_source: False for an answer. Only sources are searched for CSV
            tables, page breaks and named speakers.
    """

    def __init__(self, words: Container[str], is_source: bool = True) -> None:
        self._words = words
        self._is_source = is_source

    def read(self, text: Excerpt, headings: Headings = ()) -> list[Statement]:
        found: list[Statement] = []
        done = 0
        for code in markup.FENCED_CODE.finditer(text.text):
            found += self._mixed(text.part(done, code.start()), headings)
            found += self._code(text.part(*code.span(1)).stripped(), headings)
            done = code.end()
        return found + self._mixed(text.part(done, len(text.text)), headings)

    def read_field(
        self,
        key: str,
        value: Excerpt,
        headings: Headings,
        span: Span,
        currency: str = "",
    ) -> list[Statement]:
        """Reads a key and its value. A long value gets the key as a heading."""
        if fields.is_text(value.text):
            return self.read(value, under(headings, fields.key_words(key)))
        value = clean_up.with_plain_characters(value)
        value = _tidied(value._replace(text=markup.hide(value.text)))
        if not value.text:
            return []
        wording = fields.wording(key, value, currency)
        return [Statement(wording, span, headings, Form.FIELD)]

    def _code(self, code: Excerpt, headings: Headings) -> list[Statement]:
        if self._is_source and next(records.find(code), None):
            return self._mixed(code, headings)
        if not has_letter_or_digit(code.text):
            return []
        return [Statement(code, code.span, headings, Form.CODE)]

    def _mixed(self, text: Excerpt, headings: Headings) -> list[Statement]:
        found: list[Statement] = []
        done = 0
        for start, end, record in records.find(text):
            found += self._prose(text.part(done, start), headings)
            found += self._record(record, headings)
            done = end
        return [*found, *self._prose(text.part(done, len(text.text)), headings)]

    def _record(
        self, field: Field, headings: Headings, currency: str = ""
    ) -> Iterator[Statement]:
        key, span, value = field
        if isinstance(value, list) and _is_short_list(value):
            value = _joined([each.value for each in value])  # type: ignore[misc]
        if isinstance(value, Excerpt):
            yield from self.read_field(key, value, headings, span, currency)
            return
        scalars = [
            (each.key, each.value.text)
            for each in value
            if each.key and isinstance(each.value, Excerpt)
        ]
        subject = fields.subject_of(scalars, by_position=not key)
        headings = under(under(headings, fields.key_words(key)), subject)
        currency = fields.currency_of(scalars) or currency
        for each in value:
            yield from self._record(each, headings, currency)

    def _prose(self, text: Excerpt, headings: Headings) -> Iterator[Statement]:
        if not has_letter_or_digit(text.text):
            return
        text = clean_up.with_plain_characters(html_pages.as_markdown(text))
        if self._is_source:
            text = delimited.as_markdown(clean_up.without_page_breaks(text))
        text = clean_up.with_ticks_as_words(text)
        found = sentences.split(text.text, self._words)
        # For each sentence, the headings that its own children will get.
        below: list[Headings] = []
        speaker = sender = ""
        for number, sentence in enumerate(found):
            own = (
                headings if sentence.parent is None else below[sentence.parent]
            )
            place = text.part(sentence.start, sentence.end)
            if sentence.kind in (Kind.TABLE_HEADER, Kind.ROW):
                below.append(own)
                yield from self._row(text, found, number, own)
                continue
            wording = _tidied(
                Excerpt(sentence.visible, place.starts, place.ends)
            )
            below.append(under(own, wording.text))
            if self._is_source:
                sender = speakers.sender_of(wording.text) or sender
                if not number or sentence.block != found[number - 1].block:
                    speaker = ""
                name, start = speakers.label_of(wording.text)
                if name and _starts_line(text.text, sentence.start):
                    speaker = name
                elif speaker or sender:
                    own, start = under(own, speaker or f"From {sender}"), 0
                wording = _attributed(wording, start, speaker or sender)
            form = _FORMS.get(sentence.kind, Form.SENTENCE)
            yield Statement(wording, place.span, own, form)

    def _row(
        self,
        text: Excerpt,
        found: list[sentences.Sentence],
        number: int,
        headings: Headings,
    ) -> Iterator[Statement]:
        row = found[number]
        span = text.span_of(row.start, row.end)
        following = found[number + 1 : number + 2]
        if row.kind is Kind.TABLE_HEADER and following and following[0].cells:
            return  # Its words are the keys of the rows that follow.
        cells = [
            (cell.column, text.part(cell.start, cell.end).stripped())
            for cell in row.cells
        ]
        names = [(key, markup.reading(markup.hide(v.text))) for key, v in cells]
        if len(cells) == 2 and not (cells[0][0] or cells[1][0]):
            cells = [(names[0][1], cells[1][1])] if names[1][1] else cells
        else:
            headings = under(headings, fields.subject_of(names, True))
        currency = fields.currency_of(names)
        for key, value in cells:
            for each in self.read_field(key, value, headings, span, currency):
                yield each._replace(span=span)


def _tidied(visible: Excerpt) -> Excerpt:
    """Drops the hidden characters, and puts the text on one line."""
    return visible.sub(_HIDDEN, "").sub(_SPACING, _space).stripped()


def _space(match: re.Match[str]) -> str:
    return (
        "" if match.string[match.end() : match.end() + 1] in ".,;:!?" else " "
    )


def _starts_line(text: str, start: int) -> bool:
    before = text[max(start - 30, 0) : start].rpartition("\n")[2]
    return not re.search(r"[^\W\d_]", before)


def _attributed(wording: Excerpt, start: int, speaker: str) -> Excerpt:
    """Replaces "I" with the speaker's name, in the speech from `start` on."""
    if not speaker:
        return wording
    speech = wording.part(start, len(wording.text))
    named = speakers.in_third_person(speech, speaker)
    if named is speech:
        return wording
    # "Kofi: Kofi will..." would say the name twice.
    if named.text.startswith(speaker):
        return named
    return Excerpt.joined([wording.part(0, start), named])


def _is_short_list(items: Sequence[Field]) -> bool:
    return 0 < len(items) <= 20 and all(
        not each.key
        and isinstance(each.value, Excerpt)
        and each.value.text
        and not fields.is_text(each.value.text)
        for each in items
    )


def _joined(values: Sequence[Excerpt]) -> Excerpt:
    listed = [each.between("", ", ") for each in values[:-1]]
    return Excerpt.joined([*listed, values[-1]])
