"""Published word vectors by name, downloaded once."""

import os
import pathlib
import zipfile

from awe_keras._utils import downloads, files
from awe_keras.text.vectors import vector_archives

_GLOVE = "https://nlp.stanford.edu/data"
_FASTTEXT = "https://dl.fbaipublicfiles.com/fasttext/vectors-english"

# Each name's zip archive, and its file there if the archive holds several.
PUBLISHED = {
    "glove.840B.300d": (f"{_GLOVE}/glove.840B.300d.zip", ""),
    "glove.42B.300d": (f"{_GLOVE}/glove.42B.300d.zip", ""),
    **{
        f"glove.6B.{dim}d": (f"{_GLOVE}/glove.6B.zip", f"glove.6B.{dim}d.txt")
        for dim in (50, 100, 200, 300)
    },
    "crawl-300d-2M": (f"{_FASTTEXT}/crawl-300d-2M.vec.zip", ""),
    "wiki-news-300d-1M": (f"{_FASTTEXT}/wiki-news-300d-1M.vec.zip", ""),
}


def locate(name_or_path: files.PathLike) -> pathlib.Path:
    """Returns a path for `read_vectors`, downloading a published name once.

    For one file of a zip archive that holds several, the path is
    `ARCHIVE.zip/NAME`, which does not itself exist on disk.
    """
    name = os.fspath(name_or_path)
    path = pathlib.Path(name).expanduser()
    if name in PUBLISHED and not path.is_file():
        url, member = PUBLISHED[name]
        archive = files.cache_dir() / "vectors" / url.rpartition("/")[2]
        if not archive.is_file():
            _download(url, archive)
        return archive / member
    file, _ = vector_archives.split_archive_path(path)
    if not file.is_file():
        raise FileNotFoundError(
            f"There is no word-vector file {name}. Expected a file or one of "
            f"the published names {', '.join(PUBLISHED)}."
        )
    return path


def _download(url: str, target: pathlib.Path) -> None:
    try:
        with files.atomic_path(target) as partial:
            downloads.fetch(url, partial)
            # A proxy's login page must not stay in the cache for good.
            if not zipfile.is_zipfile(partial):
                raise OSError("the reply is not a whole zip archive")
    except OSError as error:
        raise OSError(
            f"Could not download {url}: {downloads.cause_of(error)}. Fetch it "
            f"another way and save it as {target}."
        ) from None
