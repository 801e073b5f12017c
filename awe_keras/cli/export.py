"""Write a model as the next version for TensorFlow Serving.

Prints the new version's folder.
"""

import argparse

from awe_keras._utils import terminal
from awe_keras.cli import shared_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    shared_flags.add_model(parser)
    parser.add_argument(
        "--export_dir", required=True, help="The folder of numbered versions."
    )
    parser.add_argument(
        "--force_export",
        action="store_true",
        help="Export even over other class names.",
    )


def run(flags: argparse.Namespace) -> None:
    classifier = shared_flags.classifier(flags)
    folder = classifier.export(flags.export_dir, flags.force_export)
    print(terminal.printable(str(folder)))
