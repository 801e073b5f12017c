"""The entries of GloVe, word2vec and fastText files, one at a time."""

import contextlib
import dataclasses
import io
import itertools
import re
from collections.abc import Iterator
from typing import Any, TextIO

import numpy as np

from awe_keras._utils import input_files

# An entry's place in the file, its word, and its numbers as the file has them.
# Parsing numbers is slow, so it is left for the words that are kept.
Entry = tuple[int, str, Any]

_LONGEST_LINE = 1 << 20
_LONGEST_BINARY_WORD = 1 << 12
# word2vec and fastText files start with the number of words and their width.
_COUNT_LINE = r"\s*(\d{1,12})[ \t]+([1-9]\d{0,4})[ \t\r]*\n"
# `str.split` would also split a word at a no-break space.
_FIELD = re.compile(r"[^ \t]+")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")


@dataclasses.dataclass
class TextFormat:
    """A word and its numbers on each line, perhaps after a count line."""

    text: TextIO
    name: str
    dim: int = 0

    def __iter__(self) -> Iterator[Entry]:
        found = announced = 0
        for number in itertools.count(1):
            line = self.text.readline(_LONGEST_LINE)
            if not line:
                break
            if len(line) == _LONGEST_LINE:
                raise self.error(number, "the line is too long for a vector")
            if not self.dim and (header := re.fullmatch(_COUNT_LINE, line)):
                announced, self.dim = map(int, header.groups())
                continue
            # Files that were joined have byte order marks in the middle too.
            line = line.rstrip().removeprefix("\ufeff")
            if not line:
                continue
            found += 1
            word, _, numbers = line.partition(" ")
            # Counting is far cheaper than splitting 300 numbers.
            if not self.dim or not _has_fields(line, self.dim + 1):
                word, numbers = self._split_with_care(number, line)
            yield number, word, numbers
        if found < announced:
            raise _cut_short(self.name, found, announced)

    def parse(self, number: int, numbers: str) -> np.ndarray:
        fields = numbers.split()
        if len(fields) != self.dim:
            raise self._ragged(number, len(fields))
        try:
            return np.fromiter(map(float, fields), "float64", self.dim)
        except ValueError:
            bad = next(field for field in fields if not _is_number(field))
            cause = f"{bad[:40]!r} is not a number"
            raise self.error(number, cause) from None

    def error(self, number: int, cause: str) -> ValueError:
        return ValueError(f"{self.name}, line {number}: {cause}.")

    def _ragged(self, number: int, found: int) -> ValueError:
        cause = f"expected {self.dim} numbers after the word, found {found}"
        return self.error(number, cause)

    def _split_with_care(self, number: int, line: str) -> tuple[str, str]:
        fields = _FIELD.findall(line)
        if not self.dim:
            self.dim = self._first_width(number, line)
        extra = fields[1 : -self.dim]
        is_blank_word = len(fields) == self.dim and line[:1].isspace()
        # "route 66" is a phrase, and "route 0.66" is one number too many.
        is_long = extra and _is_number(extra[-1]) and not extra[-1].isdigit()
        if is_long or (len(fields) <= self.dim and not is_blank_word):
            raise self._ragged(number, len(fields) - 1)
        return " ".join(fields[: -self.dim]), " ".join(fields[-self.dim :])

    def _first_width(self, number: int, line: str) -> int:
        after_word = _FIELD.findall(line)[1:]
        numbers = itertools.dropwhile(lambda f: not _is_number(f), after_word)
        if width := len(list(numbers)):
            return width
        raise self.error(
            number,
            "expected a word and its numbers, such as 'dog 0.1 -0.2', found "
            f"{line[:40]!r}",
        )


@dataclasses.dataclass
class BinaryFormat:
    """word2vec's: after the count line, a word, a space and `dim` float32s."""

    stream: io.BufferedReader
    name: str
    count: int
    dim: int

    def __iter__(self) -> Iterator[Entry]:
        size = 4 * self.dim
        longest = _LONGEST_BINARY_WORD + size
        block, start = b"", 0
        for number in range(1, self.count + 1):
            if len(block) - start < longest:
                block, start = block[start:] + self.stream.read(8 * longest), 0
            space = block.find(b" ", start, start + _LONGEST_BINARY_WORD)
            if space < 0 and len(block) - start >= _LONGEST_BINARY_WORD:
                raise self.error(number, "found no word; the file is damaged")
            end = space + 1 + size
            if space < 0 or end > len(block):
                raise _cut_short(self.name, number - 1, self.count)
            # Some writers end each vector with a newline.
            word = block[start:space].lstrip(b"\n")
            spelling = word.decode("utf-8", "surrogateescape")
            yield number, spelling, block[space + 1 : end]
            start = end
        # Reading to the end also makes gzip and zip check their checksums.
        if (block[start:] + self.stream.read(longest)).strip():
            raise ValueError(
                f"{self.name} goes on after the {self.count} vectors of "
                f"{self.dim} float32 numbers that its first line announces."
            )

    def parse(self, number: int, numbers: bytes) -> np.ndarray:
        return np.frombuffer(numbers, "<f4")

    def error(self, number: int, cause: str) -> ValueError:
        return ValueError(f"{self.name}, vector {number}: {cause}.")


@contextlib.contextmanager
def entries_of(
    stream: io.BufferedReader, name: str
) -> Iterator[TextFormat | BinaryFormat]:
    """Yields the reader that suits the first bytes of `stream`."""
    start = stream.peek()
    if start.startswith(_FASTTEXT_MODEL):
        raise ValueError(
            f"{name} is a fastText .bin model. Use the .vec file that is "
            "published beside it."
        )
    header = re.match(_COUNT_LINE.encode(), start)
    if header and _is_binary(start[header.end() :], int(header[2])):
        stream.read(header.end())
        yield BinaryFormat(stream, name, int(header[1]), int(header[2]))
    else:
        with input_files.as_text(stream, name) as text:
            yield TextFormat(text, name)


def _is_binary(start: bytes, dim: int) -> bool:
    """Tells word2vec's two formats apart, which have the same first line."""
    fields = start.lstrip().partition(b"\n")[0].split()
    if len(fields) > dim and all(map(_is_number, fields[-dim:])):
        return False
    # Damaged text must still get the text format's errors.
    sample = start[:4096].partition(b" ")[2].decode("utf-8", "replace")
    return bool(_NOT_TEXT.search(sample[:-1]))


def _has_fields(line: str, count: int) -> bool:
    return (
        line.count(" ") == count - 1
        and "\t" not in line
        and not line.startswith(" ")
    )


def _is_number(field: str | bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _cut_short(name: str, found: int, count: int) -> ValueError:
    return ValueError(
        f"{name} is cut short: its first line announces {count} vectors, and "
        f"it holds {found}."
    )
