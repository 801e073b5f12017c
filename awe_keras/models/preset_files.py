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
    weights, shared_words, settings = onnx_presets.contents(path)
    words = list(shared_words)
    codes, scales = (weights[f"{parts.WORD_VECTORS}.{n}"] for n in (0, 1))
    u, v = (
        weights[f"{name}.0"] * weights[f"{name}.1"]
        for name in parts.RELATION_TABLES
    )
    model = getattr(models, settings["model"])(
        WordVectors(words, codes[1:], scales[1:, 0]),
        len(settings["class_names"]),
        AweTables(words, u, v, has_contradiction=True),
        **settings["architecture"],
    )
    for name, weight in learned(model).items():
        weight.assign(weights[name])
    return model, words, copy.deepcopy(settings)


def learned(model: keras.Model) -> dict[str, keras.Variable]:
    """Returns all weights but the tables of words, by their stored names."""
    return {
        f"{layer.name}.{place}": weight
        for layer in model.layers
        if layer.trainable_weights or layer.name == parts.PROBABILITIES
        for place, weight in enumerate(layer.weights)
    }
