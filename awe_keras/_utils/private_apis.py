"""Every use of another library's private names, each with its reason.

They are the first thing to check when one of those libraries is upgraded.
"""

import contextlib
import functools
import importlib.util
from collections.abc import Iterator
from typing import Any

# `tf.function` takes this attribute, but has no argument that keeps a function
# from being merged into its caller. A runtime that ignores it is only slower.
NOT_INLINED = {"_noinline": True}


def csv_module(field_size_limit: int) -> Any:
    """Returns a second copy of `csv`'s parser, with a limit of its own.

    `csv.reader` takes no limit on a cell's size, and `csv.field_size_limit`
    would change it for the whole process, in which other threads read too.
    """
    spec: Any = importlib.util.find_spec("_csv")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(field_size_limit)
    return module


@contextlib.contextmanager
def impatient_tfds(timeouts: tuple[float, float]) -> Iterator[None]:
    """Keeps TFDS off its cloud bucket, and makes it give up in seconds.

    It has no options for these. Left alone, it retries a refused connection
    for three minutes and waits on a silent host for ever.
    """
    from unittest import mock

    from tensorflow_datasets.core.download import downloader
    from tensorflow_datasets.core.utils import gcs_utils

    open_url = functools.partial(downloader._open_url, timeout=timeouts)
    with (
        mock.patch.object(gcs_utils, "_is_gcs_disabled", True),
        mock.patch.multiple(downloader, MAX_RETRIES=0, _open_url=open_url),
    ):
        yield


class MuonChoice:
    """Keras has no public way to give Muon a kernel with three axes."""

    def _should_use_adamw(self: Any, variable: Any) -> bool:
        return not self.orthogonalises(variable)
