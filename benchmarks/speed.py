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

from awe_keras._utils import console
from awe_keras.data import datasets
from awe_keras.data.pairs import Pairs
from benchmarks import contenders, peer, speed_report, training_speed
from benchmarks.workers import Worker

Figures = dict[str, Any]

_LATENCY_PAIRS = 100
_TRAINING_STEPS = 60


class _Chores:
    """Set-up that would leave TensorFlow or PyTorch in the timing process."""

    def export(
        self, source: str, folder: pathlib.Path
    ) -> tuple[str, pathlib.Path, pathlib.Path]:
        console.start_tensorflow()
        from awe_keras import export_model
        from awe_keras.models import bundle

        loaded = bundle.Bundle.load(source)
        name = pathlib.Path(source).name
        version = export_model(
            loaded.model, loaded.tokenizer, loaded.class_names, folder / name
        )
        return name, bundle.locate(source), version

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
    exports = [chores.call("export", each, folder) for each in options.models]
    entries: dict[str, tuple] = {
        f"{name} export": (contenders.Export, version)
        for name, _, version in exports
    }
    name, model, _ = exports[0]
    entries[f"{name} predict"] = (contenders.Classifier, model)
    entries[f"{name} untuned"] = (contenders.Untuned, model)
    if not options.nopeer:
        int8 = chores.call("int8_peer")
        size = options.peer_batch_size
        entries[speed_report.ONNX] = (
            peer.OnnxPeer,
            int8,
            size,
            options.threads,
        )
        entries[speed_report.TORCH] = (peer.TorchPeer, size)
    chores.close()
    return entries, gflops


def _time_predictors(
    entries: dict[str, tuple], test: Pairs, options: argparse.Namespace
) -> dict[str, Figures]:
    workers: dict[str, Worker] = {}
    figures: dict[str, Figures] = {}
    for name, entry in entries.items():
        console.say(f"Loading {name}.")
        worker = workers[name] = Worker(options.threads, *entry)
        worker.call("timed", test.premises[:1], test.hypotheses[:1])
        figures[name] = {
            "first_answer_seconds": time.monotonic() - worker.started,
            "rates": [],
            "latencies": [],
        }
        worker.call("timed", test.premises[:64], test.hypotheses[:64])

    is_entailed = np.array(test.labels) == "entailment"
    correct = {name: np.zeros(len(test), bool) for name in entries}
    for turn in range(options.rounds):
        console.say(f"Round {turn + 1} of {options.rounds}.")
        share = np.arange(turn, len(test), options.rounds)
        singles = test.take(share[:: max(1, len(share) // _LATENCY_PAIRS)])
        for name, worker in workers.items():
            # The peer is slow, so its rounds divide the pairs between them.
            is_peer = name in (speed_report.ONNX, speed_report.TORCH)
            rows = share if is_peer else np.arange(len(test))
            pairs = test.take(rows)
            answers, seconds = worker.call(
                "timed", pairs.premises, pairs.hypotheses
            )
            correct[name][rows] = (answers > 0.5) == is_entailed[rows]
            figures[name]["rates"].append(len(rows) / sum(seconds))
            figures[name]["latencies"] += worker.call(
                "timed", singles.premises, singles.hypotheses, 1
            )[1]

    for name, worker in workers.items():
        disk, library = worker.call("footprint")
        p50, p99 = np.percentile(figures[name].pop("latencies"), [50, 99])
        figures[name] |= {
            "pairs_per_second": statistics.median(figures[name]["rates"]),
            "p50_ms": 1000 * p50,
            "p99_ms": 1000 * p99,
            "peak_mb": worker.peak_megabytes(),
            "above_library_mb": worker.peak_megabytes() - library,
            "disk_mb": disk,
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--models",
        nargs="+",
        help="Run folders or presets; the first is also timed in Python. "
        "Default: the newest SciTail run of each model under runs/.",
    )
    parser.add_argument("--dataset", default="scitail")
    parser.add_argument("--data_dir")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer_batch_size", type=int, default=peer.BATCH_SIZE)
    parser.add_argument("--nopeer", action="store_true")
    parser.add_argument("--notraining", action="store_true")
    parser.add_argument("--output_dir", type=pathlib.Path, default="runs/speed")
    options = parser.parse_args()
    options.models = options.models or _newest_runs(options.dataset)
    if len({pathlib.Path(m).name for m in options.models}) < len(
        options.models
    ):
        raise ValueError("The models' names must differ: they name the rows.")
    splits = datasets.load_splits([options.dataset], data_dir=options.data_dir)

    with tempfile.TemporaryDirectory() as folder:
        entries, gflops = _line_up(options, pathlib.Path(folder))
        test = splits.test or splits.dev
        results = {
            "threads": options.threads,
            "matmul_gflops": gflops,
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
