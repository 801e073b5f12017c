"""A run's folder: its name, its settings, and whether a command may use it."""

import contextlib
import dataclasses
import hashlib
import importlib
import json
import pathlib
import re
from collections.abc import Iterator
from typing import Any

import filelock

from awe_keras import presets
from awe_keras._utils import files
from awe_keras.applications.check import network
from awe_keras.awe import awe_tables
from awe_keras.models import bundle
from awe_keras.training import recipes
from awe_keras.training.awe.methods import MINED_PAIRS

Metrics = dict[str, Any]

FORMAT_VERSION = 1
CONFIG = "config.json"
METRICS = "metrics.json"
CHECKPOINT = pathlib.Path("checkpoints", "state.npz")
LOGS = "logs"
CURVES = "learning_curves.png"
# With `overwrite`, the new run trains in this subfolder, so that the old run
# stays usable until the new one has finished.
NEXT = ".next"
# What `config.json` calls the job of training a checker.
CHECKER = "checker"

_RESULTS = (
    bundle.FILE_NAME,
    network.FILE_NAME,
    awe_tables.FILE_NAME,
    MINED_PAIRS,
    LOGS,
    CURVES,
)
_CONTENTS = (METRICS, CHECKPOINT.parent, *_RESULTS)
_LOCK = ".lock"
# Settings that an older config.json lacks, and the values that its run had.
_ADDED_SETTINGS = {
    "added_words": 10_000,
    "awe_method": "paper",
    "awe_shuffled": False,
    "counts_dim": 64,
    "kind_pairs": 0,
    "left_out_pairs": None,
    "neighbour_pairs": 0,
    "relearn_awe": False,
    "rule_pairs": 0,
    "teacher": None,
    "teacher_int8": False,
    "teacher_pairs": 0,
    "teacher_share": 0.5,
    "wordnet": None,
}
_LIBRARIES = ("awe_keras", "keras", "numpy", "tensorflow", "tensorflow_text")


@dataclasses.dataclass(frozen=True)
class Config:
    """What `config.json` holds: a run's settings, and hashes of its inputs."""

    settings: dict[str, Any]
    data: dict[str, Any]

    def differences(self, stored: "Config") -> list[str]:
        return [
            f"{name}={value}, not {self.settings.get(name)}"
            for name, value in stored.settings.items()
            if value != self.settings.get(name)
        ] + [
            f"other {name}"
            for name, value in stored.data.items()
            if value != self.data.get(name)
        ]

    def save(self, folder: pathlib.Path) -> None:
        versions = {
            name: importlib.import_module(name).__version__
            for name in _LIBRARIES
        }
        contents = {
            "format_version": FORMAT_VERSION,
            "settings": self.settings,
            "data": self.data,
            "versions": versions,
        }
        files.write_json(folder / CONFIG, contents)

    @classmethod
    def load(cls, folder: pathlib.Path) -> "Config | None":
        """Returns None if the folder holds none of a run's files."""
        found = [n for n in (*_CONTENTS, CONFIG) if (folder / n).exists()]
        if not found:
            return None
        stored = read_json(folder / CONFIG) if CONFIG in found else {}
        if not {"settings", "data"} <= stored.keys():
            raise ValueError(
                f"{folder} is not a run folder, and a run would replace its "
                f"{found[0]}. Choose another `output_dir`."
            )
        files.check_format_version(
            stored.get("format_version"), FORMAT_VERSION, folder / CONFIG
        )
        return cls(_migrated(stored["settings"]), stored["data"])


def short_name(job: str, data_name: str) -> str:
    parts = (re.sub(r"[^A-Za-z0-9]+", "_", each) for each in (job, data_name))
    return "_".join(part.strip("_") for part in parts)


def default_path(data_name: str, config: Config) -> pathlib.Path:
    identity = json.dumps(config.settings | config.data, sort_keys=True)
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    name = short_name(config.settings["job"], data_name)
    return pathlib.Path("runs", f"{name}_{digest}")


def workplace(
    folder: pathlib.Path, config: Config, overwrite: bool
) -> pathlib.Path | None:
    """Returns the folder to train in, or None if that run has finished.

    Raises:
        ValueError: The folder holds something that may not be replaced.
    """
    if folder.is_file():
        raise ValueError(f"The run folder {folder} is a file.")
    for name in recipes.PRESET_SETTINGS:
        source = config.settings.get(name)
        if not source or source in presets.VERSIONED:
            continue
        if folder.resolve() in _folders_of(pathlib.Path(source)):
            raise ValueError(
                f"The run would replace its own `{name}`. Choose an "
                f"`output_dir` other than {folder}."
            )
    stored = Config.load(folder)
    if stored is None:
        return folder
    if _holds(folder / NEXT, config):
        return folder / NEXT
    differences = config.differences(stored)
    if not differences and not (folder / METRICS).exists():
        return folder
    if overwrite:
        return folder / NEXT
    if differences:
        raise ValueError(
            f"{folder} holds a run with {'; '.join(differences)}. Choose "
            "another `output_dir`, or pass `overwrite=True`."
        )
    return None


@contextlib.contextmanager
def locked(folder: pathlib.Path) -> Iterator[None]:
    """Keeps other commands out of the folder, while this process lives."""
    is_new = not folder.exists()
    lock = filelock.FileLock(folder / _LOCK)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise ValueError(
            f"Another command is training in {folder}. Wait for it, or choose "
            "another `output_dir`."
        ) from None
    try:
        yield
    finally:
        files.remove(folder / _LOCK)
        lock.release()
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def begin(place: pathlib.Path, config: Config) -> None:
    """Prepares a folder for training, and keeps what the same run left."""
    if place.name == NEXT and not _holds(place, config):
        files.remove(place)
    for parent in (place, place / CHECKPOINT.parent):
        for path in parent.glob(f"{files.PARTIAL_PREFIX}*"):
            files.remove(path)
    config.save(place)


def release_if_unused(place: pathlib.Path) -> None:
    """Undoes `begin` for a run that stopped before it stored anything."""
    if not any((place / name).exists() for name in _CONTENTS):
        files.remove(place / CONFIG)
        with contextlib.suppress(OSError):  # It holds other files.
            place.rmdir()


def finish(folder: pathlib.Path, place: pathlib.Path, metrics: Metrics) -> None:
    """Moves the results from `place` into `folder`, and writes the metrics.

    The checkpoint is deleted last. If the process is killed before that, the
    same command resumes from it and finishes the move.
    """
    if place != folder:
        files.remove(folder / METRICS)
        for name in _RESULTS:
            if name == LOGS or not (place / name).exists():
                files.remove(folder / name)
            if (place / name).exists():
                (place / name).replace(folder / name)
        files.write_json(folder / CONFIG, read_json(place / CONFIG))
    files.write_json(folder / METRICS, metrics)
    for name in (CHECKPOINT.parent.name, NEXT):
        files.remove(folder / name)


def metrics_in(folder: pathlib.Path) -> Metrics:
    return read_json(folder / METRICS)


def results_in(folder: pathlib.Path) -> list[pathlib.Path]:
    """Returns the paths that a run in this folder would write."""
    return [folder / name for name in (CONFIG, *_CONTENTS)]


def _migrated(settings: dict[str, Any]) -> dict[str, Any]:
    """Returns what this release would have stored for the same run."""
    if settings.get("job") == CHECKER:
        return settings
    settings = _ADDED_SETTINGS | settings
    if settings.get("model") == "stacked":
        settings.setdefault("revision", 1)
    for name in recipes.PRESET_SETTINGS:
        # The first release stored a preset's name without its version.
        if settings.get(name) in ("general", "scitail"):
            settings[name] = f"{settings[name]}-1"
    return settings


def _holds(place: pathlib.Path, config: Config) -> bool:
    stored = Config.load(place) if (place / CONFIG).exists() else None
    return stored is not None and not config.differences(stored)


def _folders_of(source: pathlib.Path) -> list[pathlib.Path]:
    """Returns the run folders that an input path may belong to."""
    path = source.resolve()
    return [path, path.parent] if path.name == bundle.FILE_NAME else [path]


def read_json(path: pathlib.Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {error}.") from error
