"""An export folder, whose versions are the folders named 1, 2, 3 and so on."""

import pathlib
from collections.abc import Callable

WITHDRAWN = ".withdrawn"


def last_version(export_dir: pathlib.Path) -> pathlib.Path | None:
    """The version that a server would load."""
    children = export_dir.iterdir() if export_dir.is_dir() else []
    versions = [path for path in children if _is_version(path.name)]
    return max(versions, key=lambda path: int(path.name), default=None)


def publish(finished: pathlib.Path, check: Callable[[], None]) -> pathlib.Path:
    """Renames a finished export to the next number, if `check` does not raise.

    It tries again if another export has taken that number in the meantime.
    """
    while True:
        folder = finished.with_name(str(_next_number(finished.parent)))
        check()
        try:
            return finished.rename(folder)
        except OSError:
            if not folder.exists():
                raise


def _next_number(export_dir: pathlib.Path) -> int:
    """Skips withdrawn numbers too, so that none stands for two models."""
    names = [p.name.removesuffix(WITHDRAWN) for p in export_dir.iterdir()]
    return max(map(int, filter(_is_version, names)), default=0) + 1


def _is_version(name: str) -> bool:
    return name.isascii() and name.isdecimal()
