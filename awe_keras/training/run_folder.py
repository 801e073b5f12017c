"""A run's folder: its name, its settings, and whether a command may use it."""

import contextlib
import dataclasses
import hashlib
import importlib
import json
import pathlib
import re
from typing import Any

import awe_keras
from awe_keras import presets
from awe_keras._utils import files
from awe_keras.awe import awe_tables
from awe_keras.data.pairs import Pairs, Splits
from awe_keras.inference.teacher import Teacher
from awe_keras.models import bundle
from awe_keras.training import vocabulary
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
_REPLACED = ".replaced"
# Vector files run to gigabytes, so only this much of a file is hashed.
_HASHED_BYTES = 64 * 2**20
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
    else:
        data["word_vectors file"] = _hash_of(
            vocabulary.file_of(recipe.word_vectors)
        )
    if recipe.awe_vectors:
        data["awe_vectors file"] = _hash_of(
            awe_tables.locate(recipe.awe_vectors)
        )
    if recipe.teacher:
        data["teacher file"] = Teacher(recipe.teacher).fingerprint
    return {
        "format_version": FORMAT_VERSION,
        "settings": settings,
        "data": data,
        "versions": {"awe_keras": awe_keras.__version__} | _versions(),
    }


def has_counted(folder: pathlib.Path, train: Pairs) -> bool:
    """Whether the folder's run learned `counts` tables from these pairs."""
    if not (folder / CONFIG).is_file():
        return False
    config = _read_json(folder / CONFIG)
    return (
        config.get("settings", {}).get("awe_method") == "counts"
        and config.get("data", {}).get("train data") == train.fingerprint()
    )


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
        ValueError: The folder holds something that may not be replaced.
    """
    if folder.is_file():
        raise ValueError(f"The run folder {folder} is a file.")
    for name in ("init_from", "awe_vectors"):
        source = config["settings"][name]
        if not source or source in presets.MODELS:
            continue
        if folder.resolve() in _folders_of(pathlib.Path(source)):
            raise ValueError(
                f"The run would replace its own `{name}`. Choose an "
                f"--output_dir other than {folder}."
            )
    differences = _differences(folder, config)
    if overwrite or differences is None:
        return None
    if differences:
        raise ValueError(
            f"{folder} holds a run with {'; '.join(differences)}. Choose "
            "another --output_dir, or pass --overwrite."
        )
    if (folder / METRICS).is_file():
        return _read_json(folder / METRICS)
    return None


def begin(folder: pathlib.Path, config: dict[str, Any]) -> None:
    """Claims a folder that `check` has allowed.

    An unfinished run of the same settings stays, to be resumed. Any other is
    set aside until the new one has finished.
    """
    for parent in (folder, folder / CHECKPOINT.parent):
        for path in parent.glob(f"{files.PARTIAL_PREFIX}*"):
            files.remove(path)
    if _differences(folder, config) or (folder / METRICS).exists():
        if (folder / _REPLACED).exists():  # That one is older, and finished.
            for name in _CONTENTS:
                files.remove(folder / name)
        else:
            _move_run(folder, folder / _REPLACED)
    files.write_json(folder / CONFIG, config)


def release_if_unused(folder: pathlib.Path) -> None:
    """Undoes `begin` for a run that stopped before it stored anything."""
    if any((folder / name).exists() for name in _CONTENTS):
        return
    files.remove(folder / CONFIG)
    _move_run(folder / _REPLACED, folder)
    for path in (folder / _REPLACED, folder):
        with contextlib.suppress(OSError):  # Not empty, a link or a mount.
            path.rmdir()


def finish(folder: pathlib.Path, metrics: dict[str, Any]) -> None:
    files.write_json(folder / METRICS, metrics)
    files.remove(folder / CHECKPOINT.parent)
    files.remove(folder / _REPLACED)


def _differences(
    folder: pathlib.Path, config: dict[str, Any]
) -> list[str] | None:
    """How the folder's run differs from `config`; None if it holds no run."""
    found = [name for name in (*_CONTENTS, CONFIG) if (folder / name).exists()]
    if not found:
        return None
    stored = _read_json(folder / CONFIG) if CONFIG in found else {}
    if not {"settings", "data"} <= stored.keys():
        raise ValueError(
            f"{folder} is no run folder, and a run would replace its "
            f"{found[0]}. Choose another --output_dir."
        )
    files.check_format_version(
        stored.get("format_version"), FORMAT_VERSION, folder / CONFIG
    )
    new = _identity(config)
    return [
        f"other {name}"
        if name in stored["data"]
        else f"{name}={value}, not {new.get(name)}"
        for name, value in _identity(stored).items()
        if value != new.get(name)
    ]


def _move_run(source: pathlib.Path, target: pathlib.Path) -> None:
    for name in (*_CONTENTS, CONFIG):
        if (source / name).exists():
            target.mkdir(exist_ok=True)
            (source / name).rename(target / name)


def _folders_of(source: pathlib.Path) -> list[pathlib.Path]:
    """The run folder that an input is, or is the model file of."""
    path = source.resolve()
    return [path, path.parent] if path.name == bundle.FILE_NAME else [path]


def _identity(config: dict[str, Any]) -> dict[str, Any]:
    return config["settings"] | config["data"]


def _read_json(path: pathlib.Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {error}.") from error


def _hash_of(path: pathlib.Path) -> str:
    with open(path, "rb") as stream:
        digest = hashlib.sha256(stream.read(_HASHED_BYTES)).hexdigest()
    return f"{digest}, {path.stat().st_size} bytes"


def _versions() -> dict[str, str]:
    return {
        name: importlib.import_module(name).__version__ for name in _LIBRARIES
    }
