"""How many threads are worth starting."""

import contextlib
import functools
import math
import os
import pathlib

from awe_keras._utils import settings

# Inside a container, this folder describes the container itself.
_CGROUP = pathlib.Path("/sys/fs/cgroup")
# The files that hold the CPU time allowed, and then the period in which it is
# allowed, in each of the two versions of Linux's control groups.
_QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])
_THREADS = settings.Setting(int, limit=settings.whole(1, 1024), optional=True)


def checked_threads(threads: int | None) -> int | None:
    """Checks a user's `threads`, where None stands for `usable_cores()`."""
    return _THREADS.checked("threads", threads)


def usable_cores() -> int:
    """The cores that this process may run on, within its container's limit."""
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    return min(cores, _quota(_CGROUP) or cores)


@functools.cache
def _quota(cgroup: pathlib.Path) -> int | None:
    for names in _QUOTA_FILES:
        with contextlib.suppress(OSError, ValueError):
            text = " ".join((cgroup / name).read_text() for name in names)
            # No limit is written as "max", or as -1.
            allowed, period = map(int, text.split())
            if allowed > 0:
                return math.ceil(allowed / period)
    return None
