"""A preset's file as a Keras model."""

import copy
import pathlib
from typing import Any

import keras

from awe_keras import models
from awe_keras.awe.awe_tables import AweTables
from awe_keras.inference.onnx import onnx_presets
from awe_keras.models import parts
from awe_keras.text.vectors.word_vectors import WordVectors


def read(path: pathlib.Path) -> tuple[keras.Model, list[str], dict[str, Any]]:
    """Returns the model, its vocabulary and its settings."""
    weights, _, settings = onnx_presets.contents(path)
    vectors, awe = tables_in(path)
    model = getattr(models, settings["model"])(
        vectors, len(settings["class_names"]), awe, **settings["architecture"]
    )
    for name, weight in learned(model).items():
        weight.assign(weights[name])
    return model, vectors.words, copy.deepcopy(settings)


def tables_in(path: pathlib.Path) -> tuple[WordVectors, AweTables]:
    """Returns the word vectors and the AWE tables, without building a model."""
    weights, shared_words, _ = onnx_presets.contents(path)
    words = list(shared_words)
    codes, scales = (weights[f"{parts.WORD_VECTORS}.{n}"] for n in (0, 1))
    u, v = (
        weights[f"{name}.0"] * weights[f"{name}.1"]
        for name in parts.RELATION_TABLES
    )
    vectors = WordVectors(words, codes[1:], scales[1:, 0])
    return vectors, AweTables(words, u, v, has_contradiction=True)


def learned(model: keras.Model) -> dict[str, keras.Variable]:
    """Returns all weights but the tables of words, by their stored names."""
    return {
        f"{layer.name}.{place}": weight
        for layer in model.layers
        if layer.trainable_weights or layer.name == parts.PROBABILITIES
        for place, weight in enumerate(layer.weights)
    }
