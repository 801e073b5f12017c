"""Rewrites the CSV and TSV tables in a text as Markdown tables."""

import csv
import re

from awe_keras.applications.check.reading import html_pages
from awe_keras.applications.check.reading.excerpts import Excerpt

_COLUMN_NAME = re.compile(r"(?:[^\s.!?:]+\.?(?: [^\s.!?:]+\.?){0,5})?")
_BREAKS = re.compile(r"\s*[\n|]\s*")


def as_markdown(text: Excerpt) -> Excerpt:
    """Takes short names above lines with as many cells to be a table."""
    lines = text.text.splitlines(keepends=True)
    parts: list[Excerpt] = []
    done = start = number = 0
    while number < len(lines):
        rows = _table_at(lines, number)
        if rows:
            parts.append(text.part(done, start))
        for place, (cells, count) in enumerate(rows or [([], 1)]):
            end = start + sum(map(len, lines[number : number + count]))
            if cells:
                row = text.part(start, end).stripped()
                own = _located(cells, row)
                parts += html_pages.markdown_row(own, row.span, not place)
                done = end
            start, number = end, number + count
    if not parts:
        return text
    return Excerpt.joined([*parts, text.part(done, len(text.text))])


def _table_at(lines: list[str], first: int) -> list[tuple[list[str], int]]:
    """Each row's cells and count of lines, if a table starts at this line."""
    header = lines[first].strip("\r\n")
    for delimiter in "\t,;":
        if delimiter not in header.strip():
            continue
        rest = (lines[number] for number in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
        rows: list[tuple[list[str], int]] = []
        done = 0
        try:
            for cells in reader:
                if rows and len(cells) != len(rows[0][0]):
                    break
                if not rows and not _is_header(cells, header, delimiter):
                    break
                rows.append((cells, reader.line_num - done))
                done = reader.line_num
        except csv.Error:  # Such as a quote that never closes.
            continue
        if len(rows) > 1:
            return rows
    return []


def _is_header(cells: list[str], line: str, delimiter: str) -> bool:
    # Prose has commas too. If a space follows them, a header must have three
    # or more names of one word each.
    is_spaced = delimiter != "\t" and f"{delimiter} " in line
    return (
        len(cells) > 1 + is_spaced
        and all(_COLUMN_NAME.fullmatch(cell.strip()) for cell in cells)
        and all(cell.strip()[:1].isalpha() for cell in cells[1:])
        and not (is_spaced and any(" " in cell.strip() for cell in cells))
        and not line.endswith(".")
    )


def _located(cells: list[str], row: Excerpt) -> list[Excerpt]:
    """Finds each cell in its row, because `csv.reader` gives no offsets."""
    found, done = [], 0
    for cell in cells:
        if (start := row.text.find(cell, done)) >= 0:
            done = start + len(cell)
            own = row.part(start, done)
        else:  # It had doubled quotes.
            own = Excerpt.standing_for(row.span, cell)
        found.append(own.sub(_BREAKS, " "))
    return found
