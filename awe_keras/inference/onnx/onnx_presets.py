"""Reads a preset. Its large tables are mapped, so all users share one copy.

`scripts/build_preset.py` writes its weights, and `build_graphs.py` its graphs.
"""

import functools
import json
import pathlib
from typing import Any, NamedTuple

import numpy as np

from awe_keras import presets
from awe_keras._utils import array_files
from awe_keras.inference.onnx.onnx_model import OnnxModel

FORMAT_VERSION = 1
# The names of a preset's AWE weights in a file of AWE tables.
AWE_ARRAYS = {
    "awe_premise": "premise_table",
    "awe_hypothesis": "hypothesis_table",
}


class Contents(NamedTuple):
    """What a preset's files hold. Callers share it, and must not change it.

    Attributes:
        weights: By their layer's name and their place in it, as `fuse.0`.
    """

    weights: dict[str, np.ndarray]
    vocabulary: list[str]
    settings: dict[str, Any]


def graph_files(name: str) -> tuple[pathlib.Path, pathlib.Path]:
    """The files of a preset's graph and of its word graph."""
    path = presets.MODELS[name]
    return path.with_suffix(".onnx"), path.with_suffix(".words.onnx")


def read(name: str) -> OnnxModel:
    graph, word_graph = (path.read_bytes() for path in graph_files(name))
    return OnnxModel(graph, *contents(presets.MODELS[name]), word_graph)


@functools.cache
def contents(path: pathlib.Path) -> Contents:
    stored = _mapped(path)
    settings = json.loads(stored.pop("settings")[0])
    if shared := settings.get("awe_tables"):
        tables = _mapped(presets.AWE_TABLES[shared], words=False)
        for layer, name in AWE_ARRAYS.items():
            stored[f"{layer}.0"] = tables[name]
            stored[f"{layer}.1"] = tables[f"{name}_scales"][:, None]
    vectors = _mapped(presets.WORD_VECTORS)
    rows = len(stored["word_vectors.1"])
    stored["word_vectors.0"] = vectors["codes"][:rows]
    weights = {
        name: values.astype("float32") if values.dtype == "float16" else values
        for name, values in stored.items()
    }
    return Contents(weights, vectors["words"][: rows - 1], settings)


def _mapped(path: pathlib.Path, words: bool = True) -> dict[str, Any]:
    return array_files.read(path, FORMAT_VERSION, mapped=True, words=words)
