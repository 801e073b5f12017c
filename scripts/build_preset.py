"""Turns a finished run into one of the package's presets.

Example: python -m scripts.build_preset runs/general general-1

All presets share one table of word vectors. The run's vocabulary must agree
with it as far as both go, and any further words are added to the table.
"""

import argparse
import json
import pathlib
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

from awe_keras import presets
from awe_keras._utils import array_files, console, tensorflow_start
from awe_keras.awe.awe_tables import AweTables
from awe_keras.inference.onnx.onnx_presets import AWE_ARRAYS, FORMAT_VERSION
from scripts import build_graphs

if TYPE_CHECKING:
    from awe_keras.models.bundle import Bundle


def write(bundle: "Bundle", path: pathlib.Path, name: str = "") -> None:
    """Stores the weights as the engine uses them, so that they can be mapped.

    Args:
        name: The preset's. If it has a file of the same AWE tables, they are
            stored only there.
    """
    from awe_keras.models import parts, preset_files

    if not bundle.has_relations:
        raise ValueError("A preset needs AWE tables of the `counts` method.")
    settings = bundle.settings() | {"model": bundle.model.name}
    # In float32 they would add a megabyte to the wheel for each preset.
    contents: dict[str, Any] = {
        key: np.asarray(weight.numpy(), "float16")
        for key, weight in preset_files.learned(bundle.model).items()
    }
    tables = {
        f"{layer}.{place}": bundle.model.get_layer(layer).weights[place].numpy()
        for layer in (parts.WORD_VECTORS, *AWE_ARRAYS)
        for place in (0, 1)
    }
    words = bundle.tokenizer.vocabulary
    _share_vectors(words, tables.pop("word_vectors.0"))
    if name in presets.AWE_TABLES and _share_awe(name, words, tables):
        settings["awe_tables"] = name
        tables = {"word_vectors.1": tables["word_vectors.1"]}
    contents |= tables | {"settings": [json.dumps(settings)]}
    array_files.write(path, FORMAT_VERSION, contents)


def _share_vectors(words: list[str], codes: np.ndarray) -> None:
    shipped = array_files.read(presets.WORD_VECTORS, FORMAT_VERSION)
    both = min(len(words), len(shipped["words"]))
    if words[:both] != shipped["words"][:both] or not np.array_equal(
        codes[: both + 1], shipped["codes"][: both + 1]
    ):
        raise ValueError(
            "A preset must be trained on the built-in vectors, and on the "
            "words that earlier presets added to them."
        )
    if len(words) > both:
        shipped.update(words=words, codes=codes)
        array_files.write(presets.WORD_VECTORS, FORMAT_VERSION, shipped)


def _share_awe(
    name: str, words: list[str], tables: dict[str, np.ndarray]
) -> bool:
    """Gives the preset's AWE file a row for each id, if the tables agree."""
    own = AweTables.load(name)
    if own.words != words[: len(own.words)]:
        return False
    arrays = own.to_arrays()
    more = (0, len(words) - len(own.words))
    for layer, key in AWE_ARRAYS.items():
        codes = arrays[key] = np.pad(arrays[key], [more, (0, 0)])
        scales = arrays[f"{key}_scales"] = np.pad(arrays[f"{key}_scales"], more)
        if not np.array_equal(codes, tables[f"{layer}.0"]) or not np.allclose(
            scales, tables[f"{layer}.1"][:, 0]
        ):
            return False
    array_files.write(presets.AWE_TABLES[name], FORMAT_VERSION, arrays)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", help="A run folder or a .keras file.")
    parser.add_argument("name", choices=set(presets.VERSIONED.values()))
    options = parser.parse_args()
    tensorflow_start.for_command()
    from awe_keras.models.bundle import Bundle

    path = presets.MODELS[options.name]
    write(Bundle.load(options.run), path, options.name)
    print(f"Wrote {path}: {path.stat().st_size / 1e6:.1f} MB.")
    # The graphs hold a few weights that are computed from the file's.
    build_graphs.write(options.name)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
