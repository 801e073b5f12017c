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
import numpy as np

from awe_keras import presets
from awe_keras._utils import files
from awe_keras.applications.check import network
from awe_keras.awe import awe_tables
from awe_keras.data.pairs import Pairs, Splits
from awe_keras.inference.teacher import Teacher
from awe_keras.models import bundle, registry
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training import balancing, own_builders, recipes, vocabulary
from awe_keras.training.awe.methods import MINED_PAIRS

FORMAT_VERSION = 1
CONFIG = "config.json"
METRICS = "metrics.json"
CHECKPOINT = pathlib.Path("checkpoints", "state.npz")
LOGS = "logs"
CURVES = "learning_curves.png"
# With `overwrite`, the new run trains in this subfolder, so that the old run
# stays usable until the new one has finished.
NEXT = ".next"
# The job of a run that trains a checker, which has settings of its own.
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
# Vector files run to gigabytes, so only this much of a file is hashed.
_HASHED_BYTES = 64 * 2**20
_LIBRARIES = ("keras", "numpy", "tensorflow", "tensorflow_text")


@dataclasses.dataclass(frozen=True)
class Config:
    """What `config.json` holds."""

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
            for name in ("awe_keras", *_LIBRARIES)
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
                f"{folder} is no run folder, and a run would replace its "
                f"{found[0]}. Choose another `output_dir`."
            )
        files.check_format_version(
            stored.get("format_version"), FORMAT_VERSION, folder / CONFIG
        )
        return cls(_migrated(stored["settings"]), stored["data"])


def describe(
    job: str,
    splits: Splits,
    recipe: recipes.Recipe,
    start: bundle.Bundle | None = None,
) -> Config:
    settings: dict[str, Any] = {"job": job} | vars(recipe)
    settings["model"] = registry.name_of(recipe.model)
    settings |= settings.pop("architecture")
    settings["balance_classes"] = balancing.is_wanted(recipe, splits.train)
    data = {
        "train data": splits.train.fingerprint(),
        "dev data": splits.dev.fingerprint(),
        "test data": splits.test and splits.test.fingerprint(),
    }
    # Input files are compared by content, since one may have been retrained
    # under the same name.
    if recipe.init_from:
        data["init_from file"] = _hash_of(bundle.locate(recipe.init_from))
    elif start is not None:
        weights = (np.asarray(each) for each in start.model.trainable_weights)
        digest = hashlib.sha256(b"".join(map(np.ndarray.tobytes, weights)))
        data["starting weights"] = digest.hexdigest()
    elif isinstance(recipe.word_vectors, WordVectors):
        settings["word_vectors"] = recipe.word_vectors.fingerprint()
    else:
        data["word_vectors file"] = _hash_of(
            vocabulary.file_of(recipe.word_vectors)
        )
    if recipe.awe_vectors:
        data["awe_vectors file"] = _hash_of(
            awe_tables.locate(recipe.awe_vectors)
        )
    if recipe.has_own_builder:
        data["layers"] = own_builders.checked_fingerprint(splits, recipe)
    if recipe.teacher:
        teacher = Teacher(recipe.teacher)
        data["teacher file"] = teacher.fingerprint
        data["teacher revision"] = teacher.revision
    return Config(settings, data)


def has_counted(folder: pathlib.Path, train: Pairs) -> bool:
    """Whether the folder's run learned `counts` tables from these pairs."""
    if not (folder / CONFIG).is_file():
        return False
    config = read_json(folder / CONFIG)
    return (
        config.get("settings", {}).get("awe_method") == "counts"
        and config.get("data", {}).get("train data") == train.fingerprint()
    )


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
    """Returns where to train, or None if the folder has that run, finished.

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
    """Keeps other commands out of the folder. A kill releases it too."""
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
    """Prepares a folder for training. An unfinished, equal run is kept."""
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
        with contextlib.suppress(OSError):  # Not empty, a link or a mount.
            place.rmdir()


def finish(
    folder: pathlib.Path, place: pathlib.Path, metrics: dict[str, Any]
) -> None:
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


def results_in(folder: pathlib.Path) -> list[pathlib.Path]:
    """What a run in this folder would write."""
    return [folder / name for name in (CONFIG, *_CONTENTS)]


def _migrated(settings: dict[str, Any]) -> dict[str, Any]:
    """Returns what this release would have stored for the same run."""
    if settings.get("job") == CHECKER:
        return settings
    settings = _ADDED_SETTINGS | settings
    if settings.get("model") == "stacked":
        settings.setdefault("revision", 1)
    for name in recipes.PRESET_SETTINGS:
        # The first release had one version of each, and stored none.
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


def _hash_of(path: pathlib.Path) -> str:
    # A preset keeps its weights when its file is laid out anew, so stored runs
    # know it by the hash that it was first released with.
    first_hashes = read_json(presets.FOLDER / "first_hashes.json")
    if path.parent == presets.FOLDER and path.name in first_hashes:
        return first_hashes[path.name]
    with open(path, "rb") as stream:
        digest = hashlib.sha256(stream.read(_HASHED_BYTES)).hexdigest()
    return f"{digest}, {path.stat().st_size} bytes"
