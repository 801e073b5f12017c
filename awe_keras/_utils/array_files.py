"""Versioned `.npz` files of arrays and word lists. They hold no pickles."""

import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from awe_keras._utils import files

_TEXT = ".utf8"


def quantize(rows: np.ndarray, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns int8 codes from `-levels` to `levels`, and one scale a row."""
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


def read(path: files.PathLike, newest_version: int) -> dict[str, Any]:
    try:
        with open(path, "rb") as stream, np.load(stream) as archive:
            contents = dict(archive)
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
