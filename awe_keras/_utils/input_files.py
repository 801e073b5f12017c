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

ZIP_MARK = b"PK\x03\x04"
BAD_BYTES = (
    "The text is not in the expected encoding. Save the file as UTF-8, or name "
    'its encoding, such as `encoding="cp1252"` for a CSV from Excel on Windows.'
)

# `as_text` turns each invalid byte into one of these, which no real text has.
_SURROGATE = re.compile("[\ud800-\udfff]")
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


def check_encoding(encoding: str | None) -> None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(
            f"Unknown `encoding` {encoding!r}. Expected a name such as utf-8, "
            "utf-16 or cp1252."
        ) from None


def has_bad_bytes(text: str) -> bool:
    """Says whether text from `as_text` had bytes that are not valid."""
    return not text.isascii() and bool(_SURROGATE.search(text))


def read_text(source: PathLike, encoding: str | None, limit: int) -> str:
    """Returns the text of a file or of `-`, if it is within `limit`."""
    check_encoding(encoding)
    check_exists(source)
    name = name_of(source)
    with opened(source) as stream, as_text(stream, name, encoding) as text:
        content = text.read(limit + 2).removesuffix("\n")
    if len(content) > limit:
        raise ValueError(
            f"{name} is longer than the limit of {limit:,} characters."
        )
    if "\0" in content:
        raise ValueError(f"{name} is not plain text.")
    if bad := _SURROGATE.search(content):
        line = content.count("\n", 0, bad.start()) + 1
        raise ValueError(f"{name}, line {line}: {BAD_BYTES}")
    return content.replace("\ufeff", "")


@contextlib.contextmanager
def opened(source: PathLike) -> Iterator[io.BufferedReader]:
    """Yields the bytes of a file or of `-`, unpacked if they are gzipped."""
    name = name_of(source)
    try:
        with contextlib.ExitStack() as stack:
            file: Any = (
                sys.stdin.buffer
                if source == "-"
                else stack.enter_context(open(source, "rb"))
            )
            # Our own buffer lets callers peek at the start, even of a pipe.
            stream = io.BufferedReader(file, _BUFFER_BYTES)
            stack.callback(stream.detach)  # Or it would close standard input.
            if stream.peek().startswith(_GZIP_MARK):
                file = stack.enter_context(gzip.open(stream))
                stream = io.BufferedReader(file, _BUFFER_BYTES)
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(
            f"{name} is a damaged or cut-off gzip file: {error}."
        ) from None
    except OSError as error:
        raise ValueError(
            f"Cannot read {name}: {error.strerror or error}."
        ) from None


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
    """Returns the first characters of a text from `as_text`, and keeps them."""
    return text.buffer.peek().decode(text.encoding, "ignore").lstrip("\ufeff")
