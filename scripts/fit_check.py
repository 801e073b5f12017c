"""Fits the weights of `check` for presets, and stores them in the package.

Run it after adding a preset, and for all of them after changing a signal.

Example: python -m scripts.fit_check general-1 scitail-1
"""

import argparse
import json
import sys

from awe_keras import EntailmentClassifier, presets
from awe_keras._utils import console, files
from awe_keras.applications.check import scoring
from benchmarks import grounding_fit, grounding_sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="+", choices=presets.MODELS)
    grounding_sets.add_data_flag(parser)
    options = parser.parse_args()
    rows = grounding_sets.read(options.data_dir, grounding_sets.FITTED)
    for name in map(presets.VERSIONED.__getitem__, options.presets):
        predict = grounding_sets.Timed(EntailmentClassifier.load(name))
        weights = grounding_fit.fit(grounding_sets.examine(rows, predict))
        stored = json.loads(scoring.FILE.read_text("utf-8"))
        stored[name] = weights.to_json()
        files.write_json(scoring.FILE, dict(sorted(stored.items())))
        print(name, stored[name])


if __name__ == "__main__":
    sys.exit(console.run_command(main))
