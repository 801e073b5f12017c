"""Any pair data set of tensorflow-datasets, as `tfds:NAME`."""

import contextlib
import os
import pathlib
import re
import sys
from collections.abc import Iterator
from typing import Any

from awe_keras._utils import downloads, private_apis
from awe_keras.data import labels, tables
from awe_keras.data.pair_files import NoPairsError
from awe_keras.data.pairs import Pairs
from awe_keras.data.readers import columns, label_cells, rows
from awe_keras.data.readers.rows import FileOptions

# A namespace, as in `kaggle:name`, would need an index in a cloud bucket.
_NAME = re.compile(r"(?P<base>\w+)(/\w[\w.+-]*)?(:\d[\d.*]*)?")
_SPLITS = {
    "train": ("train",),
    "dev": ("validation", "dev", "validation_matched"),
    "test": ("test", "test_matched"),
}


@contextlib.contextmanager
def guarded_tfds() -> Iterator[Any]:
    """Yields TFDS, set up to ask no cloud host and to print no results."""
    os.environ["NO_GCE_CHECK"] = "true"
    import tensorflow_datasets as tfds

    with (
        private_apis.impatient_tfds(downloads.TIMEOUTS),
        contextlib.redirect_stdout(sys.stderr),
        contextlib.ExitStack() as undo,
    ):
        if not sys.stderr.isatty():
            tfds.disable_progress_bar()
            undo.callback(tfds.enable_progress_bar)
        yield tfds


def load(
    name: str, data_dir: pathlib.Path, options: FileOptions
) -> tuple[dict[str, Pairs], tuple[str, ...]]:
    """Returns the splits that have labels, and notes on those that have none.

    A set that is not yet in `data_dir/tfds` is downloaded and prepared.
    """
    parts, folder = _NAME.fullmatch(name), data_dir / "tfds"
    if not parts:
        raise ValueError(
            "Expected tfds:NAME, tfds:NAME/CONFIG or either with :VERSION. "
            f"Received: {rows.show('tfds:' + name)}."
        )
    with guarded_tfds() as tfds:
        try:
            builder = tfds.builder(name, data_dir=folder, try_gcs=False)
            # The wrong columns should not cost a download.
            keys, options = _choose_features(builder.info.features, options)
        except tfds.core.registered.DatasetNotFoundError:
            raise ValueError(
                f"tensorflow-datasets has no data set {name!r}."
            ) from None
        except (ValueError, AssertionError, OSError) as error:
            cause = downloads.cause_of(error)
            raise ValueError(f"Cannot load tfds:{name}: {cause}.") from None
        try:
            builder.download_and_prepare(
                download_config=tfds.download.DownloadConfig(
                    try_download_gcs=False
                )
            )
        except Exception as error:  # A builder may raise anything.
            raise ValueError(
                f"Could not download tfds:{name} ({downloads.cause_of(error)})"
                f". Put its archives in {folder / 'downloads' / 'manual'}, or "
                f"a prepared copy in {folder / parts['base']}."
            ) from None
        return _read_splits(f"tfds:{name}", builder, keys, options)


def _choose_features(
    features: Any, options: FileOptions
) -> tuple[list[str], FileOptions]:
    """Returns the keys of a pair's three parts, and how to read its label."""
    found = columns.Finder(options).find(list(features.keys()), columns.ROLES)
    for key in found.values():
        # A translation, as in XNLI, is a dict of shapes.
        if features[key].shape != ():
            raise ValueError(f"its feature {key!r} holds several values")
    names = label_cells.stored_names(features[found["label"]])
    # ANLI calls its classes e, n and c.
    known = labels.usual_meanings(names) if {*names} == {*"enc"} else {}
    return list(found.values()), FileOptions(
        label_names=names or options.label_names,
        label_map={**known, **options.label_map},
    )


def _read_splits(
    name: str, builder: Any, keys: list[str], options: FileOptions
) -> tuple[dict[str, Pairs], tuple[str, ...]]:
    available = list(builder.info.splits)
    if "train" not in available:
        raise ValueError(
            f"{name} has no train split, only {', '.join(available)}."
        )
    splits, notes = {}, []
    for split, choices in _SPLITS.items():
        chosen = next((c for c in choices if c in available), None)
        if chosen is None:
            continue
        dataset = builder.as_dataset(split=chosen, shuffle_files=False)
        dataset = dataset.map(lambda row: tuple(row[key] for key in keys))
        try:
            splits[split] = tables.pairs_from(dataset.batch(1024), options)
        except NoPairsError:
            if split == "train":
                raise
            notes.append(f"{name}: {chosen} has no gold labels; it is unused.")
    return splits, tuple(notes)
