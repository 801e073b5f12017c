"""A preset's file: a model without the built-in vectors, which it shares."""

import hashlib
import json
from typing import Any

import keras
import numpy as np

from awe_keras import models, presets
from awe_keras._utils import array_files, files
from awe_keras.awe.awe_tables import AweTables
from awe_keras.models import parts
from awe_keras.text.vectors.word_vectors import WordVectors

_FORMAT_VERSION = 1
_AWE = "awe."


def write(
    path: files.PathLike,
    model: keras.Model,
    vocabulary: list[str],
    settings: dict[str, Any],
) -> None:
    """Stores a model whose vocabulary starts with the built-in words."""
    builtin = WordVectors.builtin()
    codes, scales = model.get_layer(parts.WORD_VECTORS).get_table()
    shared = len(builtin.words)
    if not np.array_equal(codes[:shared], builtin.codes):
        raise ValueError("A preset must be trained on the built-in vectors.")
    settings = settings | {"model": model.name, "vectors": _vectors_hash()}
    tables = parts.awe_tables_of(model, vocabulary)
    if tables and (shipped := _shipped_name(tables)):
        settings, tables = settings | {"awe_tables": shipped}, None
    contents: dict[str, Any] = {
        "settings": [json.dumps(settings)],
        "more_words": vocabulary[shared:],
        "more_codes": codes[shared:],
        "scales": scales,
    }
    if tables:
        contents |= {_AWE + k: v for k, v in tables.to_arrays().items()}
    # In float32, the learned weights would take the wheel past 50 MB.
    for name, weight in _learned(model).items():
        contents[name] = np.asarray(weight.numpy(), "float16")
    array_files.write(path, _FORMAT_VERSION, contents, compress=True)


def read(path: files.PathLike) -> tuple[keras.Model, list[str], dict[str, Any]]:
    """Returns what `write` took."""
    contents = array_files.read(path, _FORMAT_VERSION)
    settings = json.loads(contents["settings"][0])
    if settings["vectors"] != _vectors_hash():
        raise ValueError(
            f"{path} was trained on other built-in vectors. Install awe_keras "
            "again."
        )
    builtin = WordVectors.builtin()
    vectors = WordVectors(
        builtin.words + contents["more_words"],
        np.concatenate([builtin.codes, contents["more_codes"]]),
        contents["scales"],
    )
    awe = {
        name.removeprefix(_AWE): value
        for name, value in contents.items()
        if name.startswith(_AWE)
    }
    tables = AweTables.from_arrays(awe) if awe else None
    if "awe_tables" in settings:
        tables = AweTables.load(settings["awe_tables"])
    model = getattr(models, settings["model"])(
        vectors,
        len(settings["class_names"]),
        tables,
        **settings["architecture"],
    )
    for name, weight in _learned(model).items():
        weight.assign(contents[name].astype("float32"))
    return model, vectors.words, settings


def _shipped_name(tables: AweTables) -> str | None:
    """The preset whose tables these are, so that they are stored once."""
    for name, path in presets.AWE_TABLES.items():
        if presets.VERSIONED[name] != name or not path.exists():
            continue
        shipped = AweTables.load(name)
        rows = shipped.rows_of(tables.words)
        if shipped.dim == tables.dim and all(
            np.allclose(getattr(shipped, side)[rows], getattr(tables, side)[1:])
            for side in ("premise_table", "hypothesis_table")
        ):
            return name
    return None


def _learned(model: keras.Model) -> dict[str, keras.Variable]:
    return {
        f"weights.{layer.name}.{place}": weight
        for layer in model.layers
        if layer.trainable_weights or layer.name == parts.PROBABILITIES
        for place, weight in enumerate(layer.weights)
    }


def _vectors_hash() -> str:
    return hashlib.sha256(presets.WORD_VECTORS.read_bytes()).hexdigest()
