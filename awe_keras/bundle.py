"""A model with all that it needs to read text, and the `.keras` file of one.

The file is an ordinary Keras archive of the model on ids, with two more
members: `awe_keras.json` and `vocabulary.txt`. docs/formats.md describes them.
"""

import dataclasses
import json
import pathlib
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import keras
import numpy as np

from awe_keras import files
from awe_keras.awe_tables import AweTables
from awe_keras.models import parts
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.word_vectors import WordVectors

FORMAT_VERSION = 1
FILE_NAME = "model.keras"

_SETTINGS = "awe_keras.json"
_VOCABULARY = "vocabulary.txt"
# Keras imports whatever a file names, and some stock layers run stored code.
_STOCK_CLASSES = {
    "Activation",
    "Add",
    "Concatenate",
    "Constant",
    "Dense",
    "Dropout",
    "DTypePolicy",
    "Functional",
    "GlorotUniform",
    "InputLayer",
    "Multiply",
    "NotEqual",
    "Zeros",
}


@dataclasses.dataclass(frozen=True)
class Bundle:
    """A trained model.

    Attributes:
        model: From `[premise_ids, hypothesis_ids]` to probabilities. Its name
            is its builder's.
        architecture: The builder's options, for fine-tuning.
        entailment_label: The positive class, if there is one.
    """

    model: keras.Model
    tokenizer: Tokenizer
    class_names: tuple[str, ...]
    architecture: dict[str, Any]
    entailment_label: str | None

    @property
    def temperature(self) -> float:
        layer = self.model.get_layer(parts.PROBABILITIES)
        return float(layer.temperature.numpy())

    @property
    def has_awe(self) -> bool:
        return any(layer.name == parts.AWE for layer in self.model.layers)

    def word_vectors(self) -> WordVectors:
        layer = self.model.get_layer(parts.WORD_VECTORS)
        return WordVectors(
            self.tokenizer.vocabulary,
            layer.codes.numpy()[1:],
            layer.scales.numpy()[1:, 0],
        )

    def awe_tables(self) -> AweTables | None:
        if not self.has_awe:
            return None
        layer = self.model.get_layer(parts.AWE)
        rows = layer.rows.numpy()
        ids = np.flatnonzero(rows)
        kept = np.append(0, rows[ids])
        return AweTables(
            [self.tokenizer.vocabulary[word_id - 1] for word_id in ids],
            layer.premise_table.numpy()[kept],
            layer.hypothesis_table.numpy()[kept],
        )

    def save(self, path: files.PathLike) -> None:
        if pathlib.Path(path).suffix != ".keras":
            raise ValueError(
                f"Expected a file name that ends in .keras. Received: {path}."
            )
        settings = {
            "format_version": FORMAT_VERSION,
            "class_names": self.class_names,
            "entailment_label": self.entailment_label,
            "max_length": self.tokenizer.max_length,
            "architecture": self.architecture,
        }
        with files.atomic_path(path) as partial:
            self.model.save(partial)
            with zipfile.ZipFile(partial, "a", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr(_SETTINGS, json.dumps(settings, indent=2))
                archive.writestr(
                    _VOCABULARY, "\n".join(self.tokenizer.vocabulary)
                )

    @classmethod
    def load(cls, source: files.PathLike) -> "Bundle":
        """Reads a `.keras` file or a run folder, and runs no code from it."""
        path = locate(source)
        try:
            with zipfile.ZipFile(path) as archive:
                if _SETTINGS not in archive.namelist():
                    raise ValueError(f"{path} was not saved by awe_keras.")
                if archive.testzip():
                    raise zipfile.BadZipFile
                settings = json.loads(archive.read(_SETTINGS))
                files.check_format_version(
                    settings.get("format_version"), FORMAT_VERSION, path
                )
                _refuse_foreign_code(json.loads(archive.read("config.json")))
                vocabulary = archive.read(_VOCABULARY).decode().split("\n")
        except (
            EOFError,
            KeyError,
            json.JSONDecodeError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise ValueError(
                f"{path} is damaged, cut short or not a model file."
            ) from error
        return cls(
            keras.saving.load_model(path, compile=False, safe_mode=True),
            Tokenizer(vocabulary, settings["max_length"]),
            tuple(settings["class_names"]),
            settings["architecture"],
            settings["entailment_label"],
        )


def locate(source: files.PathLike) -> pathlib.Path:
    """Returns the model file that a file name or a run folder stands for."""
    path = pathlib.Path(source).absolute()
    if path.is_dir():
        if not (path / FILE_NAME).is_file():
            raise FileNotFoundError(
                f"{source} holds no {FILE_NAME}. If it is an unfinished run, "
                "repeat its training command."
            )
        return path / FILE_NAME
    if not path.is_file():
        raise FileNotFoundError(
            f"No model at {source}: expected a run folder or a .keras file."
        )
    return path


def _refuse_foreign_code(config: Any) -> None:
    for entry in _serialised_objects(config):
        name, module = entry["class_name"], str(entry.get("module"))
        package = module.partition(".")[0]
        registered = entry.get("registered_name")
        is_ours = (
            module.startswith("awe_keras.layers")
            and registered == f"awe_keras>{name}"
            and keras.saving.get_registered_object(registered) is not None
        )
        is_stock = package == "keras" and str(name) in _STOCK_CLASSES
        if not (
            is_ours or is_stock or name in ("__keras_tensor__", "__tuple__")
        ):
            raise ValueError(
                f"The model file names {module}.{name}, which is no part of an "
                "awe_keras model. It was not loaded, as that could run code."
            )


def _serialised_objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        if "class_name" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _serialised_objects(item)
