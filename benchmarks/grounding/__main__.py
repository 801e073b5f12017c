"""Measures `Checker` on labelled answers.

Example: python -m benchmarks.grounding accuracy
"""

import argparse
import pathlib
import sys

from awe_keras._utils import console
from benchmarks.grounding import (
    accuracy,
    calibrating,
    fine_tuning,
    second_opinion,
    speed,
)

_SUBJECTS = {
    "accuracy": accuracy.measure,
    "speed": speed.measure,
    "second_opinion": second_opinion.measure,
    "fine_tuning": fine_tuning.measure,
    "calibrate": calibrating.calibrate,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "subject", choices=_SUBJECTS, nargs="?", default="accuracy"
    )
    parser.add_argument("--checker", help="A folder. Default: the shipped one.")
    parser.add_argument(
        "--data_dir",
        help="It has grounding/NAME.jsonl.gz for each public set. Default: "
        "$AWE_KERAS_DATA, else the user's cache.",
    )
    parser.add_argument(
        "--opinions",
        type=pathlib.Path,
        help="A file that keeps the second model's answers between runs.",
    )
    options = parser.parse_args()
    _SUBJECTS[options.subject](options)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
