"""Stores a few hashes of each named set that a preset was trained on.

Example: python -m scripts.build_data_markers data
"""

import argparse
import json
import sys

from awe_keras import presets
from awe_keras._utils import console, files, tensorflow_start
from awe_keras.data import datasets

_MARKERS_A_SET = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir")
    data_dir = parser.parse_args().data_dir
    tensorflow_start.for_command()
    from awe_keras.training import seen_data

    used = set(datasets.NAMES) & set().union(*presets.TRAINING_DATA.values())
    markers = {}
    for name in sorted(used):
        train = datasets.load_splits([name], data_dir=data_dir).train
        markers[name] = sorted(seen_data.hashes_of(train))[:_MARKERS_A_SET]
    files.write_text(seen_data.MARKERS, json.dumps(markers) + "\n")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
