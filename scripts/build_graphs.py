"""Makes each preset's ONNX graphs, which read the weights from its files.

Run it after making a layer quicker.
"""

import argparse
import sys

import numpy as np

from awe_keras import presets
from awe_keras._utils import console, files, tensorflow_start
from awe_keras.inference.onnx import onnx_presets
from scripts import word_graphs


def graphs_of(name: str) -> tuple[bytes, bytes]:
    from awe_keras.export.onnx import converting
    from awe_keras.models.bundle import Bundle

    borrowed = onnx_presets.contents(presets.MODELS[name]).weights
    model = converting.converted(Bundle.load(name), kept_out=borrowed)
    for key, values in model.weights.items():
        np.testing.assert_allclose(borrowed[key], values, 1e-6, err_msg=key)
    return word_graphs.split(model)


def write(name: str) -> None:
    paths = onnx_presets.graph_files(name)
    for path, graph in zip(paths, graphs_of(name), strict=True):
        with files.atomic_path(path) as partial:
            partial.write_bytes(graph)
    console.say(f"Wrote the graphs of {name}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Default: every preset.")
    names = parser.parse_args().names or presets.MODELS
    tensorflow_start.for_command()
    for name in sorted({presets.VERSIONED[name] for name in names}):
        write(name)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
