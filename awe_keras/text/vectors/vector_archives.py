"""Opens a word-vector file, which may be inside a zip archive."""

import contextlib
import io
import pathlib
import zipfile
from collections.abc import Iterator
from typing import Any

from awe_keras._utils import files, input_files


@contextlib.contextmanager
def opened(path: files.PathLike) -> Iterator[io.BufferedReader]:
    """Yields the unpacked bytes. `ARCHIVE.zip/NAME` names one file of many."""
    file, member = split_archive_path(path)
    input_files.check_exists(file)
    with input_files.opened(file) as stream:
        if not member and not stream.peek().startswith(input_files.ZIP_MARK):
            yield stream
            return
        try:
            with (
                zipfile.ZipFile(file) as archive,
                _open_member(archive, member) as packed,
            ):
                yield io.BufferedReader(packed)
        # A password or an unknown compression gives a `RuntimeError`.
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise ValueError(f"Cannot unpack {file}: {error}.") from None


def split_archive_path(path: files.PathLike) -> tuple[pathlib.Path, str]:
    """Returns the file on disk, and the name inside it if one is given."""
    path = pathlib.Path(path)
    for parent in path.parents:
        if parent.is_file():
            return parent, path.relative_to(parent).as_posix()
    return path, ""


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
    return archive.open(member)
