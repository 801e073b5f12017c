"""The flags that commands share, and what they stand for."""

import argparse
from typing import TYPE_CHECKING

from awe_keras import presets
from awe_keras._utils import files, tensorflow_start
from awe_keras._utils.settings import Setting
from awe_keras.data.readers.rows import FileOptions

if TYPE_CHECKING:
    from awe_keras.classifier import EntailmentClassifier

MODEL_HELP = "general, scitail, a run folder, a .keras file or an ONNX folder"
PAIR_FILE_HELP = (
    "A CSV, TSV, JSON, xlsx or Parquet file, or - for standard input."
)
# The flags that are arguments of `FileOptions`.
FILE_FLAGS = {
    f"{role}_column": Setting(
        str, f"The name of the {role} column, or its number counted from 1."
    )
    for role in ("premise", "hypothesis", "label")
} | {
    "label_names": Setting(list, "The names of the labels 0, 1 and so on."),
    "label_map": Setting(
        str, "What your labels mean, as in yes=entailment,no=not_entailment."
    ),
    "encoding": Setting(
        str, "The input's encoding, such as cp1252. Unicode files need none."
    ),
}


def add_model(
    parser: argparse.ArgumentParser,
    help: str = f"The model: {MODEL_HELP}. Default: general.",
) -> argparse._ActionsContainer:
    """Returns a group, whose other flags cannot be given with --model."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--model", help=help)
    parser.add_argument(
        "--trusted",
        action="store_true",
        help="Load a .keras file that has custom Python classes. This can run "
        "code from the file, so use it only for files that you trust.",
    )
    return group


def add_json(parser: argparse.ArgumentParser, output: str) -> None:
    parser.add_argument("--json", action="store_true", help=f"Print {output}.")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    for name, setting in FILE_FLAGS.items():
        metavar = "A,B,..." if setting.kind is list else None
        parser.add_argument(f"--{name}", metavar=metavar, help=setting.help)


def positive_integer(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(
            f"expected a whole number above 0, not {text!r}"
        )
    return int(text)


def file_options(flags: argparse.Namespace) -> FileOptions:
    given = {name: getattr(flags, name) for name in FILE_FLAGS}
    names = given.pop("label_names")
    names = [] if names is None else names.split(",")
    return FileOptions(**given, label_names=tuple(map(str.strip, names)))


def classifier(flags: argparse.Namespace) -> "EntailmentClassifier":
    tensorflow_start.tune_for_command()
    from awe_keras.classifier import EntailmentClassifier

    return EntailmentClassifier.load(
        presets.GENERAL if flags.model is None else flags.model,
        trusted=flags.trusted,
    )


def refuse_to_replace(flags: argparse.Namespace, *inputs: str | None) -> None:
    """Refuses an --output that is one of `inputs`, or a file of --model."""
    from awe_keras.inference import model_paths  # It imports NumPy.

    read = [*inputs, *model_paths.files_of(flags.model)]
    files.refuse_to_replace(flags.output, read)
