"""Score a model on labelled pairs.

Gives accuracy with its 95% interval, each class's precision, recall and F1,
calibration error, a confusion matrix and the most confident mistakes.
"""

import argparse

from awe_keras._utils import console, terminal
from awe_keras.cli import shared_flags
from awe_keras.data import pair_files


def add_flags(parser: argparse.ArgumentParser) -> None:
    shared_flags.add_model(parser)
    parser.add_argument(
        "--input", required=True, help=shared_flags.PAIR_FILE_HELP
    )
    shared_flags.add_json(parser, "one JSON object")
    shared_flags.add_file_options(parser)


def run(flags: argparse.Namespace) -> None:
    options = shared_flags.file_options(flags)
    pairs, description = pair_files.described_pairs(flags.input, options)
    report = shared_flags.classifier(flags).evaluate(pairs)
    console.say(description)
    print(terminal.json_line(report.to_dict()) if flags.json else report)
