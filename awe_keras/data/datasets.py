"""The train, dev and test pairs of a run, from named sets and from files."""

import collections
import dataclasses
import os
import pathlib
from collections.abc import Sequence
from typing import Any

from awe_keras._utils import files
from awe_keras._utils.files import PathLike
from awe_keras._utils.input_files import name_of
from awe_keras.data import labels, splitting, tables
from awe_keras.data.pair_files import (
    DEFAULT_OPTIONS,
    FileOptions,
    described_pairs,
)
from awe_keras.data.pairs import UNLABELLED, Pairs, Splits, joined
from awe_keras.data.readers import rows
from awe_keras.data.readers.label_cells import LabelReader
from awe_keras.data.sources import catalog, downloads, sample, tfds_sets

SAMPLE = "sample"
TFDS_PREFIX = "tfds:"
NAMES = (*catalog.NAMED_SETS, SAMPLE)

# The builder in tensorflow-datasets loses 499 of SciTail's training rows.
_ALIASES = {"tfds:sci_tail": "scitail", "mnli": "multinli"}


@dataclasses.dataclass
class _Source:
    name: str
    splits: dict[str, Pairs]
    partial_train: bool = False
    notes: tuple[str, ...] = ()


def resolve_data_dir(data_dir: PathLike | None = None) -> pathlib.Path:
    """Returns `data_dir`, else `$AWE_KERAS_DATA`, else the user's cache."""
    chosen = data_dir or os.environ.get("AWE_KERAS_DATA")
    return pathlib.Path(chosen or files.cache_dir() / "data").expanduser()


def is_on_disk(name: str, data_dir: PathLike | None = None) -> bool:
    """Says whether all the files of a published set are there."""
    found = catalog.find_files(name, resolve_data_dir(data_dir))
    return found.keys() == catalog.NAMED_SETS[name].stems.keys()


def load_splits(
    datasets: Sequence[str] = (),
    *,
    data_dir: PathLike | None = None,
    train_file: PathLike | None = None,
    dev_file: PathLike | None = None,
    test_file: PathLike | None = None,
    options: FileOptions = DEFAULT_OPTIONS,
    seed: int = 0,
) -> Splits:
    """Loads and joins named sets and the user's files.

    Args:
        datasets: `scitail`, `snli`, `multinli`, `sick`, `sample` or
            `tfds:NAME`. A set that is not in `data_dir` is downloaded.
        data_dir: By default `$AWE_KERAS_DATA`, else the user's cache.
        train_file: Pairs that are added to the named sets' training pairs.
        dev_file: Pairs that replace the named sets' dev pairs.
        test_file: Pairs that replace the named sets' test pairs.
        options: How to read those three files, and `tfds:NAME`.
        seed: Chooses the dev pairs that are held out, where there are none.
    """
    if isinstance(datasets, str):
        datasets = datasets.split(",")
    names = list(dict.fromkeys(map(checked_name, datasets)))
    if not names and not train_file:
        raise ValueError(
            "There is nothing to train on. Give `dataset` or `train_file`."
        )
    paths = {"train": train_file, "dev": dev_file, "test": test_file}
    given = {split: path for split, path in paths.items() if path}
    if list(given.values()).count("-") > 1:
        raise ValueError("Only one file can come from standard input.")
    # The user's files are read first, so that a mistake in one is reported
    # before any download.
    gold_only = dataclasses.replace(options, keep_unlabelled=False)
    own, descriptions = [], []
    for split, path in given.items():
        chosen = gold_only if split == "test" else options
        pairs, description = described_pairs(path, chosen)
        own.append(_Source(name_of(path), {split: pairs}))
        descriptions.append(description)
    folder = resolve_data_dir(data_dir)
    sources = [_load_named(name, folder, gold_only) for name in names]
    for source in sources:
        for split in given.keys() - {"train"}:
            source.splits.pop(split, None)
    splits = _assembled(sources + own, bool(dev_file), seed)
    return dataclasses.replace(splits, notes=(*splits.notes, *descriptions))


def splits_from(
    train: Any, dev: Any, options: FileOptions, seed: int
) -> Splits:
    """Makes splits of a caller's data, which `tables.pairs_from` reads."""
    splits = {"train": tables.pairs_from(train, options)}
    if dev is not None:
        splits["dev"] = tables.pairs_from(dev, options)
    return _assembled([_Source("The data", splits)], dev is not None, seed)


def _assembled(sources: list[_Source], has_dev: bool, seed: int) -> Splits:
    notes = [note for source in sources for note in _notes(source)]
    speller = LabelReader()
    parts = collections.defaultdict(list)
    for source in sources:
        splits = {
            split: _respelled(pairs, speller)
            for split, pairs in source.splits.items()
        }
        if "train" in splits and "dev" not in splits and not has_dev:
            whole = splits["train"]
            train, dev = splitting.hold_out_dev(whole, seed)
            train = dataclasses.replace(train, skipped=whole.skipped)
            splits.update(train=train, dev=dev)
            notes.append(_held_out_note(source.name, whole, dev))
        for split, pairs in splits.items():
            parts[split].append(pairs)
    return Splits(
        train=joined(parts["train"]),
        dev=joined(parts["dev"]),
        test=joined(parts["test"]) if parts["test"] else None,
        partial_train=any(source.partial_train for source in sources),
        notes=tuple(notes),
        train_sizes=tuple(map(len, parts["train"])),
    )


def checked_name(name: str) -> str:
    name = name.strip()
    if not name.startswith(TFDS_PREFIX):
        name = name.lower()
    name = _ALIASES.get(name, name)
    if name in NAMES or (name.startswith(TFDS_PREFIX) and name != TFDS_PREFIX):
        return name
    raise ValueError(
        f"Unknown data set {name!r}. Expected {', '.join(NAMES)} or "
        "tfds:NAME; a file goes in `train_file`."
    )


def _load_named(
    name: str, data_dir: pathlib.Path, options: FileOptions
) -> _Source:
    if name == SAMPLE:
        made = sample.sample_splits()
        splits = {key: getattr(made, key) for key in ("train", "dev", "test")}
        return _Source(name, splits, notes=made.notes)
    if name.startswith(TFDS_PREFIX):
        tfds_name = name.removeprefix(TFDS_PREFIX)
        splits, notes = tfds_sets.load(tfds_name, data_dir, options)
        return _Source(name, splits, notes=notes)

    named = catalog.NAMED_SETS[name]
    paths = catalog.find_files(name, data_dir)
    if not paths:
        downloads.download(name, data_dir)
        paths = catalog.find_files(name, data_dir)
    for split in named.stems:
        # A download now would mix the makers' files with the user's.
        if split not in paths:
            stems = " or ".join(catalog.stems_of(name, split))
            raise FileNotFoundError(
                f"The {split} file of {name} ({stems}, as "
                f".tsv, .txt or .jsonl) is not in {data_dir / name}. Add it, "
                "or move the set's other files away to download it."
            )
    splits = {}
    for split, path in paths.items():
        splits[split] = described_pairs(path)[0].relabelled(named.renamed)
    is_partial = paths["train"].name.startswith(catalog.PARTIAL_TRAIN)
    return _Source(name, splits, is_partial)


def _notes(source: _Source) -> list[str]:
    notes = list(source.notes)
    if source.partial_train:
        notes.append(
            f"{source.name}: the {len(source.splits['train']):,} training "
            "pairs are only a part of the published split, so results are not "
            "comparable with results on all of it."
        )
    for pairs in source.splits.values():
        found = set(pairs.labels) - {UNLABELLED}
        standard = found.intersection(labels.STANDARD)
        if len(standard) > 1 and found != standard:
            others = ", ".join(map(rows.show, sorted(found - standard)[:5]))
            notes.append(
                f"{source.name}: beside the standard labels, these count as "
                f"classes of their own: {others}. Are they misspelt?"
            )
    notes += [
        f"{source.name}: skipped {split} rows: "
        f"{rows.describe_skipped(pairs.skipped)}."
        for split, pairs in source.splits.items()
        if pairs.skipped
    ]
    return notes


def _held_out_note(name: str, whole: Pairs, dev: Pairs) -> str:
    if len(dev) == len(whole):
        return f"{name}: too few pairs to hold any out, so dev equals train."
    return (
        f"{name}: no dev set, so {len(dev):,} of the {len(whole):,} training "
        "pairs are held out."
    )


def _respelled(pairs: Pairs, speller: LabelReader) -> Pairs:
    """Gives a label the spelling that it has in the other files."""
    spelling = {
        label: speller.spelling_of(label)
        for label in dict.fromkeys(pairs.labels)
    }
    return pairs.relabelled(spelling)
