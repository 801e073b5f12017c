"""Label one pair, or a file of any size.

Prints one JSON line for each pair, in input order, with the input's other
columns. A bad row gives an error line in its place, and exit status 1.
"""

import argparse
import collections
import contextlib
from collections.abc import Iterable, Iterator
from typing import Protocol

from awe_keras._utils import console, files, terminal
from awe_keras.cli import result_files, shared_flags
from awe_keras.data import pair_files
from awe_keras.data.labels import Prediction
from awe_keras.data.readers import rows
from awe_keras.data.readers.rows import BadRow, Row
from awe_keras.inference.serving import addresses

_CHUNK_ROWS = 1024
# At four bytes a character at worst, a chunk stays near 4 MB.
_CHUNK_CHARACTERS = 1_000_000
_SHOWN_BAD_ROWS = 5


class Model(Protocol):
    """A classifier, or anything else that answers like one."""

    def predict(
        self, premises: list[str], hypotheses: list[str], /
    ) -> list[Prediction]: ...


def add_flags(parser: argparse.ArgumentParser) -> None:
    answerer = parser.add_mutually_exclusive_group()
    shared_flags.add_model(answerer)
    shared_flags.add_trusted(parser)
    answerer.add_argument(
        "--server",
        metavar="URL",
        help="A model in TF Serving: http://HOST:8501/v1/models/NAME or "
        "grpc://HOST:8500/NAME.",
    )
    parser.add_argument("--premise", help="The premise of a single pair.")
    parser.add_argument("--hypothesis", help="The hypothesis of that pair.")
    parser.add_argument("--input", help=shared_flags.PAIR_FILE_HELP)
    parser.add_argument(
        "--output",
        default="-",
        help="The file to write: a table if its name ends in .csv or .tsv, and "
        "otherwise JSON Lines. Default: standard output.",
    )
    parser.add_argument(
        "--excel",
        action="store_true",
        help="Mark a .csv output as UTF-8, so that Excel shows its accents.",
    )
    shared_flags.add_file_options(parser)


def run(flags: argparse.Namespace) -> int:
    from awe_keras.inference import model_paths  # It imports NumPy.

    inputs = [flags.input, *model_paths.files_of(flags.model)]
    files.refuse_to_replace(flags.output, inputs)
    with (
        _rows(flags) as source,
        result_files.writer(flags.output, flags.excel) as write,
        _model(flags) as model,
    ):
        counts = predict_rows(model, source, write)
    if isinstance(source, pair_files.RowStream):
        used = f" Read {source.columns}." if source.columns else ""
        console.say(f"Pairs predicted: {counts['pairs']:,}.{used}")
        if source.skipped:
            console.say(
                f"Rows skipped: {rows.describe_skipped(source.skipped)}."
            )
    if counts["truncated"]:
        console.warn(
            f"Pairs truncated to the model's length: {counts['truncated']:,}."
        )
    if counts["bad"]:
        console.warn(
            f"Error: bad rows: {counts['bad']:,}. The output has the cause "
            "in the place of each."
        )
    return 1 if counts["bad"] else 0


def predict_rows(
    model: Model, source: Iterable[Row | BadRow], write: result_files.Write
) -> collections.Counter[str]:
    """Streams results, and counts the `pairs`, `truncated` and `bad` rows."""
    counts: collections.Counter[str] = collections.Counter()
    with console.progress("Predicting", None, " rows") as bar:
        for chunk in _chunks(source):
            good = [row for row in chunk if isinstance(row, Row)]
            premises = [row.premise for row in good]
            hypotheses = [row.hypothesis for row in good]
            predictions = model.predict(premises, hypotheses) if good else []
            counts["pairs"] += len(good)
            counts["truncated"] += sum(each.truncated for each in predictions)
            answers = iter(predictions)
            results = []
            for row in chunk:
                if isinstance(row, Row):
                    results.append(result_files.result_of(row, next(answers)))
                    continue
                results.append(row._asdict())
                counts["bad"] += 1
                if counts["bad"] <= _SHOWN_BAD_ROWS:
                    cause = terminal.printable(row.error)
                    console.warn(f"Line {row.line}: {cause}")
            with bar.external_write_mode():
                write(results)
            bar.update(len(chunk))
    return counts


def _model(
    flags: argparse.Namespace,
) -> contextlib.AbstractContextManager[Model]:
    if flags.server is None:
        return contextlib.nullcontext(shared_flags.classifier(flags))
    from awe_keras.client import ServingClient  # HTTP is slow to import.

    if addresses.parse(flags.server).is_grpc:
        console.start_tensorflow()
    return ServingClient(flags.server)


@contextlib.contextmanager
def _rows(flags: argparse.Namespace) -> Iterator[Iterable[Row | BadRow]]:
    pair = flags.premise, flags.hypothesis
    if pair.count(None) != (0 if flags.input is None else 2):
        raise ValueError("Give --premise and --hypothesis, or else --input.")
    if flags.input is None:
        yield [Row(1, *pair, None, {})]
        return
    stream = pair_files.iter_rows(flags.input, shared_flags.file_options(flags))
    with contextlib.closing(stream):
        yield stream


def _chunks(source: Iterable[Row | BadRow]) -> Iterator[list[Row | BadRow]]:
    chunk, size = [], 0
    for row in source:
        chunk.append(row)
        if isinstance(row, Row):
            size += len(row.premise) + len(row.hypothesis)
            size += len(row.label or "") + len(str(row.extra))
        if len(chunk) == _CHUNK_ROWS or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
