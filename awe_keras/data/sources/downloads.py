"""Downloading the named data sets through tensorflow-datasets."""

import contextlib
import functools
import hashlib
import logging
import os
import pathlib
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from typing import Any

from awe_keras._utils import files
from awe_keras.data.sources import catalog

# Seconds to wait for a connection, and then for each piece of the answer.
TIMEOUTS = (4.0, 30.0)


def download(name: str, data_dir: pathlib.Path) -> None:
    """Puts the makers' files of a named set into `data_dir/name`."""
    named, folder = catalog.NAMED_SETS[name], data_dir / name
    urls = ", ".join(archive.url for archive in named.archives)
    logging.getLogger(__name__).info("Downloading %s from %s", name, urls)
    try:
        data_dir.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=files.PARTIAL_PREFIX, dir=data_dir
        ) as scratch:
            archives = _fetch(named, scratch)
            unpacked = _unpack(named, archives, pathlib.Path(scratch))
            # Nothing appears until every file has passed its check.
            folder.mkdir(exist_ok=True)
            for path in unpacked:
                os.replace(path, folder / path.name)
    # TFDS passes on the errors of requests, urllib3 and the file system.
    except Exception as error:
        raise ValueError(
            f"Could not download {name} ({cause_of(error)}). Get {urls} and "
            f"unpack into {folder}, or point --data_dir at a copy."
        ) from None


@contextlib.contextmanager
def guarded_tfds() -> Iterator[Any]:
    """Yields TFDS, kept off cloud hosts and made to give up in seconds."""
    os.environ["NO_GCE_CHECK"] = "true"
    import tensorflow_datasets as tfds
    from tensorflow_datasets.core.download import downloader
    from tensorflow_datasets.core.utils import gcs_utils

    # TFDS has no options for these. Left alone, it retries a refused
    # connection for three minutes and waits on a silent host for ever.
    open_url = functools.partial(downloader._open_url, timeout=TIMEOUTS)
    with contextlib.ExitStack() as undo:
        for module, attribute, value in [
            (gcs_utils, "_is_gcs_disabled", True),
            (downloader, "MAX_RETRIES", 1),
            (downloader, "_open_url", open_url),
        ]:
            undo.callback(
                setattr, module, attribute, getattr(module, attribute)
            )
            setattr(module, attribute, value)
        retries = logging.getLogger("urllib3.connectionpool")
        undo.callback(retries.setLevel, retries.level)
        retries.setLevel(logging.ERROR)
        if not sys.stderr.isatty():
            undo.enter_context(_without_progress_bars(tfds))
        # TFDS prints its progress, and standard output is for results.
        undo.enter_context(contextlib.redirect_stdout(sys.stderr))
        yield tfds


def cause_of(error: BaseException) -> str:
    """Returns the heart of a download error, in a few words."""
    if type(error).__name__ == "NonMatchingChecksumError":
        return "the checksum is wrong"
    text = " ".join(str(error).split())
    known = re.search(
        r"(?<=\] )[A-Z][\w ]+|HTTP code: \d+|timed out|too many \d+ error", text
    )
    return known[0] if known else text[:200].rstrip(".")


@contextlib.contextmanager
def _without_progress_bars(tfds: Any) -> Iterator[None]:
    tfds.disable_progress_bar()
    try:
        yield
    finally:
        tfds.enable_progress_bar()


def _fetch(named: catalog.NamedSet, scratch: str) -> list[os.PathLike[str]]:
    with guarded_tfds() as tfds:
        from tensorflow_datasets.core.download.checksums import UrlInfo

        manager = tfds.download.DownloadManager(
            download_dir=scratch,
            url_infos={
                archive.url: UrlInfo(archive.size, archive.sha256, None)
                for archive in named.archives
                if archive.sha256
            },
        )
        return manager.download([archive.url for archive in named.archives])


def _unpack(
    named: catalog.NamedSet,
    archives: list[os.PathLike[str]],
    scratch: pathlib.Path,
) -> list[pathlib.Path]:
    """Extracts one file a split. The whole of MultiNLI would take 1 GB."""
    with contextlib.ExitStack() as stack:
        zips = [stack.enter_context(zipfile.ZipFile(a)) for a in archives]
        holder = {member: file for file in zips for member in file.namelist()}
        paths = []
        for stems in named.stems.values():
            choices = [
                pathlib.PurePosixPath(folder, stems[0] + suffix)
                for folder in (*named.folders, "")
                for suffix in catalog.SUFFIXES
            ]
            member = next((c for c in choices if str(c) in holder), None)
            if member is None:
                raise ValueError(f"the archive has no {stems[0]}")
            path = scratch / member.name
            with (
                holder[str(member)].open(str(member)) as source,
                open(path, "wb") as target,
            ):
                shutil.copyfileobj(source, target)
            _check(path, named.file_sha256.get(path.name))
            paths.append(path)
    return paths


def _check(path: pathlib.Path, expected: str | None) -> None:
    if expected:
        content = path.read_bytes().replace(b"\r", b"")
        if hashlib.sha256(content).hexdigest() != expected:
            raise ValueError(f"the checksum of {path.name} is wrong")
