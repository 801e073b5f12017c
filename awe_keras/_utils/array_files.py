"""Versioned `.npz` files of arrays and word lists. They hold no pickles."""

import os
import struct
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

from awe_keras._utils import files

_TEXT = ".utf8"
_LARGE_BYTES = 2**20
# The header of a member of a zip file. It ends with the lengths of two fields
# that stand between it and the member's content.
_MEMBER_HEADER = struct.Struct("<26x2H")


def quantize(rows: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns int8 codes from `-levels` to `levels`, and each row's scale."""
    scales = (np.abs(rows).max(axis=1) / levels).astype("float32")
    codes = np.rint(rows / np.where(scales > 0, scales, 1)[:, None])
    return codes.astype("int8"), scales


def write(
    path: files.PathLike,
    format_version: int,
    contents: Mapping[str, np.ndarray | list[str]],
    compress: bool = False,
) -> None:
    """Writes arrays, and lists of non-empty strings without line breaks."""
    arrays: dict[str, Any] = {"format_version": np.array(format_version)}
    for name, value in contents.items():
        if isinstance(value, list):
            text = "\n".join(value).encode()
            arrays[name + _TEXT] = np.frombuffer(text, "uint8")
        else:
            arrays[name] = value
    with files.atomic_path(path) as partial:
        (np.savez_compressed if compress else np.savez)(partial, **arrays)


def read(
    path: files.PathLike,
    newest_version: int,
    mapped: bool = False,
    words: bool = True,
) -> dict[str, Any]:
    """Returns what `write` took.

    Args:
        mapped: Whether to map large int8 tables into memory, and not read them.
            A row is then read when it is first used, and processes share it.
            The file must not be compressed, and is never changed.
        words: Whether to read the lists of strings too.
    """
    try:
        with open(path, "rb") as stream, np.load(stream) as archive:
            tables = _mapped_tables(stream, archive.zip) if mapped else {}
            contents = {
                name: tables[name] if name in tables else archive[name]
                for name in archive.files
                if words or not name.endswith(_TEXT)
            }
        version = int(contents.pop("format_version"))
    except (
        EOFError,
        KeyError,
        TypeError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ValueError(f"{path} is damaged or cut short.") from error
    files.check_format_version(version, newest_version, path)
    for name in [name for name in contents if name.endswith(_TEXT)]:
        text = contents.pop(name).tobytes().decode()
        contents[name.removesuffix(_TEXT)] = text.split("\n") if text else []
    return contents


def _mapped_tables(
    stream: BinaryIO, archive: zipfile.ZipFile
) -> dict[str, np.ndarray]:
    tables = {}
    for member in archive.infolist():
        if member.file_size < _LARGE_BYTES:
            continue
        stream.seek(member.header_offset)
        lengths = _MEMBER_HEADER.unpack(stream.read(_MEMBER_HEADER.size))
        stream.seek(sum(lengths), os.SEEK_CUR)
        np.lib.format.read_magic(stream)
        shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
        # Wider numbers would have to be aligned, which zip does not promise.
        if dtype == "int8" and not by_column:
            table = np.memmap(stream, dtype, "c", stream.tell(), shape)
            tables[member.filename.removesuffix(".npy")] = np.asarray(table)
    return tables
