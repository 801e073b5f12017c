"""Any pair data set of tensorflow-datasets, as `tfds:NAME`."""

import contextlib
import dataclasses
import os
import pathlib
import re
import sys
from collections.abc import Iterator
from typing import Any

from awe_keras._utils import downloads, private_apis
from awe_keras.data import labels
from awe_keras.data.pairs import Pairs
from awe_keras.data.readers import columns, label_cells, rows
from awe_keras.data.readers.records import RowBuilder
from awe_keras.data.readers.rows import BadRow, FileOptions, Row

# A namespace, as in `kaggle:name`, would need an index in a cloud bucket.
_NAME = re.compile(
    r"(?P<path>(?P<base>\w+)(/\w[\w.+-]*)?)(:(?P<version>\d[\d.*]*))?"
)
_SPLITS = {
    "train": ("train",),
    "dev": ("validation", "dev", "validation_matched"),
    "test": ("test", "test_matched"),
}


@contextlib.contextmanager
def guarded_tfds() -> Iterator[Any]:
    """Yields TFDS, kept off cloud hosts and off standard output."""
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


def is_prepared(name: str, data_dir: pathlib.Path) -> bool:
    parts = _parsed(name)
    folder = data_dir / "tfds" / parts["path"]
    return any(
        folder.glob(f"**/{parts['version'] or '*.*.*'}/dataset_info.json")
    )


def load(
    name: str, data_dir: pathlib.Path, options: FileOptions
) -> tuple[dict[str, Pairs], tuple[str, ...]]:
    """Returns the splits that have labels, and notes on those that have none.

    A set that is not yet in `data_dir/tfds` is downloaded and prepared.
    """
    base, folder = _parsed(name)["base"], data_dir / "tfds"
    with guarded_tfds() as tfds:
        try:
            builder = tfds.builder(name, data_dir=folder, try_gcs=False)
        except tfds.core.registered.DatasetNotFoundError:
            raise ValueError(
                f"tensorflow-datasets has no data set {name!r}."
            ) from None
        except (ValueError, AssertionError, OSError) as error:
            cause = downloads.cause_of(error)
            raise ValueError(f"Cannot load tfds:{name}: {cause}.") from None
        # The wrong columns should not cost a download.
        keys, options = _choose_features(name, builder.info.features, options)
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
                f"a prepared copy in {folder / base}."
            ) from None
        return _read_splits(f"tfds:{name}", builder, keys, options)


def _parsed(name: str) -> re.Match[str]:
    if parts := _NAME.fullmatch(name):
        return parts
    raise ValueError(
        "Expected tfds:NAME, tfds:NAME/CONFIG or either with :VERSION. "
        f"Received: {rows.show('tfds:' + name)}."
    )


def _choose_features(
    name: str, features: Any, options: FileOptions
) -> tuple[list[str], FileOptions]:
    """Returns the keys of premise, hypothesis and label, and the names."""
    header = list(features.keys())
    try:
        found = columns.columns_by_name(header, options, labelled=True)
    except ValueError as error:
        raise ValueError(f"tfds:{name}: {error}") from None
    assert found.label is not None
    keys = [header[i] for i in (found.premise, found.hypothesis, found.label)]
    for key in keys:
        # A translation, as in XNLI, is a dict of shapes.
        if features[key].shape != ():
            raise ValueError(
                f"tfds:{name} cannot be read as pairs: its feature "
                f"{key!r} holds several values in a row."
            )
    if names := label_cells.stored_names(features[keys[2]]):
        # ANLI calls its classes e, n and c.
        if set(names) == {"e", "n", "c"}:
            label_map = {**labels.usual_meanings(names), **options.label_map}
            options = dataclasses.replace(options, label_map=label_map)
        options = dataclasses.replace(options, label_names=names)
    return keys, options


def _read_splits(
    name: str, builder: Any, keys: list[str], options: FileOptions
) -> tuple[dict[str, Pairs], tuple[str, ...]]:
    available = list(builder.info.splits)
    splits, notes = {}, []
    for split, choices in _SPLITS.items():
        chosen = next((c for c in choices if c in available), None)
        if chosen is None:
            continue
        row_builder = RowBuilder(f"{name}, split {chosen}", options, True)
        read = list(_rows(builder, chosen, keys, row_builder))
        if split != "train" and all(row.label is None for row in read):
            notes.append(f"{name}: {chosen} has no gold labels; it is unused.")
        else:
            splits[split] = row_builder.collect(read)
    if "train" not in splits:
        raise ValueError(
            f"{name} has no train split, only {', '.join(available)}."
        )
    return splits, tuple(notes)


def _rows(
    builder: Any, split: str, keys: list[str], row_builder: RowBuilder
) -> Iterator[Row]:
    dataset = builder.as_dataset(split=split, shuffle_files=False)
    batches = dataset.map(lambda row: [row[key] for key in keys]).batch(1024)
    number = 0
    for batch in batches.as_numpy_iterator():
        for cells in zip(*(column.tolist() for column in batch), strict=True):
            number += 1
            row = row_builder.row(number, rows.plain(cells), columns.IN_ORDER)
            if isinstance(row, BadRow):
                raise row_builder.error(number, row.error)
            yield row
