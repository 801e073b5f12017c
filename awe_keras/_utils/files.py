"""Writing files so that a reader sees all of one or none of it."""

import contextlib
import errno
import json
import os
import pathlib
import shutil
from collections.abc import Iterable, Iterator
from typing import Any

PathLike = str | os.PathLike[str]
PARTIAL_PREFIX = ".partial-"
_STANDARD_INPUT = 0  # Its file descriptor.
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cache_dir() -> pathlib.Path:
    """Returns the folder for downloads. It may not exist yet."""
    root = os.environ.get("XDG_CACHE_HOME") or pathlib.Path.home() / ".cache"
    return pathlib.Path(root) / "awe_keras"


def partial_name() -> str:
    """A new name for a file or folder that is not finished yet."""
    return f"{PARTIAL_PREFIX}{os.urandom(4).hex()}"


@contextlib.contextmanager
def atomic_path(path: PathLike) -> Iterator[pathlib.Path]:
    """Yields a temporary name that becomes `path` if the block succeeds.

    The caller creates a file or a folder under that name, which keeps the
    suffix of `path`. If `path` exists, it keeps its permissions. If it is a
    link, the file that it leads to is replaced.
    """
    name = pathlib.Path(path).name
    target = pathlib.Path(os.path.realpath(path))
    partial = target.with_name(f"{partial_name()}-{name}")
    if os.fspath(path).endswith(("/", os.sep)):
        raise ValueError(f"{path} names a folder. Expected a file's name.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _cannot_write(path, error) from None
    try:
        try:
            if is_file := target.is_file():
                # Private contents stay private while they are written.
                partial.touch(0o600)
            yield partial
            _flush(partial)
            if is_file:
                shutil.copymode(target, partial)
            os.replace(partial, target)
        finally:
            remove(partial)
    except OSError as error:
        # These errors name no file, or only the temporary one.
        if error.strerror and (
            error.errno in _NO_ROOM or PARTIAL_PREFIX in str(error.filename)
        ):
            raise _cannot_write(path, error) from None
        raise


def _cannot_write(path: PathLike, error: OSError) -> OSError:
    cause = error.strerror
    if isinstance(error, FileExistsError | NotADirectoryError):
        cause = "a file stands in the place of its folder"
    named = type(error)(f"Cannot write {os.fspath(path)}: {cause}.")
    named.errno = error.errno
    return named


def refuse_to_replace(
    output: PathLike | None, inputs: Iterable[PathLike | None]
) -> None:
    """Raises `ValueError` if `output` is one of `inputs`, under any name.

    None stands for no file, and `-` for standard output or input.
    """
    if output is None or output == "-" or not os.path.isfile(output):
        return
    for source in filter(None, inputs):
        file = _STANDARD_INPUT if source == "-" else source
        if os.path.isfile(file) and os.path.samefile(file, output):
            raise ValueError(
                f"Writing {output} would replace the input {source}. Choose "
                "another name for the output."
            )


def remove(path: pathlib.Path) -> None:
    """Deletes a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_text(path: PathLike, text: str) -> None:
    with atomic_path(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


def write_json(path: PathLike, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def check_format_version(found: object, newest: int, source: PathLike) -> None:
    """Refuses stored data that this release cannot know how to read."""
    if not isinstance(found, int):
        raise ValueError(f"{source} has no format version; it is damaged.")
    if found > newest:
        raise ValueError(
            f"{source} has format version {found}, and this release reads up "
            f"to version {newest}. Upgrade awe_keras."
        )


def _flush(path: pathlib.Path) -> None:
    # Without this, a power cut can leave the new name on empty contents.
    for file in path.rglob("*") if path.is_dir() else [path]:
        if file.is_file():
            with open(file, "rb+") as stream:
                os.fsync(stream.fileno())
