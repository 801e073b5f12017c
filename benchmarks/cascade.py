"""Tunes a cascade on dev, scores it on test, and plots its trade-off.

Example: python -m benchmarks.cascade --dataset=snli
"""

import argparse
import pathlib
import sys

from awe_keras import presets
from awe_keras._utils import console, tensorflow_start
from awe_keras.data import datasets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=presets.GENERAL)
    parser.add_argument(
        "--teacher", default="cross-encoder/nli-deberta-v3-xsmall"
    )
    parser.add_argument("--dataset", default="snli")
    parser.add_argument("--data_dir")
    parser.add_argument("--dev_pairs", type=int, default=2500)
    parser.add_argument(
        "--loss",
        type=float,
        default=0.008,
        help="Accuracy on dev to give up, beside the teacher's.",
    )
    parser.add_argument("--plot", type=pathlib.Path, default="runs/cascade.png")
    options = parser.parse_args()
    splits = datasets.load_splits([options.dataset], data_dir=options.data_dir)
    if splits.test is None:
        raise ValueError(f"{options.dataset} has no test split.")
    tensorflow_start.for_command()
    from awe_keras import Cascade, EntailmentClassifier

    cascade = Cascade(EntailmentClassifier.load(options.model), options.teacher)
    dev = cascade.trade_off(
        splits.dev.take(range(len(splits.dev))[: options.dev_pairs])
    )
    threshold = dev.threshold_for(dev.accuracies[-1] - options.loss)
    test = cascade.trade_off(splits.test)
    print(f"Threshold: {threshold:.3f}")
    for name, trade_off in (("Dev", dev), ("Test", test)):
        share, accuracy = trade_off.at(threshold)
        print(
            f"{name}: {accuracy:.2%} with {share:.1%} passed on. Alone, the "
            f"model has {trade_off.accuracies[0]:.2%} and the teacher "
            f"{trade_off.accuracies[-1]:.2%}."
        )
    test.plot(options.plot, threshold)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
