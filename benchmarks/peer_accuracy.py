"""Scores the int8 peer on test splits, as `awe_keras evaluate` scores ours.

Example: python -m benchmarks.peer_accuracy snli multinli
"""

import argparse
import os
import sys

from awe_keras._utils import console
from awe_keras.data import datasets, labels
from awe_keras.evaluation import answers, calibration
from benchmarks import peer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+")
    parser.add_argument("--data_dir")
    options = parser.parse_args()
    model = peer.OnnxPeer(
        peer.int8_file(), peer.BATCH_SIZE, os.cpu_count() or 1
    )
    for name in options.datasets:
        test = datasets.load_splits([name], data_dir=options.data_dir).test
        if test is None:
            raise ValueError(f"{name} has no test split.")
        scored = answers.line_up(
            model.probabilities(test.premises, test.hypotheses),
            labels.THREE_WAY,
            test.labels,
        )
        print(
            f"{name}: {scored.accuracy:.2%} of {len(test):,} pairs, with a "
            f"calibration error of {calibration.calibration_error(scored):.3f}."
        )


if __name__ == "__main__":
    sys.exit(console.run_command(main))
