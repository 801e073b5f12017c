"""Checks the layers and models on a GPU, under Keras's JAX or torch backend.

It needs no TensorFlow. Everything is computed twice, here and in a process
that sees no GPU, and the largest differences are printed.

Example: KERAS_BACKEND=jax python -m benchmarks.gpu_backends
"""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Iterator

import keras
import numpy as np

from awe_keras import models, presets
from awe_keras.awe.awe_tables import AweTables
from awe_keras.models import preset_files, registry
from awe_keras.text.vectors.word_vectors import WordVectors

_GOLDEN_LAYERS = pathlib.Path(__file__).parents[1] / "tests/golden/layers"
_TOLERANCES = {"float32": 1e-4, "mixed_float16": 0.05, "mixed_bfloat16": 0.05}
_WORDS = 2000
_STEPS = 5


def _flat(outputs: object) -> np.ndarray:
    arrays = map(keras.ops.convert_to_numpy, keras.tree.flatten(outputs))
    return np.concatenate([each.astype("float64").ravel() for each in arrays])


def _padded_ids(rows: int) -> list[np.ndarray]:
    """Sentences of every length from none up, with some unknown words."""
    random = np.random.default_rng(0)
    return [
        random.integers(1, _WORDS + 100, (rows, length), "int32")
        * (np.arange(length) < random.integers(length + 1, size=(rows, 1)))
        for length in (24, 12)
    ]


def _results() -> Iterator[tuple[str, np.ndarray]]:
    """Yields what is compared. Each name ends in its precision."""
    for path in sorted(_GOLDEN_LAYERS.glob("*.keras")):
        stored = np.load(path.with_suffix(".npz"))
        inputs = {k: v for k, v in stored.items() if not k.startswith("output")}
        outputs = keras.saving.load_model(path).predict_on_batch(inputs)
        yield f"{path.stem}, outputs, float32", _flat(outputs)

    ids = _padded_ids(64)
    general = preset_files.read(presets.MODELS[presets.GENERAL])[0]
    yield "general, outputs, float32", _flat(general.predict_on_batch(ids))

    builtin, awe = WordVectors.builtin(), AweTables.load(presets.GENERAL)
    vectors = WordVectors(
        builtin.words[:_WORDS], builtin.codes[:_WORDS], builtin.scales[:_WORDS]
    )
    labels = np.arange(len(ids[0])) % 3
    for name in registry.MODELS:
        keras.config.set_dtype_policy("float32")
        start = getattr(models, name)(vectors, 3, awe)
        # Each device has its own random numbers, so NumPy draws the weights.
        random = np.random.default_rng(0)
        weights = [
            random.normal(0, 0.03, each.shape)
            for each in start.trainable_weights
        ]
        for precision in _TOLERANCES:
            keras.config.set_dtype_policy(precision)
            model = getattr(models, name)(vectors, 3, awe)
            for weight, values in zip(
                model.trainable_weights, weights, strict=True
            ):
                weight.assign(values)
            model.compile(
                keras.optimizers.SGD(0.01), "sparse_categorical_crossentropy"
            )
            losses = [model.train_on_batch(ids, labels) for _ in range(_STEPS)]
            yield f"{name}, {_STEPS} losses, {precision}", np.array(losses)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", help="Only write the results to this .npz.")
    if path := parser.parse_args().save:
        np.savez(path, **dict(_results()))  # type: ignore[arg-type]
        return 0
    device = keras.ops.ones(1).device
    if "cuda" not in str(device):
        sys.exit(f"Expected Keras to use a GPU. It uses {device}.")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "cpu.npz")
        on_cpu = subprocess.Popen(
            [sys.executable, "-m", __spec__.name, f"--save={path}"],
            env=os.environ
            | {"CUDA_VISIBLE_DEVICES": "", "JAX_PLATFORMS": "cpu"},
        )
        found = dict(_results())
        if on_cpu.wait():
            return 1
        expected = dict(np.load(path))
    failures = 0
    for name, values in found.items():
        gap = np.abs(values - expected[name]).max()
        is_close = gap <= _TOLERANCES[name.rpartition(" ")[2]]
        failures += not is_close
        print(f"{name}: within {gap:.1e}: {'ok' if is_close else 'FAILED'}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
