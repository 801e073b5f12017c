"""Splits the lines of a CSV or TSV file into cells."""

import itertools
import re
from collections.abc import Iterable, Iterator

from awe_keras._utils import input_files, private_apis
from awe_keras.data.readers import headers, rows
from awe_keras.data.readers.columns import Finder
from awe_keras.data.readers.rows import BadRow, Record

_CSV = private_apis.csv_module(rows.MAX_ROW_CHARACTERS)
# In a tie the earlier one wins. The comma is last, as sentences are full of
# them.
_DELIMITERS = "\t;|,"
_HEAD_LINES = 100
# A TSV cell in quotes, which may go on past the end of the text.
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"([^"]|"")*+("(?![^\t\r\n])|\Z)')
_UNCLOSED = (
    "A quote opens a cell and never closes it at the cell's end. Write a quote "
    'inside a quoted cell as "".'
)


def read(
    lines: Iterator[Record], start: str, finder: Finder
) -> Iterator[Record]:
    """Yields each row's list of cells. `start` is how the file begins."""
    # In a TSV that has quotes outside quoted cells, as SciTail's has, quotes
    # are part of the text. Only a doubled quote then shows a quoted cell.
    has_plain_quotes = '"' in _QUOTED_CELL.sub("", start)
    head = list(itertools.islice(lines, _HEAD_LINES))

    def split(some: Iterable[Record], delimiter: str) -> Iterator[Record]:
        sign = '""' if delimiter == "\t" and has_plain_quotes else '"'
        return _records(iter(some), delimiter, sign)

    def fit(delimiter: str) -> tuple[bool, float]:
        """Whether it finds a header, and the share of rows that it splits."""
        found = [each[1] for each in split(head, delimiter) if each[1] != [""]]
        wide = [each for each in found if type(each) is list and len(each) > 1]
        return headers.has_header(wide, finder), len(wide) / max(len(found), 1)

    return split(itertools.chain(head, lines), max(_DELIMITERS, key=fit))


def _records(
    lines: Iterator[Record], delimiter: str, sign_of_quoting: str
) -> Iterator[Record]:
    width = 0
    while line := next(lines, None):
        if isinstance(line, BadRow):
            yield line
            continue
        number, text = line
        cells = text.split(delimiter)
        if sign_of_quoting in text:
            # A quoted cell may go on over further lines. They are read from a
            # copy, so that a stray quote cannot swallow the rows that follow.
            lines, ahead = itertools.tee(lines)
            quoted = _quoted_row(text, ahead, delimiter)
            if quoted is None and delimiter != "\t":
                yield BadRow(number, _UNCLOSED)
                continue
            if quoted and not _joins_cells(quoted, cells, width, delimiter):
                cells, lines = quoted, ahead
            del ahead  # While a copy exists, every line is kept for it.
        if len(cells) > 1:
            width = len(cells)
        if input_files.has_bad_bytes("".join(cells)):
            yield BadRow(number, input_files.BAD_BYTES)
        else:
            yield number, cells


def _quoted_row(
    text: str, ahead: Iterator[Record], delimiter: str
) -> list[str] | None:
    """Reads one row by CSV's rules, or returns None if it breaks them."""
    good = itertools.takewhile(lambda line: not isinstance(line, BadRow), ahead)
    texts = itertools.chain([text], (line[1] for line in good))
    reader = _CSV.reader(
        (f"{each}\n" for each in texts),
        delimiter=delimiter,
        # People who type a table often put a space before an opening quote.
        skipinitialspace=bool(re.search(f'[{delimiter}] +"(?!")', text)),
        strict=True,
    )
    try:
        return next(reader)
    except _CSV.Error:
        return None


def _joins_cells(
    quoted: list[str], plain: list[str], width: int, delimiter: str
) -> bool:
    """Says whether two stray quotes in a TSV were taken for one quoted cell.

    They were if that cell holds a tab, though the line has the usual number of
    cells when it is simply split at its tabs.
    """
    is_whole = delimiter == "\t" and len(plain) == (width or len(quoted))
    return is_whole and any("\t" in cell for cell in quoted)
