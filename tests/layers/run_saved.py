"""Runs each `.keras` file of a folder on its inputs, in a process of its own.

Usage: KERAS_BACKEND=jax python run_saved.py FOLDER RESULT.npz
"""

import importlib
import pathlib
import sys

import keras
import numpy as np


def main(folder, result):
    layers = importlib.import_module("awe_keras.layers")
    found = {"backend": keras.backend.backend()}
    for path in pathlib.Path(folder).glob("*.keras"):
        model = keras.saving.load_model(path)
        inputs = dict(np.load(path.with_suffix(".npz")))
        runs = [model.predict_on_batch(inputs)]  # Compiled, on JAX.
        with layers.reusing_words():
            runs.append(model(inputs))
        for i, output in enumerate(keras.tree.flatten(runs)):
            found[f"{path.stem}.{i}"] = keras.ops.convert_to_numpy(output)
    np.savez(result, modules=list(sys.modules), **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
