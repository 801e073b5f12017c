"""Checks that this machine's GPUs answer and train as a CPU does.

Example: python -m benchmarks.gpu --dataset=scitail
"""

import argparse
import dataclasses
import itertools
import sys
import tempfile
import time

import numpy as np

from awe_keras._utils import console, precision, tensorflow_start
from awe_keras.data import datasets
from awe_keras.data.pairs import Pairs
from awe_keras.models import registry
from awe_keras.training import recipes

# How far a step's loss may be from the CPU's. Rounding differences grow from
# step to step, so only the first are compared.
_TOLERANCES = {"float32": 1e-3, "mixed_float16": 0.05, "mixed_bfloat16": 0.05}
_COMPARED_STEPS = 10
_ANSWER_TOLERANCE = 1e-4
# The serving graph has one branch for a few rows, and one for many.
_REQUEST_ROWS = (1, 200)


def _wrong_answers(source: str, pairs: Pairs) -> int:
    """Compares Python and an export, placed as TensorFlow likes, with a CPU."""
    import tensorflow as tf

    from awe_keras import export_model
    from awe_keras.export.predictor import Predictor
    from awe_keras.models.bundle import Bundle
    from scripts.cpp_loader import CppModel

    texts = [
        list(side[: max(_REQUEST_ROWS)])
        for side in (pairs.premises, pairs.hypotheses)
    ]
    with tf.device("/CPU:0"):
        expected, _ = Predictor(Bundle.load(source)).score(*texts)
    bundle = Bundle.load(source)
    predictor = Predictor(bundle)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        version = export_model(
            bundle.model, bundle.tokenizer, bundle.class_names, folder
        )
        with CppModel(version) as loaded:
            for rows in _REQUEST_ROWS:
                premises, hypotheses = (side[:rows] for side in texts)
                request = {"premise": premises, "hypothesis": hypotheses}
                with precision.full_float32():
                    served = loaded.run("serving_default", request)
                for name, found in (
                    ("Python", predictor.score(premises, hypotheses)[0]),
                    ("export", served["probabilities"]),
                ):
                    gap = np.abs(found - expected[:rows]).max()
                    is_close = gap <= _ANSWER_TOLERANCE
                    failures += not is_close
                    print(
                        f"{source}, {name}, batch of {rows}: within "
                        f"{gap:.1e}: {'ok' if is_close else 'FAILED'}"
                    )
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="sample")
    parser.add_argument("--data_dir")
    parser.add_argument("--classifier", default="general")
    parser.add_argument("--batch_size", type=int, default=256)
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--models", nargs="+", default=registry.MODELS)
    parser.add_argument("--precisions", nargs="+", default=recipes.PRECISIONS)
    parser.add_argument(
        "--cpus", type=int, help="Use this many logical CPUs, and no GPU."
    )
    options = parser.parse_args()

    tensorflow_start.for_command()
    import tensorflow as tf

    from awe_keras.training import preparation
    from awe_keras.training.loop import strategies
    from awe_keras.training.task import Task

    if options.cpus:
        tf.config.set_logical_device_configuration(
            tf.config.list_physical_devices("CPU")[0],
            [tf.config.LogicalDeviceConfiguration()] * options.cpus,
        )
    elif not tf.config.list_physical_devices("GPU"):
        raise ValueError("TensorFlow sees no GPU. BUILD.md says how to set up.")
    cpu = strategies.on_cpus(1)
    devices = strategies.on_cpus() if options.cpus else strategies.create()
    splits = datasets.load_splits([options.dataset], data_dir=options.data_dir)

    def run(
        prepared: preparation.Prepared,
        recipe: recipes.Recipe,
        strategy: strategies.Strategy,
    ) -> tuple[np.ndarray, float]:
        steps = Task(prepared, recipe, strategy).take_steps()
        # These steps also compile most shapes, so they are not timed.
        warm_up = max(options.steps, _COMPARED_STEPS)
        losses = np.array(list(itertools.islice(steps, warm_up)))
        began = time.perf_counter()
        np.array(list(itertools.islice(steps, options.steps)))
        rate = (
            options.steps * options.batch_size / (time.perf_counter() - began)
        )
        return losses[:_COMPARED_STEPS], rate

    references = []
    for model in options.models:
        recipe = recipes.recipe_for(
            model, dropout=0.0, batch_size=options.batch_size, epochs=100
        )
        prepared = preparation.prepare(splits, recipe, cpu)
        expected, rate = run(prepared, recipe, cpu)
        references.append((recipe, prepared, expected))
        print(f"{model}, one CPU: {rate:,.0f} pairs/s")

    failures = _wrong_answers(options.classifier, splits.dev)
    # XLA goes first, as the trainers' determinism cannot be turned off again.
    for xla, (recipe, prepared, expected), policy in itertools.product(
        (True, False), references, options.precisions
    ):
        strategies.make_repeatable(xla)
        variant = dataclasses.replace(recipe, precision=policy, xla=xla)
        losses, rate = run(prepared, variant, devices)
        gap = np.abs(losses - expected).max()
        is_close = gap <= _TOLERANCES[policy]
        failures += not is_close
        print(
            f"{recipe.model}, {devices.num_replicas_in_sync} replicas, "
            f"{policy}{', XLA' * xla}: {rate:,.0f} pairs/s, loss within "
            f"{gap:.1e}: {'ok' if is_close else 'FAILED'}"
        )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
