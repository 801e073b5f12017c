"""The flags that commands share, and what they stand for."""

import argparse
import contextlib
import itertools
from typing import TYPE_CHECKING

from awe_keras import presets
from awe_keras._utils import console
from awe_keras.data import pair_files
from awe_keras.data.readers import streams
from awe_keras.data.readers.rows import BadRow, FileOptions

if TYPE_CHECKING:
    from awe_keras.classifier import EntailmentClassifier

MODEL_HELP = "general, scitail, a run, a .keras file or an ONNX folder."
PAIR_FILE_HELP = "CSV, TSV, JSON, xlsx or Parquet; - is standard input."
_COLUMN = "COLUMN", "A name, or a number from 1."
# For each field of `FileOptions`, what its flag takes, and its help.
FILE_FLAGS = {
    "premise_column": _COLUMN,
    "hypothesis_column": _COLUMN,
    "label_column": _COLUMN,
    "label_names": ("A,B,...", "Names for the labels 0, 1, ..."),
    "label_map": ("OLD=NEW,...", "What labels stand for: yes=entailment,..."),
    "encoding": ("ENCODING", "Of the input. Default: detected."),
}
_NOT_TEXT = pair_files.OTHER_FORMATS | {
    b"PK\x03\x04": "a Word file (.docx), a workbook or another zip archive",
    b"{\\rtf": "an RTF file",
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
        help="Let a .keras file name your own classes. That can run its code.",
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
    streams.check_exists(source)
    name = streams.name_of(source)
    lines: list[str] = []
    size = -1  # The last line has no break.
    with contextlib.closing(streams.read_chunks(source)) as rest:
        start = next(rest, b"")
        for mark, kind in _NOT_TEXT.items():
            if start.startswith(mark):
                raise ValueError(
                    f"{name} is {kind}. That is not plain text: save its text "
                    "in a .txt file first."
                )
        chunks = itertools.chain([start], rest)
        for line in streams.read_lines(chunks, encoding, name):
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
