"""Write a model as the next version for TF Serving or ONNX Runtime.

Prints the new version's folder.
"""

import argparse

from awe_keras._utils import terminal
from awe_keras.cli import shared_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    shared_flags.add_model(parser)
    parser.add_argument(
        "--export_dir",
        required=True,
        help="The folder in which the next numbered version is written.",
    )
    parser.add_argument(
        "--force_export",
        action="store_true",
        help="Export even if the previous version has other class names.",
    )
    parser.add_argument(
        "--format",
        choices=("saved_model", "onnx"),
        default="saved_model",
        help="Default: saved_model, for TF Serving.",
    )
    parser.add_argument(
        "--int8",
        action="store_true",
        help="With --format=onnx, compute in 8-bit integers, which is faster "
        "and a little less exact.",
    )


def run(flags: argparse.Namespace) -> None:
    classifier = shared_flags.classifier(flags)
    folder = classifier.export(
        flags.export_dir, flags.force_export, flags.format, flags.int8
    )
    print(terminal.printable(str(folder)))
