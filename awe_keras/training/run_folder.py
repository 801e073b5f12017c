"""A run's folder: its name, its settings, and whether a command may use it."""

import dataclasses
import hashlib
import importlib
import json
import pathlib
import re
from typing import Any

import awe_keras
from awe_keras import awe_tables, bundle, files
from awe_keras.data.pairs import Splits
from awe_keras.training.recipes import Recipe

FORMAT_VERSION = 1
CONFIG = "config.json"
METRICS = "metrics.json"
CHECKPOINT = pathlib.Path("checkpoints", "state.npz")
MINED_PAIRS = "mined_pairs.tsv"
LOGS = "logs"
CURVES = "learning_curves.png"

# Metrics go first: they are what marks a run as finished.
_CONTENTS = (
    METRICS,
    CHECKPOINT.parent,
    bundle.FILE_NAME,
    awe_tables.FILE_NAME,
    MINED_PAIRS,
    LOGS,
    CURVES,
)
_LIBRARIES = ("keras", "numpy", "tensorflow", "tensorflow_text")


def describe(job: str, splits: Splits, recipe: Recipe) -> dict[str, Any]:
    """Returns the contents of `config.json`."""
    settings: dict[str, Any] = {"job": job} | dataclasses.asdict(recipe)
    settings |= settings.pop("architecture")
    data = {
        f"{name} data": pairs and pairs.fingerprint()
        for name, pairs in (
            ("train", splits.train),
            ("dev", splits.dev),
            ("test", splits.test),
        )
    }
    # A model or table that is retrained under its old name is another input.
    if recipe.init_from:
        data["init_from file"] = _hash_of(bundle.locate(recipe.init_from))
    if recipe.awe_vectors:
        data["awe_vectors file"] = _hash_of(
            awe_tables.locate(recipe.awe_vectors)
        )
    return {
        "format_version": FORMAT_VERSION,
        "settings": settings,
        "data": data,
        "versions": {"awe_keras": awe_keras.__version__} | _versions(),
    }


def short_name(job: str, data_name: str) -> str:
    return f"{job}_{re.sub(r'[^A-Za-z0-9]+', '_', data_name).strip('_')}"


def default_path(data_name: str, config: dict[str, Any]) -> pathlib.Path:
    identity = json.dumps(_identity(config), sort_keys=True).encode()
    name = short_name(config["settings"]["job"], data_name)
    return pathlib.Path(
        "runs", f"{name}_{hashlib.sha256(identity).hexdigest()[:8]}"
    )


def check(
    folder: pathlib.Path, config: dict[str, Any], overwrite: bool
) -> dict[str, Any] | None:
    """Returns the metrics of a finished run of these settings, if it is one.

    Raises:
        ValueError: The folder holds something else, and `overwrite` is off.
    """
    if folder.is_file():
        raise ValueError(f"The run folder {folder} is a file.")
    if overwrite:
        return None
    way_out = "Choose another --output_dir, or pass --overwrite."
    if not (folder / CONFIG).is_file():
        if any((folder / name).exists() for name in _CONTENTS):
            raise ValueError(f"{folder} holds files of another run. {way_out}")
        return None
    stored = _read_json(folder / CONFIG)
    files.check_format_version(
        stored.get("format_version"), FORMAT_VERSION, folder / CONFIG
    )
    old, new = _identity(stored), _identity(config)
    differences = [
        f"other {name}"
        if name in config["data"]
        else f"{name}={value}, not {new.get(name)}"
        for name, value in old.items()
        if value != new.get(name)
    ]
    if differences:
        raise ValueError(
            f"{folder} holds a run with {'; '.join(differences)}. {way_out}"
        )
    if (folder / METRICS).is_file():
        return _read_json(folder / METRICS)
    return None


def begin(
    folder: pathlib.Path, config: dict[str, Any], overwrite: bool
) -> None:
    """Claims the folder. Only a run's own files are ever deleted."""
    stale = list(folder.glob(f"{files.PARTIAL_PREFIX}*"))
    stale += folder.glob(f"{CHECKPOINT.parent}/{files.PARTIAL_PREFIX}*")
    if overwrite:
        stale += [folder / name for name in _CONTENTS]
    for path in stale:
        files.remove(path)
    files.write_json(folder / CONFIG, config)


def release_if_unused(folder: pathlib.Path) -> None:
    """Withdraws the claim of a run that stopped before it stored anything."""
    if not any((folder / name).exists() for name in _CONTENTS):
        files.remove(folder / CONFIG)
        if not any(folder.iterdir()):
            folder.rmdir()


def finish(folder: pathlib.Path, metrics: dict[str, Any]) -> None:
    files.write_json(folder / METRICS, metrics)
    files.remove(folder / CHECKPOINT.parent)


def _identity(config: dict[str, Any]) -> dict[str, Any]:
    return config["settings"] | config["data"]


def _read_json(path: pathlib.Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {error}.") from error


def _hash_of(path: pathlib.Path) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _versions() -> dict[str, str]:
    return {
        name: importlib.import_module(name).__version__ for name in _LIBRARIES
    }
