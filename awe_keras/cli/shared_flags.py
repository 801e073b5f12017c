"""The flags that commands share, and what they stand for."""

import argparse
from typing import TYPE_CHECKING

from awe_keras import presets
from awe_keras._utils import console, input_files
from awe_keras.data.readers import streams
from awe_keras.data.readers.rows import BadRow, FileOptions

if TYPE_CHECKING:
    from awe_keras.classifier import EntailmentClassifier

MODEL_HELP = (
    "The model: general, scitail, a run folder, a .keras file or an ONNX "
    "folder."
)
PAIR_FILE_HELP = "A CSV, TSV, JSON, xlsx or Parquet file. - is standard input."
# For each field of `FileOptions`, what its flag takes, and its help.
FILE_FLAGS = {
    f"{role}_column": (
        "COLUMN",
        f"The name of the {role} column, or its number counted from 1.",
    )
    for role in ("premise", "hypothesis", "label")
} | {
    "label_names": ("A,B,...", "The names of the labels 0, 1 and so on."),
    "label_map": (
        "OLD=NEW,...",
        "What your labels mean, as in yes=entailment,no=not_entailment.",
    ),
    "encoding": (
        "ENCODING",
        "The input's encoding, such as cp1252, unless it is UTF-8, -16 or -32.",
    ),
}


def add_model(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--model",
        help=f"{MODEL_HELP} Default: general.",
    )


def add_trusted(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trusted",
        action="store_true",
        help="Load a .keras file that has custom Python classes. This can run "
        "code from the file, so use it only for files that you trust.",
    )


def add_json(parser: argparse.ArgumentParser, output: str) -> None:
    parser.add_argument("--json", action="store_true", help=f"Print {output}.")


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", help=FILE_FLAGS["encoding"][1])


def add_file_options(parser: argparse.ArgumentParser) -> None:
    for name, (metavar, text) in FILE_FLAGS.items():
        parser.add_argument(f"--{name}", metavar=metavar, help=text)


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
    console.set_up_tensorflow()
    from awe_keras.classifier import EntailmentClassifier

    return EntailmentClassifier.load(
        presets.GENERAL if flags.model is None else flags.model,
        trusted=flags.trusted,
    )


def read_text(source: str, encoding: str | None, limit: int) -> str:
    """Reads a text file or `-`, and stops once it is past `limit`."""
    FileOptions(encoding=encoding)  # Refuses an unknown name.
    input_files.check_exists(source)
    name = input_files.name_of(source)
    lines: list[str] = []
    size = -1  # The last line has no break.
    with (
        input_files.opened(source) as stream,
        input_files.as_text(stream, name, encoding) as text,
    ):
        for line in streams.lines_of(text):
            if isinstance(line, BadRow):
                raise ValueError(f"{name}, line {line.line}: {line.error}")
            if "\0" in line[1]:
                raise ValueError(f"{name} is not plain text.")
            lines.append(line[1])
            size += len(line[1]) + 1
            if size > limit:
                raise ValueError(
                    f"{name} is longer than the limit of {limit:,} characters."
                )
    return "\n".join(lines)
