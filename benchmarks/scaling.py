"""How time and memory grow with the input. Linux only.

Example: python -m benchmarks.scaling --model=general
"""

import argparse
import itertools
import os
import pathlib
import sys
import tempfile
import time

from awe_keras._utils import console, tensorflow_start
from awe_keras.data import datasets
from awe_keras.data.pairs import Pairs
from benchmarks import contenders, workers

_THREADS = os.cpu_count() or 1
_LONG_PAIRS = 256


class _Jobs:
    def predict(self, model: str, source: pathlib.Path) -> None:
        from awe_keras.cli import program

        output = source.with_suffix(".jsonl")
        flags = [f"--model={model}", f"--input={source}", f"--output={output}"]
        if program.main(["predict", *flags]):
            raise ValueError("`predict` failed.")

    def train(self, source: pathlib.Path, dev: pathlib.Path) -> int:
        """Takes 100 steps. Returns the bytes of the token ids."""
        tensorflow_start.for_command()
        from awe_keras.training import preparation, recipes
        from awe_keras.training.loop import strategies
        from awe_keras.training.task import Task

        recipe, strategy = recipes.recipe_for(), strategies.create()
        splits = datasets.load_splits(train_file=source, dev_file=dev)
        prepared = preparation.prepare(splits, recipe, strategy)
        steps = Task(prepared, recipe, strategy).take_steps()
        list(itertools.islice(steps, 100))
        return 4 * int(sum(map(sum, prepared.train.sentence_lengths())))


def _write(pairs: Pairs, count: int, path: pathlib.Path) -> pathlib.Path:
    rows = zip(pairs.premises, pairs.hypotheses, pairs.labels, strict=True)
    with open(path, "w", encoding="utf-8") as stream:
        for row in itertools.islice(itertools.cycle(rows), count):
            stream.write("\t".join(row) + "\n")
    return path


def predict_rows(
    model: str, pairs: Pairs, count: int, folder: pathlib.Path
) -> str:
    source = _write(pairs, count, folder / "pairs.tsv")
    worker = workers.Worker(_THREADS, _Jobs)
    began = time.monotonic()
    worker.call("predict", model, source)
    seconds, peak = time.monotonic() - began, worker.peak_megabytes()
    worker.close()
    return f"predict, {count:,} pairs: {seconds:.1f} s, peak {peak:,.0f} MB"


def train_rows(pairs: Pairs, copies: int, folder: pathlib.Path) -> str:
    source = _write(pairs, copies * len(pairs), folder / "train.tsv")
    dev = _write(pairs, 500, folder / "dev.tsv")
    worker = workers.Worker(_THREADS, _Jobs)
    id_bytes = worker.call("train", source, dev)
    peak = worker.peak_megabytes()
    worker.close()
    return (
        f"train, {copies * len(pairs):,} pairs: {id_bytes / 1e6:.1f} MB of "
        f"ids, peak {peak:,.0f} MB"
    )


def long_texts(model: str, pairs: Pairs, factor: int) -> str:
    """Each text is `factor` different sentences, joined."""
    texts = [
        [
            " ".join(
                sentences[(row + part * _LONG_PAIRS) % len(sentences)]
                for part in range(factor)
            )
            for row in range(_LONG_PAIRS)
        ]
        for sentences in (pairs.premises, pairs.hypotheses)
    ]
    worker = workers.Worker(_THREADS, contenders.Classifier, model)
    seconds = min(worker.call("timed", *texts)[1][0] for _ in range(4))
    peak = worker.peak_megabytes()
    worker.close()
    return (
        f"predict, {_LONG_PAIRS} pairs of {factor}× length: "
        f"{1000 * seconds:,.0f} ms, peak {peak:,.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--model", default="general", help="A preset or an ONNX folder."
    )
    parser.add_argument("--notraining", action="store_true")
    parser.add_argument("--dataset", default="scitail")
    parser.add_argument("--data_dir")
    parser.add_argument("--rows", type=int, default=100_000)
    options = parser.parse_args()
    splits = datasets.load_splits([options.dataset], data_dir=options.data_dir)
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        for factor in (1, 6):
            print(long_texts(options.model, splits.train, factor), flush=True)
        for factor in () if options.notraining else (1, 10):
            print(train_rows(splits.train, factor, folder), flush=True)
        for rows in (options.rows, 10 * options.rows):
            line = predict_rows(options.model, splits.train, rows, folder)
            print(line, flush=True)


if __name__ == "__main__":
    sys.exit(console.run_command(main))
