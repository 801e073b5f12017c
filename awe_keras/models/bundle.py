"""A model with its tokenizer and class names, and their `.keras` file.

The file is an ordinary Keras archive of the model, with two more members:
`awe_keras.json` and `vocabulary.txt`. docs/formats.md describes them.
"""

import dataclasses
import json
import pathlib
import zipfile
import zlib
from typing import Any

import keras

from awe_keras import presets
from awe_keras._utils import files
from awe_keras.awe.awe_tables import AweTables
from awe_keras.inference import model_paths
from awe_keras.models import parts, preset_files, stored_classes
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.text.vectors.word_vectors import WordVectors

FORMAT_VERSION = 2
FILE_NAME = model_paths.KERAS_FILE

_SETTINGS = "awe_keras.json"
_VOCABULARY = "vocabulary.txt"


@dataclasses.dataclass(frozen=True)
class Bundle:
    """A trained model.

    Attributes:
        model: From `[premise_ids, hypothesis_ids]` to probabilities. Its name
            is its builder's.
        architecture: The builder's options, for fine-tuning.
        entailment_label: The positive class, if there is one.
        path: The file that it was loaded from.
    """

    model: keras.Model
    tokenizer: Tokenizer
    class_names: tuple[str, ...]
    architecture: dict[str, Any]
    entailment_label: str | None
    path: pathlib.Path | None = None

    @property
    def temperature(self) -> float:
        layer = self.model.get_layer(parts.PROBABILITIES)
        return float(layer.temperature.numpy())

    @property
    def has_awe(self) -> bool:
        names = {layer.name for layer in self.model.layers}
        return parts.AWE in names or self.has_relations

    @property
    def has_relations(self) -> bool:
        """Whether its AWE tables are of the `counts` method."""
        return any(layer.name == parts.RELATIONS for layer in self.model.layers)

    @property
    def is_own(self) -> bool:
        """Whether a user designed it, so that we do not know its layers."""
        return self.model.name == parts.OWN_MODEL

    def word_vectors(self) -> WordVectors:
        layer = self.model.get_layer(parts.WORD_VECTORS)
        return WordVectors(self.tokenizer.vocabulary, *layer.get_table())

    def awe_tables(self) -> AweTables | None:
        if self.is_own:
            return None
        return parts.awe_tables_of(self.model, self.tokenizer.vocabulary)

    def save(self, path: files.PathLike) -> None:
        if pathlib.Path(path).suffix != ".keras":
            raise ValueError(
                f"Expected a file name that ends in .keras. Received: {path}."
            )
        with files.atomic_path(path) as partial:
            self.model.save(partial)
            with zipfile.ZipFile(partial) as archive:
                members = {n: archive.read(n) for n in archive.namelist()}
            members[_SETTINGS] = json.dumps(self.settings(), indent=2).encode()
            members[_VOCABULARY] = "\n".join(self.tokenizer.vocabulary).encode()
            # Keras compresses nothing, and the int8 tables shrink by a fifth.
            with zipfile.ZipFile(
                partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as archive:
                for name, contents in members.items():
                    archive.writestr(name, contents)

    def settings(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "tokenizer_version": self.tokenizer.version,
            "class_names": self.class_names,
            "entailment_label": self.entailment_label,
            "max_length": self.tokenizer.max_length,
            "architecture": self.architecture,
        }

    @classmethod
    def load(cls, source: files.PathLike, trusted: bool = False) -> "Bundle":
        """Reads a preset, a run folder or a `.keras` file.

        Args:
            trusted: Allows a file whose loading may run code.
        """
        path = locate(source)
        if path in presets.MODELS.values():
            model, vocabulary, settings = preset_files.read(path)
        else:
            model, vocabulary, settings = _read_keras_file(path, trusted)
        return cls(
            model,
            Tokenizer(
                vocabulary,
                settings["max_length"],
                settings.get("tokenizer_version", 1),
            ),
            tuple(settings["class_names"]),
            settings["architecture"],
            settings["entailment_label"],
            path,
        )


def locate(source: files.PathLike) -> pathlib.Path:
    """Returns the model file that a name stands for. Presets come first."""
    path = model_paths.locate(source)
    if path.is_dir():
        raise ValueError(
            f"{source} is an ONNX folder, which can only answer. Give the run "
            "folder or the .keras file that it was exported from."
        )
    return path


def _read_keras_file(
    path: files.PathLike, trusted: bool
) -> tuple[keras.Model, list[str], dict[str, Any]]:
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
            config = json.loads(archive.read("config.json"))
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
    if not trusted:
        stored_classes.refuse_foreign_code(config)
    classes = stored_classes.own_layers(config) if trusted else None
    model = keras.saving.load_model(
        path, classes, compile=False, safe_mode=not trusted
    )
    return model, vocabulary, settings
