"""Finds the model that a name or a path stands for, or explains why not."""

import pathlib

from awe_keras import presets
from awe_keras._utils import files, versions
from awe_keras.inference.onnx import onnx_model

KERAS_FILE = "model.keras"
SAVED_MODEL = "saved_model.pb"

_EXPECTED = "a run folder, a .keras file, an ONNX folder or a preset"
_TRANSFORMER_FILES = ("model.safetensors", "pytorch_model.bin")


def is_preset(source: object) -> bool:
    """Whether it names a preset. A `Path` always means a file or a folder."""
    return isinstance(source, str) and source in presets.MODELS


def locate(source: files.PathLike) -> pathlib.Path:
    """Returns a preset's file, a `.keras` file, or an ONNX folder."""
    if is_preset(source):
        return presets.MODELS[str(source)]
    path = pathlib.Path(source).absolute()
    if path.is_dir():
        return _in_folder(path, source)
    if not path.is_file():
        raise FileNotFoundError(
            f"No model at {source}: expected {_EXPECTED} "
            f"({', '.join(presets.MODELS)})."
        )
    if path.suffix == ".keras":
        return path
    if path.name in (SAVED_MODEL, onnx_model.GRAPH):
        return _in_folder(path.parent, source)
    raise ValueError(
        f"{source} is not a model file of awe_keras: expected {_EXPECTED}. If "
        "you renamed a model file, its name must still end in .keras."
    )


def _in_folder(folder: pathlib.Path, source: files.PathLike) -> pathlib.Path:
    def holds(*names: str) -> bool:
        return any((folder / name).exists() for name in names)

    if holds(KERAS_FILE):
        return folder / KERAS_FILE
    if holds(SAVED_MODEL):
        raise ValueError(
            f"{source} is a SavedModel, an export for TF Serving, which "
            "`ServingClient` asks. Here, give the run folder or the .keras "
            "file that it was made from, or an ONNX export."
        )
    if holds(onnx_model.DESCRIPTION, onnx_model.GRAPH, onnx_model.WEIGHTS):
        return folder
    if holds(*_TRANSFORMER_FILES):
        raise ValueError(
            f"{source} is a transformer, not a model of awe_keras. It can "
            "be a teacher, or the fallback of a `Cascade`."
        )
    if (last := versions.last_version(folder)) and last.is_dir():
        return _in_folder(last, source)
    raise FileNotFoundError(
        f"{source} holds no {KERAS_FILE} and no {onnx_model.GRAPH}: expected "
        f"{_EXPECTED}. If it is an unfinished run, repeat its training command."
    )


def files_of(source: files.PathLike | None) -> list[pathlib.Path]:
    """Returns the files of a user's model, so that no output replaces one."""
    if source is None or is_preset(source):
        return []
    try:
        path = locate(source)
    except (OSError, ValueError):  # Loading the model will report it.
        return []
    if not path.is_dir():
        return [path]
    return [path / name for name in onnx_model.FILES]
