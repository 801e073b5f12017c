"""Names the cells of a table's rows, by its header or else by position."""

import itertools
import re
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

from awe_keras.data import labels
from awe_keras.data.readers import annotations, columns, label_cells, rows
from awe_keras.data.readers.columns import Finder
from awe_keras.data.readers.rows import BadRow, Record, Table

MAX_TITLE_ROWS = 30

_HEAD_RECORDS = 100
# A text that ends as a sentence does, or has seven words, is no column's name.
_SENTENCE = re.compile(r"""(\s.*[.!?…]|[。！？])["'”’)]?$|^(\S+\s+){6}""")
_NAME_OR_LABEL = re.compile("[cen]|supported", re.I)
_WORD = re.compile(r"[!-~]*(?<![.!?])")


def has_header(head: Sequence[Sequence[Any]], finder: Finder) -> bool:
    return any(map(finder.is_header, head[: MAX_TITLE_ROWS + 1]))


def named(
    records: Iterator[Record], table: Table, finder: Finder
) -> Iterator[Record]:
    """Turns each record's list of cells into a dict by column name."""
    head = list(itertools.islice(records, _HEAD_RECORDS))
    if not head:
        return
    if isinstance(head[0], BadRow):  # It may be the header.
        raise table.error(*head[0])
    good = [record for record in head if not isinstance(record, BadRow)]
    texts = [[str(cell).strip() for cell in cells] for _, cells in good]
    try:
        place, names = _header(texts, finder)
    except ValueError as error:
        raise table.error(head[0][0], error) from None
    header = None
    if place is not None:
        header, start = good[place][1], head.index(good[place])
        head = head[start + 1 :]
        if start:
            table.skipped["above the header"] += start
    table.has_header = True
    usual_width = statistics.mode(map(len, texts[place:][::-1]))
    for record in itertools.chain(head, records):
        if isinstance(record, BadRow):
            yield record
        elif record[1] == header:
            table.skipped["repeated header"] += 1
        else:
            yield _fitted(*record, names, usual_width)


def unique(header: Sequence[str]) -> list[str]:
    """Gives each column a name of its own.

    >>> unique(["note", "", "note"])
    ['note', 'column_2', 'note (3)']
    """
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell or f"column_{number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def _fitted(
    line: int, cells: list[Any], names: list[str], usual_width: int
) -> Record:
    if len(cells) != len(names):
        cells = annotations.without_votes(cells, names)
    # Some programs end every row with a separator. If only this row has a cell
    # too many, a separator in its text may have moved the others.
    if len(cells) == usual_width and not any(cells[len(names) :]):
        cells = cells[: len(names)]
    if len(cells) > len(names):
        return BadRow(
            line,
            f"Expected {len(names)} columns. Found {len(cells)}. Quote any "
            "cell that holds the separator.",
        )
    named = itertools.zip_longest(names, cells, fillvalue=rows.MISSING)
    return line, dict(named)


def _header(
    head: list[list[str]], finder: Finder
) -> tuple[int | None, list[str]]:
    """Returns which row is the header, if any is, and the columns' names."""
    for place, cells in enumerate(head[: MAX_TITLE_ROWS + 1]):
        if finder.is_header(cells):
            return place, unique(cells)
    # A row of one cell is a title.
    wide = [cells for cells in head if sum(map(bool, cells)) > 1]
    if not wide:
        raise ValueError(
            "Expected a premise and a hypothesis, separated by a tab, a comma "
            f"or a semicolon. Received one column: {rows.show(head[0][0])}."
        )
    first, *others = wide
    # pandas writes 0, 1, 2 and so on above columns that have no names.
    names = list(filter(None, first))
    is_numbered = names == [str(number) for number in range(len(names))]
    if not is_numbered and _is_data(first, others):
        return None, _by_position(wide, finder)
    if is_numbered or (others and all(_is_data(row, wide) for row in others)):
        return head.index(first), unique(first)
    if all(len(name.split()) > 2 for name in names):  # Unpunctuated sentences.
        return None, _by_position(wide, finder)
    raise ValueError(
        f"Cannot tell whether the row {columns.listed(first)} is a header. If "
        "it is, give its names as `premise_column` and `hypothesis_column`. If "
        "not, add a header with the names premise, hypothesis and label."
    )


def _is_data(cells: list[str], head: list[list[str]]) -> bool:
    """Data has a sentence, a label or a value that recurs in its column."""
    others = [row for row in head if row != cells]
    return any(
        _SENTENCE.search(cell[-200:])
        or label_cells.is_standard(cell)
        or (
            labels.usual_meanings([cell]) and not _NAME_OR_LABEL.fullmatch(cell)
        )
        or label_cells.NUMBER.fullmatch(cell)
        or any(row[place : place + 1] == [cell] for row in others)
        for place, cell in enumerate(cells)
        if cell
    )


def _by_position(head: list[list[str]], finder: Finder) -> list[str]:
    """Names the columns of a file that has no header, if they are clear."""
    width = statistics.mode(map(len, head))
    table = list(zip(*(row for row in head if len(row) == width), strict=True))
    chosen = [finder.chosen(role) for role in columns.ROLES]
    roles = [role for role in columns.TEXTS if not finder.chosen(role)]
    # Spreadsheets leave empty columns on either side.
    used = [place for place in range(width) if any(table[place])]
    free = [place for place in used if str(place + 1) not in chosen]
    found = {}
    if not finder.chosen("label"):
        known = [n for n in free if all(map(label_cells.is_standard, table[n]))]
        if len(known) == 1 or (len(used) == 3 and free):
            found["label"] = (known or free)[-1]
            free.remove(found["label"])
    # Single words beside longer texts are probably ids or topics.
    is_alike = len({all(map(_WORD.fullmatch, table[n])) for n in free}) < 2
    label = table[found["label"]] if found else ()
    has_long_labels = any(_SENTENCE.search(cell[-200:]) for cell in label)
    if roles and (len(free) != len(roles) or not is_alike or has_long_labels):
        raise ValueError(
            "Found no header that names the premise and the hypothesis, and "
            f"cannot tell them among {columns.listed(head[0])}. "
            f"{columns.HOW_TO_CHOOSE}"
        )
    found.update(zip(roles, free, strict=False))
    names = [""] * width
    for role, place in found.items():
        names[place] = f"{role} (column {place + 1})"
    return unique(names)
