"""Label one pair, or a file of any size.

Prints one JSON line for each pair, in the input's order and with its other
columns. A row that cannot be read gives an error line in its place, and the
exit status is then 1.
"""

import argparse
import collections
import contextlib
from collections.abc import Callable, Iterable, Iterator

from awe_keras._utils import console, tensorflow_start
from awe_keras.cli import result_files, shared_flags
from awe_keras.data import pair_files
from awe_keras.data.labels import Prediction
from awe_keras.data.pair_files import BadRow, Row
from awe_keras.data.readers import columns, rows

Predict = Callable[[list[str], list[str]], list[Prediction]]

FIELDS = (
    "premise",
    "hypothesis",
    "gold_label",
    "label",
    "probabilities",
    "truncated",
    "error",
)

_CHUNK_ROWS = 1024
# A character takes at most four bytes, so a chunk stays near 4 MB.
_CHUNK_CHARACTERS = 1_000_000
_SHOWN_BAD_ROWS = 5


def add_flags(parser: argparse.ArgumentParser) -> None:
    shared_flags.add_model(parser).add_argument(
        "--server",
        metavar="URL",
        help="Ask a model in TF Serving, at http://HOST:8501/v1/models/NAME or "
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
    pair = flags.premise, flags.hypothesis
    if pair.count(None) != (0 if flags.input is None else 2):
        raise ValueError("Give --premise and --hypothesis, or else --input.")
    shared_flags.refuse_to_replace(flags, flags.input)
    source: Iterable[Row | BadRow] = [Row(1, *pair, None, {})]
    if flags.input is not None:
        options = shared_flags.file_options(flags)
        source = pair_files.iter_rows(flags.input, options)
    with (
        result_files.writer(flags.output, FIELDS, flags.excel) as write,
        _predict_function(flags) as predict,
    ):
        counts = predict_rows(predict, source, write)
    if isinstance(source, pair_files.RowStream):
        console.say(f"Pairs predicted: {counts['pairs']:,}.")
        if source.columns:
            console.say(f"Read {columns.describe(source.columns)}.")
        if skipped := rows.describe_skipped(source.skipped):
            console.say(f"Rows skipped: {skipped}.")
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
    predict: Predict, source: Iterable[Row | BadRow], write: result_files.Write
) -> collections.Counter[str]:
    """Streams results, and counts the `pairs`, `truncated` and `bad` rows."""
    counts: collections.Counter[str] = collections.Counter()
    with console.progress("Predicting", None, " rows") as bar:
        for chunk in _chunks(source):
            good = [row for row in chunk if isinstance(row, Row)]
            premises = [row.premise for row in good]
            predictions = predict(premises, [row.hypothesis for row in good])
            counts["pairs"] += len(good)
            counts["truncated"] += sum(each.truncated for each in predictions)
            for bad in (row for row in chunk if isinstance(row, BadRow)):
                counts["bad"] += 1
                if counts["bad"] <= _SHOWN_BAD_ROWS:
                    console.warn(f"Line {bad.line}: {bad.error}")
            answers = map(result_of, good, predictions)
            results = [
                next(answers) if isinstance(row, Row) else row._asdict()
                for row in chunk
            ]
            with bar.external_write_mode():
                write(results)
            bar.update(len(chunk))
    return counts


def result_of(row: Row, prediction: Prediction) -> result_files.Result:
    result = result_files.renamed(row.extra, FIELDS)
    result.update(premise=row.premise, hypothesis=row.hypothesis)
    if row.label is not None:
        result["gold_label"] = row.label
    return result | vars(prediction)


@contextlib.contextmanager
def _predict_function(flags: argparse.Namespace) -> Iterator[Predict]:
    if flags.server is None:
        yield shared_flags.classifier(flags).predict
        return
    from awe_keras.client import ServingClient  # HTTP is slow to import.

    if flags.server.lower().startswith("grpc"):
        tensorflow_start.for_command()
    with ServingClient(flags.server) as client:
        yield client.predict


def _chunks(source: Iterable[Row | BadRow]) -> Iterator[list[Row | BadRow]]:
    chunk, size = [], 0
    for row in source:
        chunk.append(row)
        size += sum(len(str(field)) for field in row)
        if len(chunk) == _CHUNK_ROWS or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
