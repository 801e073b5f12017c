"""From a path or standard input to bytes, and from bytes to lines."""

import codecs
import contextlib
import gzip
import io
import itertools
import logging
import os
import re
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from typing import IO

import charset_normalizer

from awe_keras._utils.files import PathLike
from awe_keras.data.readers.rows import MAX_ROW_CHARACTERS, TOO_LONG, BadRow

Line = tuple[int, str] | BadRow

SURROGATE = re.compile("[\ud800-\udfff]")
_CHUNK_BYTES = 1 << 16
# On a few lines the other code pages cannot be told from Windows-1252, and a
# wrong guess is silent. They must be named.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

# No real text holds a surrogate, so one marks the line that had bad bytes.
_MARK_BAD_BYTES = "awe_keras.mark"
codecs.register_error(
    _MARK_BAD_BYTES,
    lambda error: ("\udcff", error.end),  # type: ignore[attr-defined]
)


def name_of(source: PathLike) -> str:
    return "standard input" if source == "-" else os.fspath(source)


def check_exists(source: PathLike) -> None:
    if source == "-":
        return
    if not os.path.exists(source):
        raise FileNotFoundError(f"There is no file {os.fspath(source)}.")
    if os.path.isdir(source):
        raise ValueError(f"{os.fspath(source)} is a folder. Expected a file.")


def read_chunks(source: PathLike) -> Generator[bytes, None, None]:
    """Yields the content, gunzipped if need be. It never seeks."""
    try:
        with (
            contextlib.nullcontext(sys.stdin.buffer)
            if source == "-"
            else open(source, "rb")
        ) as file:
            start = file.read(2)
            stream: io.BufferedIOBase = _Rewound(start, file)
            if start == b"\x1f\x8b":
                stream = gzip.GzipFile(fileobj=stream)
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(
            f"{name_of(source)} is a damaged or cut-off gzip file: {error}."
        ) from None
    except OSError as error:
        raise ValueError(
            f"Cannot read {name_of(source)}: {error.strerror or error}."
        ) from None


def read_lines(
    chunks: Iterator[bytes], encoding: str | None, name: str
) -> Iterator[Line]:
    return lines_of(decode(chunks, encoding, name), encoding)


def lines_of(texts: Iterable[str], encoding: str | None) -> Iterator[Line]:
    """Yields numbered lines without their ends, and refuses overlong ones."""
    number, rest, discarding = 0, "", False
    for text in _with_plain_newlines(texts):
        *lines, unfinished = text.split("\n")
        for line in lines:
            if discarding:
                discarding = False
                continue
            number += 1
            line, rest = rest + line, ""
            if len(line) > MAX_ROW_CHARACTERS:
                yield BadRow(number, TOO_LONG)
            elif line.isascii():
                yield number, line
            elif SURROGATE.search(line):
                yield BadRow(number, bad_bytes(encoding))
            else:
                # Joined files have byte order marks in the middle too.
                yield number, line.lstrip("\ufeff")
        if not discarding:
            rest += unfinished
        if len(rest) > MAX_ROW_CHARACTERS:
            number, rest, discarding = number + 1, "", True
            yield BadRow(number, TOO_LONG)


def peek(lines: Iterator[Line], count: int) -> list[Line]:
    """Takes the first lines that are not blank, as many as memory allows."""
    head, size = [], 0
    for line in lines:
        head.append(line)
        is_refused = isinstance(line, BadRow) and line.error == TOO_LONG
        size += MAX_ROW_CHARACTERS if is_refused else len(line[1]) + 40
        count -= bool(line[1])
        if not count or size > 2 * MAX_ROW_CHARACTERS:
            break
    return head


def _with_plain_newlines(texts: Iterable[str]) -> Iterator[str]:
    """Ends every line, the last one too, with a line feed alone."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    last = "\n"
    for text in filter(None, texts):
        last = text[-1]
        yield newlines.decode(text)
    if last != "\n":
        yield "\n"


def decode(
    chunks: Iterator[bytes], encoding: str | None, name: str
) -> Iterator[str]:
    for chunk in chunks:
        # The first accent may come late, and until then nothing can be known.
        if encoding is None and chunk.isascii() and b"\0" not in chunk:
            yield chunk.decode("ascii")
            continue
        chunk += next(chunks, b"")
        encoding = encoding or _detect(chunk, name)
        decoder = codecs.getincrementaldecoder(encoding)(_MARK_BAD_BYTES)
        try:
            yield from map(decoder.decode, itertools.chain([chunk], chunks))
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise ValueError(f"{name} is not {encoding}: {error}.") from None


def _detect(sample: bytes, name: str) -> str:
    is_wide = sample.startswith(_WIDE_MARKS) or b"\0" in sample[:4]
    if not is_wide and _is_mostly_utf8(sample):
        return "utf_8"
    match = charset_normalizer.from_bytes(
        sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        return "utf_8"
    if match.encoding == "cp1252":
        logging.getLogger(__name__).warning(
            "Reading %s as Windows-1252; `encoding` names another.", name
        )
    return match.encoding


def _is_mostly_utf8(sample: bytes) -> bool:
    """Keeps one damaged line from turning every accent into two letters.

    charset-normalizer gives up an encoding at its first bad byte. But a valid
    sequence alone proves nothing: in Windows-1252, `ß“` happens to be one.
    """
    text = codecs.getincrementaldecoder("utf-8")(_MARK_BAD_BYTES).decode(sample)
    bad = text.count("\udcff")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    whole_lines = sum(
        not line.isascii() and "\udcff" not in line
        for line in text.splitlines()
    )
    return good > bad or 10 * whole_lines >= bad


def bad_bytes(encoding: str | None) -> str:
    return (
        f"The line has bytes that are not valid {encoding or 'text'}. Save "
        'the file as UTF-8, or name its encoding, as in `encoding="cp1252"`.'
    )


class _Rewound(io.BufferedIOBase):
    """Puts back the first bytes of a stream, as a pipe cannot seek."""

    def __init__(self, start: bytes, file: IO[bytes]) -> None:
        self._start = io.BytesIO(start)
        self._file = file

    def read(self, size: int | None = -1) -> bytes:
        start = self._start.read(size)
        if size is None or size < 0:
            return start + self._file.read()
        return start + self._file.read(size - len(start))
