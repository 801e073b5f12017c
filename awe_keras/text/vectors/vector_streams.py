"""Opening a word-vector file that may be gzipped or in a zip archive."""

import contextlib
import gzip
import io
import pathlib
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from awe_keras._utils import files

_BUFFER_BYTES = 1 << 20


@contextlib.contextmanager
def open_unpacked(path: files.PathLike) -> Iterator[io.BufferedReader]:
    """Yields the unpacked bytes. `ARCHIVE.zip/NAME` names one file of many."""
    file, member = split_archive_path(path)
    try:
        with contextlib.ExitStack() as stack:
            stream: Any = stack.enter_context(open(file, "rb"))
            if member or stream.peek(2).startswith(b"PK\x03\x04"):
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(_open_member(archive, member))
            if stream.peek(2).startswith(b"\x1f\x8b"):
                stream = stack.enter_context(gzip.GzipFile(fileobj=stream))
            yield io.BufferedReader(stream, _BUFFER_BYTES)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as e:
        raise ValueError(f"{file} is damaged or cut short: {e}.") from None


def split_archive_path(path: files.PathLike) -> tuple[pathlib.Path, str]:
    """Returns the file on disk, and the name inside it if one is given."""
    path = pathlib.Path(path)
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Expected a word-vector file.")
    if path.exists():
        return path, ""
    for parent in path.parents:
        if parent.is_file():
            return parent, path.relative_to(parent).as_posix()
    raise FileNotFoundError(f"There is no word-vector file {path}.")


def _open_member(archive: zipfile.ZipFile, member: str) -> Any:
    names = [
        name
        for name in archive.namelist()
        # macOS adds hidden files of its own.
        if not name.endswith("/") and not name.split("/")[-1].startswith(".")
    ]
    path = archive.filename
    if not names:
        raise ValueError(f"{path} holds no files.")
    if not member and len(names) == 1:
        member = names[0]
    if member not in names:
        raise ValueError(
            f"{path} holds {', '.join(names[:8])}. Name one of them, as in "
            f"{path}/{names[0]}."
        )
    try:
        return archive.open(member)
    except RuntimeError as error:  # A password, or an unknown compression.
        raise ValueError(f"Cannot unpack {path}: {error}.") from None
