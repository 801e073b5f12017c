"""Times trained models beside a transformer, in one run. Linux only.

Example: python -m benchmarks.speed --models runs/deiste general
"""

import argparse
import os
import pathlib
import statistics
import sys
import tempfile
import time
from typing import Any

import numpy as np

from awe_keras import EntailmentClassifier, presets
from awe_keras._utils import console, tensorflow_start, versions
from awe_keras.data import datasets
from awe_keras.data.pairs import Pairs
from benchmarks import (
    contenders,
    first_answers,
    peer,
    releases,
    speed_report,
    training_speed,
)
from benchmarks.grounding import sets
from benchmarks.workers import Worker

Figures = dict[str, Any]

_LATENCY_PAIRS = 100
_REQUEST_ROWS = 256
_CHECKED_ANSWERS = 100
_TRAINING_STEPS = 60
_FORMS: dict[str, dict[str, Any]] = {
    "ONNX": {"format": "onnx"},
    "int8 ONNX": {"format": "onnx", "int8": True},
    "SavedModel": {},
}


class _Chores:
    """Set-up that would leave TensorFlow or PyTorch in the timing process."""

    def export(
        self, source: str, folder: pathlib.Path, options: dict[str, Any]
    ) -> pathlib.Path:
        if last := versions.last_version(folder):
            return last
        tensorflow_start.for_command()
        return EntailmentClassifier.load(source).export(folder, **options)

    def int8_peer(self) -> pathlib.Path:
        return peer.int8_file()

    def gflops(self) -> float:
        matrix = np.ones((2048, 2048), "float32")
        seconds = []
        for _ in range(5):
            began = time.perf_counter()
            matrix @ matrix
            seconds.append(time.perf_counter() - began)
        return 2 * len(matrix) ** 3 / min(seconds) / 1e9


def _line_up(
    options: argparse.Namespace, folder: pathlib.Path
) -> tuple[dict[str, tuple], float]:
    """Returns how to build each contender, and the machine's matmul rate."""
    chores = Worker(options.threads, _Chores)
    gflops = chores.call("gflops")
    entries: dict[str, tuple] = {}
    for source in map(str, options.models):
        for form in options.forms:
            settings = _FORMS[form]
            name = f"{pathlib.Path(source).name}, {form}"
            if form == "ONNX" and source in presets.MODELS:
                entries[name] = (contenders.Classifier, source)
                continue
            console.say(f"Exporting {name}.")
            path = chores.call("export", source, folder / name, settings)
            entries[name] = (
                (contenders.Classifier, str(path))
                if settings
                else (contenders.SavedModel, path)
            )
    if not options.nopeer:
        entries[speed_report.PEER] = (
            peer.OnnxPeer,
            chores.call("int8_peer"),
            options.peer_batch_size,
            options.threads,
        )
    chores.close()
    return entries, gflops


def _time_predictors(
    entries: dict[str, tuple], test: Pairs, options: argparse.Namespace
) -> dict[str, Figures]:
    workers: dict[str, Worker] = {}
    figures = first_answers.measure(entries, options.rounds)
    for name, entry in entries.items():
        console.say(f"Loading {name}.")
        workers[name] = Worker(options.threads, *entry)
        workers[name].call("timed", test.premises[:64], test.hypotheses[:64])
        figures[name] |= {"rates": [], "request_rates": [], "latencies": []}

    is_entailed = np.array(test.labels) == "entailment"
    correct = {name: np.zeros(len(test), bool) for name in entries}
    for turn in range(options.rounds):
        console.say(f"Round {turn + 1} of {options.rounds}.")
        share = np.arange(turn, len(test), options.rounds)
        singles = test.take(share[:: max(1, len(share) // _LATENCY_PAIRS)])
        for name, worker in workers.items():
            # The peer is slow, so its rounds divide the pairs between them.
            is_peer = name == speed_report.PEER
            rows = share if is_peer else np.arange(len(test))
            texts = test.take(rows).premises, test.take(rows).hypotheses
            answers, seconds = worker.call("timed", *texts)
            correct[name][rows] = (answers > 0.5) == is_entailed[rows]
            figures[name]["rates"].append(len(rows) / sum(seconds))
            if not is_peer:  # It works on a few pairs at a time in any case.
                seconds = worker.call("timed", *texts, _REQUEST_ROWS)[1]
            figures[name]["request_rates"].append(len(rows) / sum(seconds))
            figures[name]["latencies"] += worker.call(
                "timed", singles.premises, singles.hypotheses, 1
            )[1]

    for name, worker in workers.items():
        p50, p99 = np.percentile(figures[name].pop("latencies"), [50, 99])
        figures[name] |= {
            "pairs_per_second": statistics.median(figures[name]["rates"]),
            "p50_ms": 1000 * p50,
            "p99_ms": 1000 * p99,
            "in_requests": statistics.median(figures[name]["request_rates"]),
            "disk_mb": worker.call("disk_megabytes"),
            "accuracy": correct[name].mean(),
        }
        worker.close()
    return figures


def _time_training(options: argparse.Namespace) -> dict[str, list[float]]:
    console.say("Timing training.")
    source = options.data_dir, options.dataset
    workers = {
        "ours": Worker(options.threads, training_speed.Ours, *source),
        # Its large convolutions do best when each may use every thread.
        "plain": Worker(
            options.threads,
            training_speed.Plain,
            *source,
            threads_per_op=options.threads,
        ),
    }
    rates: dict[str, list[float]] = {name: [] for name in workers}
    for _ in range(options.rounds + 1):
        for name, worker in workers.items():
            rates[name].append(worker.call("pairs_per_second", _TRAINING_STEPS))
    for worker in workers.values():
        worker.close()
    return {name: each[1:] for name, each in rates.items()}  # The first traced.


def _time_releases(test: Pairs, options: argparse.Namespace) -> releases.Rounds:
    console.say(f"Timing beside {options.beside}.")
    rows = sets.read(sets.ANSWERS, options)
    # One answer for each source, so that no call finds its source indexed.
    answers = list({row.source: row.claim for row in rows}.items())
    pairs = test.premises, test.hypotheses
    return releases.measure(
        options.beside, pairs, answers[:_CHECKED_ANSWERS], options.rounds
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--models",
        nargs="+",
        help="Run folders or presets. "
        "Default: the newest SciTail run of each model under runs/.",
    )
    parser.add_argument("--forms", nargs="+", choices=_FORMS, default=[*_FORMS])
    parser.add_argument(
        "--beside",
        type=pathlib.Path,
        help="A checkout of another release. `predict` and `check` are timed "
        "in both, the latter on grounding/ragtruth_answers.jsonl.gz.",
    )
    parser.add_argument("--dataset", default="scitail")
    parser.add_argument("--data_dir")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer_batch_size", type=int, default=peer.BATCH_SIZE)
    parser.add_argument("--nopeer", action="store_true")
    parser.add_argument("--notraining", action="store_true")
    parser.add_argument(
        "--exports_dir", help="Keep the exports there, and use any it has."
    )
    parser.add_argument("--output_dir", type=pathlib.Path, default="runs/speed")
    options = parser.parse_args()
    options.models = options.models or _newest_runs(options.dataset)
    if len({pathlib.Path(m).name for m in options.models}) < len(
        options.models
    ):
        raise ValueError("The models' names must differ: they name the rows.")
    splits = datasets.load_splits([options.dataset], data_dir=options.data_dir)

    with tempfile.TemporaryDirectory() as folder:
        exports = pathlib.Path(options.exports_dir or folder)
        entries, gflops = _line_up(options, exports)
        test = splits.test or splits.dev
        results = {
            "threads": options.threads,
            "matmul_gflops": gflops,
            "releases": _time_releases(test, options) if options.beside else {},
            "predictors": _time_predictors(entries, test, options),
            "training": {} if options.notraining else _time_training(options),
        }
    print(speed_report.write(results, options.output_dir))


def _newest_runs(dataset: str) -> list[pathlib.Path]:
    runs = []
    for model in ("deiste", "decomp_att"):
        found = pathlib.Path("runs").glob(f"{model}_{dataset}_*/model.keras")
        runs += [
            path.parent for path in sorted(found, key=os.path.getmtime)[-1:]
        ]
    if not runs:
        raise ValueError(
            "Give --models, or first run "
            f"`python -m trainers.deiste --dataset={dataset}`."
        )
    return runs


if __name__ == "__main__":
    sys.exit(console.run_command(main))
