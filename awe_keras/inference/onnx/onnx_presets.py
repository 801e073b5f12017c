"""A preset as an ONNX model. Its graph borrows the weights of its Keras file.

`scripts/build_graphs.py` makes the graphs.
"""

import concurrent.futures
import json
import pathlib
from typing import Any

import numpy as np

from awe_keras import presets
from awe_keras._utils import array_files
from awe_keras.inference.onnx.onnx_model import OnnxModel
from awe_keras.text.vectors.word_vectors import WordVectors

_FORMAT_VERSION = 1
_LEARNED = "weights."


def graph_file(name: str) -> pathlib.Path:
    return presets.MODELS[name].with_suffix(".onnx")


def read(name: str) -> OnnxModel:
    weights, vocabulary, settings = contents(name)
    return OnnxModel(
        graph_file(name).read_bytes(), weights, vocabulary, settings
    )


def contents(
    name: str,
) -> tuple[dict[str, np.ndarray], list[str], dict[str, Any]]:
    """Returns a preset's weights, its vocabulary and its settings."""
    # Unpacking the two files is the longest step before a first answer.
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        unpacked = pool.submit(WordVectors.builtin)
        stored = array_files.read(presets.MODELS[name], _FORMAT_VERSION)
    builtin = unpacked.result()

    padding = np.zeros((1, builtin.dim), "int8")
    weights = {
        "word_vectors.0": np.concatenate(
            [padding, builtin.codes, stored["more_codes"]]
        ),
        "word_vectors.1": np.pad(stored["scales"], (1, 0))[:, None],
    }
    settings = {"tokenizer_version": 1} | json.loads(stored["settings"][0])
    vocabulary = builtin.words + stored["more_words"]
    weights |= _awe_weights(stored, settings, vocabulary)
    for key, values in stored.items():
        if key.startswith(_LEARNED):
            weights[key.removeprefix(_LEARNED)] = values.astype("float32")
    return weights, vocabulary, settings


def _awe_weights(
    stored: dict[str, Any], settings: dict[str, Any], vocabulary: list[str]
) -> dict[str, np.ndarray]:
    if name := settings.get("awe_tables"):
        tables = array_files.read(presets.AWE_TABLES[name], _FORMAT_VERSION)
    else:
        tables = {key.removeprefix("awe."): v for key, v in stored.items()}
    rows: Any = slice(None)
    if tables["words"] != vocabulary:
        places = {word: row for row, word in enumerate(tables["words"], 1)}
        rows = np.array([0, *(places.get(word, 0) for word in vocabulary)])
    weights = {}
    for side in ("premise", "hypothesis"):
        weights[f"awe_{side}.0"] = tables[f"{side}_table"][rows]
        weights[f"awe_{side}.1"] = tables[f"{side}_table_scales"][rows, None]
    return weights
