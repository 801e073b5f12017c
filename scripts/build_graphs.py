"""Makes each preset's ONNX graph, which holds none of its file's weights.

Run it after adding a preset, and after making a layer quicker.
"""

import argparse
import sys

import numpy as np

from awe_keras import presets
from awe_keras._utils import console, files, tensorflow_start
from awe_keras.inference.onnx import onnx_presets


def graph_of(name: str) -> bytes:
    from awe_keras.export.onnx import converting
    from awe_keras.models.bundle import Bundle

    borrowed = onnx_presets.contents(presets.MODELS[name]).weights
    model = converting.converted(
        Bundle.load(name), kept_out=borrowed, fed=onnx_presets.TABLES
    )
    for key, values in model.weights.items():
        np.testing.assert_allclose(borrowed[key], values, 1e-6, err_msg=key)
    return model.graph


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="Default: every preset.")
    names = parser.parse_args().names or presets.MODELS
    tensorflow_start.for_command()
    for name in sorted({presets.VERSIONED[name] for name in names}):
        with files.atomic_path(onnx_presets.graph_file(name)) as partial:
            partial.write_bytes(graph_of(name))
        console.say(f"Wrote the graph of {name}.")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
