"""Opens a user's file or standard input. Bytes become text only here."""

import contextlib
import gzip
import io
import json
import os
import re
import sys
import zlib
from collections.abc import Iterator
from typing import Any

from awe_keras._utils.files import PathLike

# `as_text` turns each invalid byte into one of these, which no real text has.
SURROGATE = re.compile("[\ud800-\udfff]")
ZIP_MARK = b"PK\x03\x04"

_BUFFER_BYTES = 1 << 16
_GZIP_MARK = b"\x1f\x8b"
# The first bytes of the documents that people most often give in place of text.
_DOCUMENTS = {
    ZIP_MARK: "a Word file (.docx), a workbook or another zip archive",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF file",
}


def name_of(source: PathLike) -> str:
    return "standard input" if source == "-" else os.fspath(source)


def check_exists(source: PathLike) -> None:
    if source == "-":
        return
    if not os.path.exists(source):
        raise FileNotFoundError(f"There is no file {os.fspath(source)}.")
    if os.path.isdir(source):
        raise ValueError(f"{os.fspath(source)} is a folder. Expected a file.")


@contextlib.contextmanager
def opened(source: PathLike) -> Iterator[io.BufferedReader]:
    """Yields the bytes of a file, or of standard input if `source` is `-`."""
    name = name_of(source)
    try:
        with (
            contextlib.nullcontext(sys.stdin.buffer)
            if source == "-"
            else open(source, "rb") as file,
            gunzipped(file, name) as stream,
        ):
            yield stream
    except OSError as error:
        raise ValueError(
            f"Cannot read {name}: {error.strerror or error}."
        ) from None


@contextlib.contextmanager
def gunzipped(file: Any, name: str) -> Iterator[io.BufferedReader]:
    """Yields an open file's bytes, unpacked if they are gzipped."""
    # A buffer of our own lets callers peek at the start, even of a pipe.
    stream = io.BufferedReader(file, _BUFFER_BYTES)
    try:
        if stream.peek().startswith(_GZIP_MARK):
            with gzip.open(stream) as unpacked:
                yield io.BufferedReader(unpacked, _BUFFER_BYTES)
        else:
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(
            f"{name} is a damaged or cut-off gzip file: {error}."
        ) from None
    finally:
        stream.detach()  # Otherwise the buffer would close standard input.


@contextlib.contextmanager
def as_text(
    stream: io.BufferedReader, name: str, encoding: str | None = None
) -> Iterator[io.TextIOWrapper]:
    """Yields the text, in which every line ends in a line feed.

    Without an `encoding` it is read as UTF-8, UTF-16 or UTF-32, which the first
    bytes tell apart. Code pages such as Windows-1252, Windows-1250 and Mac
    Roman give the same bytes to different letters, so they are never guessed.
    """
    start = stream.peek()
    for mark, kind in _DOCUMENTS.items():
        if start.startswith(mark):
            raise ValueError(
                f"{name} is {kind}, not plain text. Save its content as a text "
                "or CSV file first."
            )
    encoding = encoding or json.detect_encoding(start)
    text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    try:
        if "\0" in start_of(text)[:32]:
            raise ValueError(f"{name} is not plain text.")
        yield text
    except UnicodeError as error:
        raise ValueError(
            f"{name} is not plain text in {encoding}: {error}."
        ) from None
    finally:
        text.detach()


def start_of(text: Any) -> str:
    """Returns the first characters of what `as_text` gave, without reading."""
    return text.buffer.peek().decode(text.encoding, "ignore").lstrip("\ufeff")
