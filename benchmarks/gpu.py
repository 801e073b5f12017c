"""Checks that this machine's GPUs train as one CPU does, and times them.

Example: python -m benchmarks.gpu --dataset=scitail
"""

import argparse
import dataclasses
import itertools
import sys
import time

import numpy as np

from awe_keras._utils import console
from awe_keras.data import datasets
from awe_keras.models import registry
from awe_keras.training import recipes

# How far a step's loss may be from the CPU's. Rounding differences grow from
# step to step, so only the first are compared.
_TOLERANCES = {"float32": 1e-3, "mixed_float16": 0.05, "mixed_bfloat16": 0.05}
_COMPARED_STEPS = 10


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="sample")
    parser.add_argument("--data_dir")
    parser.add_argument("--batch_size", type=int, default=256)
    parser.add_argument("--steps", type=int, default=50)
    parser.add_argument("--models", nargs="+", default=registry.MODELS)
    parser.add_argument("--precisions", nargs="+", default=recipes.PRECISIONS)
    parser.add_argument(
        "--cpus", type=int, help="Use this many logical CPUs, and no GPU."
    )
    options = parser.parse_args()

    console.start_tensorflow()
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
    tf.config.experimental.enable_tensor_float_32_execution(False)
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

    failures = 0
    # XLA goes first, as the trainers' determinism cannot be turned off again.
    for xla, (recipe, prepared, expected), precision in itertools.product(
        (True, False), references, options.precisions
    ):
        strategies.make_repeatable(xla)
        variant = dataclasses.replace(recipe, precision=precision, xla=xla)
        losses, rate = run(prepared, variant, devices)
        gap = np.abs(losses - expected).max()
        is_close = gap <= _TOLERANCES[precision]
        failures += not is_close
        print(
            f"{recipe.model}, {devices.num_replicas_in_sync} replicas, "
            f"{precision}{', XLA' * xla}: {rate:,.0f} pairs/s, loss within "
            f"{gap:.1e}: {'ok' if is_close else 'FAILED'}"
        )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
