"""The entries of GloVe, word2vec and fastText files, one at a time."""

import io
import itertools
import re
from collections.abc import Generator, Iterator
from typing import TextIO

import numpy as np

from awe_keras._utils import input_files

# Where an entry is in the file, its word, and its numbers as the file has them.
# Parsing numbers is slow, so it is left for the words that are kept.
Entry = tuple[str, str, str | bytes]

_LONGEST_LINE = 1 << 20
_LONGEST_BINARY_WORD = 1 << 12
# word2vec and fastText files start with the number of words and their width.
_COUNT_LINE = r"\s*(\d{1,12})[ \t]+([1-9]\d{0,4})[ \t\r]*\n"
# `str.split` would also split a word at a no-break space.
_FIELD = re.compile(r"[^ \t]+")
_FRACTION = re.compile(r"[-+]?\d*\.\d+([eE][-+]?\d+)?")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")


def entries_of(
    stream: io.BufferedReader, name: str
) -> Generator[Entry, None, None]:
    """Reads the format that the first bytes of `stream` show."""
    start = stream.peek()
    if start.startswith(_FASTTEXT_MODEL):
        raise ValueError(
            f"{name} is a fastText .bin model. Use the .vec file that is "
            "published beside it."
        )
    header = re.match(_COUNT_LINE.encode(), start)
    if header and _is_binary(start[header.end() :], int(header[2])):
        stream.read(header.end())
        yield from _binary_entries(stream, name, *map(int, header.groups()))
    else:
        with input_files.as_text(stream, name) as text:
            yield from _text_entries(text, name)


def parse(numbers: str | bytes) -> np.ndarray:
    """Returns an entry's vector, or raises `ValueError`."""
    if isinstance(numbers, bytes):
        vector = np.frombuffer(numbers, "<f4")
    else:
        # Two spaces in a row can hide a missing number from the count.
        fields, dim = numbers.split(), numbers.count(" ") + 1
        if len(fields) != dim:
            raise ValueError(_wrong_count(dim, len(fields)))
        with np.errstate(over="ignore"):
            vector = np.array([*map(float, fields)], "float32")
    if not np.isfinite(vector).all():
        raise ValueError("the vector holds NaN or infinity")
    return vector


def _is_binary(start: bytes, dim: int) -> bool:
    """Tells word2vec's two formats apart, which have the same first line."""
    if re.match(rb"\S+( [-+.\deE]+){%d} ?\r?\n" % dim, start):
        return False
    # Damaged text must still get the text format's errors.
    sample = start[:4096].partition(b" ")[2].decode("utf-8", "replace")
    return bool(_NOT_TEXT.search(sample[:-1]))


def _text_entries(text: TextIO, name: str) -> Iterator[Entry]:
    """Reads a word and its numbers from each line."""
    found = announced = dim = 0
    lines = iter(lambda: text.readline(_LONGEST_LINE), "")
    for number, line in enumerate(lines, 1):
        place = f"{name}, line {number}"
        if len(line) == _LONGEST_LINE:
            raise ValueError(f"{place}: the line is too long for a vector.")
        if not dim and (header := re.fullmatch(_COUNT_LINE, line)):
            announced, dim = map(int, header.groups())
            continue
        # Files that were joined have byte order marks in the middle too.
        line = line.rstrip().removeprefix("\ufeff")
        if not line:
            continue
        found += 1
        dim = dim or max(len(_FIELD.findall(line)) - 1, 1)
        word, _, numbers = line.partition(" ")
        # Counting is far cheaper than splitting 300 numbers.
        if line.count(" ") != dim or "\t" in line:
            word, numbers = _split_with_care(line, dim, place)
        yield place, word, numbers
    if found < announced:
        raise _cut_short(name, found, announced)


def _split_with_care(line: str, dim: int, place: str) -> tuple[str, str]:
    """Splits a line whose word has spaces, as some of glove.840B's have."""
    fields = _FIELD.findall(line)
    word, numbers = fields[:-dim], fields[-dim:]
    is_short = len(numbers) < dim or not (word or line[0].isspace())
    # "route 66" is a phrase, and "route 0.66" is one number too many.
    if is_short or (len(word) > 1 and _FRACTION.fullmatch(word[-1])):
        raise ValueError(f"{place}: {_wrong_count(dim, len(fields) - 1)}.")
    return " ".join(word), " ".join(numbers)


def _binary_entries(
    stream: io.BufferedReader, name: str, count: int, dim: int
) -> Iterator[Entry]:
    """Reads word2vec's binary format: a word, a space and `dim` float32s."""
    for number in range(1, count + 1):
        until_space = iter(lambda: stream.read(1), b" ")
        word = b"".join(itertools.islice(until_space, _LONGEST_BINARY_WORD))
        place = f"{name}, vector {number}"
        if len(word) == _LONGEST_BINARY_WORD:
            raise ValueError(f"{place}: found no word; the file is damaged.")
        if len(numbers := stream.read(4 * dim)) < 4 * dim:
            raise _cut_short(name, number - 1, count)
        # Some programs end each vector with a newline.
        yield (
            place,
            word.lstrip(b"\n").decode(errors="surrogateescape"),
            numbers,
        )
    # Reading to the end also makes gzip and zip check their checksums.
    if stream.read(_LONGEST_BINARY_WORD).strip():
        raise ValueError(
            f"{name} goes on after the {count} vectors of {dim} float32 "
            "numbers that its first line announces."
        )


def _wrong_count(dim: int, found: int) -> str:
    return f"expected {dim} numbers after the word, found {found}"


def _cut_short(name: str, found: int, count: int) -> ValueError:
    return ValueError(
        f"{name} is cut short: its first line announces {count} vectors, and "
        f"it holds {found}."
    )
