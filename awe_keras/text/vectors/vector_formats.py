"""The entries of GloVe, word2vec and fastText files, one at a time."""

import codecs
import dataclasses
import io
import itertools
import re
from collections.abc import Iterator

import numpy as np

# Where it is in the file, the word, and its numbers, still unparsed.
Entry = tuple[int, bytes, bytes]

_LONGEST_LINE = 1 << 20
_LONGEST_BINARY_WORD = 1 << 12
_COUNT_LINE = re.compile(rb"\s*(\d{1,12})[ \t]+([1-9]\d{0,4})[ \t\r]*\n")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclasses.dataclass
class TextFormat:
    """A word and its numbers on each line, perhaps after a count line."""

    stream: io.BufferedReader
    name: str
    count: int | None = None
    dim: int = 0
    first_line: int = 1

    def __iter__(self) -> Iterator[Entry]:
        found = 0
        for number in itertools.count(self.first_line):
            line = self.stream.readline(_LONGEST_LINE)
            if not line:
                break
            if len(line) == _LONGEST_LINE:
                raise self.error(number, "the line is too long for a vector")
            line = line.rstrip()
            if not line:
                continue
            found += 1
            word, _, numbers = line.partition(b" ")
            # Counting is far cheaper than splitting 300 numbers.
            if not self.dim or not _has_fields(line, self.dim + 1):
                word, numbers = self._split_with_care(number, line)
            yield number, word, numbers
        if self.count is not None and found < self.count:
            raise _cut_short(self.name, found, self.count)

    def parse(self, number: int, numbers: bytes) -> np.ndarray:
        fields = numbers.split()
        if len(fields) != self.dim:
            raise self._ragged(number, len(fields))
        try:
            return np.fromiter(map(float, fields), "float64", self.dim)
        except ValueError:
            bad = next(field for field in fields if not _is_number(field))
            cause = f"{_shown(bad)} is not a number"
            raise self.error(number, cause) from None

    def error(self, number: int, cause: str) -> ValueError:
        return ValueError(f"{self.name}, line {number}: {cause}.")

    def _ragged(self, number: int, found: int) -> ValueError:
        cause = f"expected {self.dim} numbers after the word, found {found}"
        return self.error(number, cause)

    def _split_with_care(self, number: int, line: bytes) -> tuple[bytes, bytes]:
        fields = line.split()
        if not self.dim:
            self.dim = self._first_width(number, line)
        extra = fields[1 : -self.dim]
        is_blank_word = len(fields) == self.dim and line[:1].isspace()
        # "route 66" is a phrase, and "route 0.66" is one number too many.
        is_long = extra and _is_number(extra[-1]) and not extra[-1].isdigit()
        if is_long or (len(fields) <= self.dim and not is_blank_word):
            raise self._ragged(number, len(fields) - 1)
        return b" ".join(fields[: -self.dim]), b" ".join(fields[-self.dim :])

    def _first_width(self, number: int, line: bytes) -> int:
        if b"\r" in line:
            raise self.error(number, "lines end in CR; expected LF or CRLF")
        after_word = line.split()[1:]
        numbers = itertools.dropwhile(lambda f: not _is_number(f), after_word)
        if width := len(list(numbers)):
            return width
        raise self.error(
            number,
            "expected a word and its numbers, such as 'dog 0.1 -0.2', found "
            f"{_shown(line)}",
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
            yield number, word, block[space + 1 : end]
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


def recognise(
    stream: io.BufferedReader, name: str
) -> TextFormat | BinaryFormat:
    """Returns the reader that suits the first bytes of `stream`."""
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    start = stream.peek()
    if start.startswith(_FASTTEXT_MODEL):
        raise ValueError(
            f"{name} is a fastText .bin model. Use the .vec file that is "
            "published beside it."
        )
    if start.startswith(_UTF16_MARKS):
        raise ValueError(f"{name} is UTF-16 text. Save it as UTF-8.")
    if header := _COUNT_LINE.match(start):
        stream.read(header.end())
        count, dim = map(int, header.groups())
        if _is_binary(start[header.end() :], dim):
            return BinaryFormat(stream, name, count, dim)
        return TextFormat(stream, name, count, dim, 1 + header[0].count(b"\n"))
    if b"\0" in start[:64]:
        raise ValueError(
            f"{name} is not a GloVe, word2vec or fastText .vec file, either "
            "plain, gzipped or zipped."
        )
    return TextFormat(stream, name)


def _is_binary(start: bytes, dim: int) -> bool:
    fields = start.lstrip().partition(b"\n")[0].split()
    if len(fields) > dim and all(map(_is_number, fields[-dim:])):
        return False
    # Damaged text must still get the text format's errors.
    sample = start[:4096].partition(b" ")[2]
    is_utf8 = "\ufffd" not in sample.decode("utf-8", "replace")[:-1]
    return not is_utf8 or bool(_CONTROL_BYTE.search(sample))


def _has_fields(line: bytes, count: int) -> bool:
    return (
        line.count(b" ") == count - 1
        and b"\t" not in line
        and not line.startswith(b" ")
    )


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _shown(text: bytes) -> str:
    return repr(text[:40].decode("utf-8", "replace"))


def _cut_short(name: str, found: int, count: int) -> ValueError:
    return ValueError(
        f"{name} is cut short: its first line announces {count} vectors, and "
        f"it holds {found}."
    )
