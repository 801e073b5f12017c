"""Downloading the named data sets from their makers."""

import hashlib
import pathlib
import posixpath
import tempfile

from awe_keras._utils import downloads, files
from awe_keras.data.sources import catalog


def download(name: str, data_dir: pathlib.Path) -> None:
    """Puts the makers' files of a named set into `data_dir/name`."""
    named, folder = catalog.NAMED_SETS[name], data_dir / name
    try:
        data_dir.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=files.PARTIAL_PREFIX, dir=data_dir
        ) as scratch:
            paths = _checked_files(name, pathlib.Path(scratch))
            # Nothing appears until every file has passed its check.
            folder.mkdir(exist_ok=True)
            for path in paths:
                path.replace(folder / path.name)
    # pooch passes on the errors of requests, zipfile and the file system.
    except Exception as error:
        urls = ", ".join(named.archives)
        raise ValueError(
            f"Could not download {name} ({downloads.cause_of(error)}). Get "
            f"{urls} and unpack into {folder}, or point `data_dir` at a copy."
        ) from None


def _checked_files(name: str, scratch: pathlib.Path) -> list[pathlib.Path]:
    """Unpacks only the splits' files. All of MultiNLI would take 1 GB."""
    named = catalog.NAMED_SETS[name]
    members = [
        posixpath.join(folder, f"{stem}.")
        for stem in named.stems.values()
        for folder in (*named.folders, "")
    ]
    for number, (url, sha256) in enumerate(named.archives.items()):
        downloads.fetch(url, scratch / f"{number}.zip", sha256, members)
    found = catalog.find_files(name, scratch)
    if missing := named.stems.keys() - found.keys():
        raise ValueError(f"the archive has no {min(missing)} file")
    for path in found.values():
        if expected := named.file_sha256.get(path.name):
            content = path.read_bytes().replace(b"\r", b"")
            if hashlib.sha256(content).hexdigest() != expected:
                raise ValueError(f"the checksum of {path.name} is wrong")
    return list(found.values())
