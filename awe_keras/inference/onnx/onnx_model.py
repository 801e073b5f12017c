"""A model as ONNX Runtime needs it, and its folder. See docs/formats.md."""

import dataclasses
import json
import math
import pathlib
import zlib
from typing import Any

import numpy as np

from awe_keras._utils import files
from awe_keras.awe.awe_tables import AweTables
from awe_keras.text import number_rules, token_rules

FORMAT_VERSION = 1
GRAPH = "model.onnx"
WEIGHTS = "weights.bin"
VOCABULARY = "vocabulary.txt"
DESCRIPTION = "awe_keras.json"
FILES = (GRAPH, WEIGHTS, VOCABULARY, DESCRIPTION)

INPUTS = ("premise_ids", "hypothesis_ids")
# A word graph takes the ids of some distinct words, as a single row. The graph
# of pairs then also takes each token's index in that row.
WORDS = "word_ids"
PLACES = ("premise_places", "hypothesis_places")
PROBABILITIES = "probabilities"

_ALIGNMENT = 64  # Bytes, so that a weight can be used where it lies.


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class OnnxModel:
    """A graph, and all that goes with it.

    Attributes:
        graph: A serialised model, from `INPUTS` to `PROBABILITIES` and any
            alignments. It holds only the names of `weights`, and where
            `offsets` puts them in the file `WEIGHTS`.
        settings: Those of a `.keras` file, such as `class_names`.
        word_graph: Only a preset has one. It holds the steps that depend on
            single words, and `graph` then also takes its outputs and `PLACES`.
    """

    graph: bytes
    weights: dict[str, np.ndarray]
    vocabulary: list[str]
    settings: dict[str, Any]
    word_graph: bytes | None = None

    def awe_tables(self) -> AweTables | None:
        if "awe.0" in self.weights:
            raise ValueError(
                "An ONNX folder does not give back tables of the `paper` "
                "method. Give the run folder as `awe_vectors`."
            )
        if "awe_premise.0" not in self.weights:
            return None
        u, v = (
            (self.weights[f"awe_{side}.0"] * self.weights[f"awe_{side}.1"])[1:]
            for side in ("premise", "hypothesis")
        )
        return AweTables.of_relations(self.vocabulary, u, v)

    def write(self, folder: pathlib.Path) -> None:
        places = offsets(self.weights)
        data = bytearray()
        for name, values in self.weights.items():
            data += bytes(places[name] - len(data)) + values.tobytes()
        contents: dict[str, Any] = {
            GRAPH: self.graph,
            WEIGHTS: data,
            VOCABULARY: "\n".join(self.vocabulary).encode(),
        }
        folder.mkdir()
        for name, content in contents.items():
            (folder / name).write_bytes(content)
        description = self.settings | {
            "format_version": FORMAT_VERSION,
            "rules": _rules(self.settings["tokenizer_version"]),
            "crc32": {name: zlib.crc32(c) for name, c in contents.items()},
            "weights": {
                name: [values.dtype.name, values.shape, places[name]]
                for name, values in self.weights.items()
            },
        }
        files.write_json(folder / DESCRIPTION, description)

    @classmethod
    def read(cls, folder: pathlib.Path) -> "OnnxModel":
        if not (folder / DESCRIPTION).is_file():
            raise ValueError(
                f"{folder} holds no {DESCRIPTION}, so it is not an ONNX "
                "folder that awe_keras exported."
            )
        try:
            settings = json.loads((folder / DESCRIPTION).read_bytes())
            version = settings["format_version"]
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(folder / DESCRIPTION) from error
        files.check_format_version(version, FORMAT_VERSION, folder)
        if not _is_valid(settings):
            raise _damaged(folder / DESCRIPTION)
        checksums = settings.pop("crc32")
        graph, data, vocabulary = (
            _read_checked(folder / name, checksums.get(name))
            for name in (GRAPH, WEIGHTS, VOCABULARY)
        )
        try:
            weights = {
                name: np.frombuffer(
                    data, dtype, math.prod(shape), offset
                ).reshape(shape)
                for name, (dtype, shape, offset) in settings["weights"].items()
            }
        except (TypeError, ValueError) as error:
            raise _damaged(folder / DESCRIPTION) from error
        del settings["weights"]
        words = vocabulary.decode().split("\n") if vocabulary else []
        return cls(graph, weights, words, settings)


def offsets(weights: dict[str, np.ndarray]) -> dict[str, int]:
    """Where each weight starts in the file `WEIGHTS`."""
    places, end = {}, 0
    for name, values in weights.items():
        places[name] = end + -end % _ALIGNMENT
        end = places[name] + values.nbytes
    return places


def _rules(version: int) -> dict[str, Any]:
    """The tokenizer, for programs in other languages."""
    rules = dataclasses.asdict(token_rules.rules_of(version))
    number = number_rules.NUMBER if rules.pop("has_number_ids") else None
    return rules | {"number": number}


def _is_valid(settings: dict[str, Any]) -> bool:
    kinds = {
        "class_names": list,
        "max_length": int,
        "tokenizer_version": int,
        "crc32": dict,
        "weights": dict,
    }
    if not all(isinstance(settings.get(k), kind) for k, kind in kinds.items()):
        return False
    names = settings["class_names"]
    return (
        all(isinstance(name, str) for name in names)
        and len(set(names)) == len(names)
        and settings.get("entailment_label", ...) in [*names, None]
        and 0 < settings["max_length"] <= token_rules.LONGEST_MAX_LENGTH
    )


def _read_checked(path: pathlib.Path, checksum: object) -> bytes:
    if not path.is_file():
        raise ValueError(f"{path} is missing. Copy the whole ONNX folder.")
    content = path.read_bytes()
    if zlib.crc32(content) != checksum:
        raise _damaged(path)
    return content


def _damaged(path: pathlib.Path) -> ValueError:
    return ValueError(
        f"{path} is damaged, cut short or from another model. Copy or export "
        "the folder again."
    )
