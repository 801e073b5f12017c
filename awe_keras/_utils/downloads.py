"""Downloads through pooch, which checks and unpacks them."""

import logging
import pathlib
import re
import sys

# Seconds to wait for a connection, and then for each piece of the answer.
TIMEOUTS = (4.0, 30.0)


def fetch(
    url: str,
    path: pathlib.Path,
    sha256: str | None = None,
    members: list[str] | None = None,
) -> None:
    """Saves `url` as `path`, and unzips those `members` it has beside it."""
    import pooch

    logging.getLogger(__name__).info("Downloading %s", url)
    pooch.get_logger().setLevel(logging.WARNING)
    pooch.retrieve(
        url,
        sha256,
        path.name,
        path.parent,
        pooch.Unzip(members, ".") if members else None,
        pooch.HTTPDownloader(sys.stderr.isatty(), 1 << 16, timeout=TIMEOUTS),
    )


def cause_of(error: BaseException) -> str:
    """Returns the heart of a download error, in a few words."""
    text = " ".join(str(error).split())
    if re.search("match the known hash|has wrong checksum", text):
        return "the checksum is wrong"
    known = re.search(
        r"(?<=\] )[A-Z][\w ]+|\d+ \w+ Error: .*?(?= for url)|HTTP code: \d+|"
        r"timed out|Connection broken|too many \d+ error",
        text,
    )
    return known[0] if known else text[:200].rstrip(".")
