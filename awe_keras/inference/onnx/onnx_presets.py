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
_AWE = "awe."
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
    # Unpacking the files is the longest step before a first answer.
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        unpacked = pool.submit(WordVectors.builtin)
        stored = array_files.read(presets.MODELS[name], _FORMAT_VERSION)
        settings = {"tokenizer_version": 1} | json.loads(stored["settings"][0])
        tables = {key.removeprefix(_AWE): v for key, v in stored.items()}
        if shared := settings.get("awe_tables"):
            path = presets.AWE_TABLES[shared]
            tables = array_files.read(path, _FORMAT_VERSION)
    builtin = unpacked.result()
    vocabulary = builtin.words + stored["more_words"]

    padding = np.zeros((1, builtin.dim), "int8")
    weights = {
        "word_vectors.0": np.concatenate(
            [padding, builtin.codes, stored["more_codes"]]
        ),
        "word_vectors.1": np.pad(stored["scales"], (1, 0))[:, None],
    }
    weights |= _awe_weights(tables, vocabulary)
    for key, values in stored.items():
        if key.startswith(_LEARNED):
            weights[key.removeprefix(_LEARNED)] = values.astype("float32")
    return weights, vocabulary, settings


def _awe_weights(
    tables: dict[str, Any], vocabulary: list[str]
) -> dict[str, np.ndarray]:
    """A word that the tables lack gets their row 0, as padding does."""
    words = tables["words"]
    if vocabulary[: len(words)] == words:  # The usual case, and much quicker.
        rows = np.pad(
            np.arange(len(words) + 1), (0, len(vocabulary) - len(words))
        )
    else:
        places = {word: row for row, word in enumerate(words, 1)}
        rows = np.array([0, *(places.get(word, 0) for word in vocabulary)])
    weights = {}
    for side in ("premise", "hypothesis"):
        weights[f"awe_{side}.0"] = tables[f"{side}_table"].take(rows, 0)
        weights[f"awe_{side}.1"] = tables[f"{side}_table_scales"][rows, None]
    return weights
