"""The speed benchmark's figures as a table, as JSON and as a plot."""

import itertools
import pathlib
import statistics
from typing import Any

import matplotlib.figure

from awe_keras._utils import files
from benchmarks import releases

PEER = "peer, int8 ONNX"

_COLUMNS = {
    "pairs_per_second": ("Pairs/s", ",.0f"),
    "in_requests": ("In requests of 256", ",.0f"),
    "p50_ms": ("p50 ms", ".2f"),
    "p99_ms": ("p99 ms", ".2f"),
    "first_answer_seconds": ("First answer s", ".2f"),
    "peak_mb": ("Peak MB", ",.0f"),
    "disk_mb": ("Disk MB", ".1f"),
    "accuracy": ("Accuracy", ".2%"),
}


def write(results: dict[str, Any], folder: pathlib.Path) -> str:
    """Writes `speed.json`, `speed.md` and `speed.png`. Returns the table."""
    predictors = results["predictors"]
    rows = [
        ["", *(title for title, _ in _COLUMNS.values())],
        ["---", *["--:"] * len(_COLUMNS)],
    ]
    for name, figures in predictors.items():
        cells = [format(figures[key], c[1]) for key, c in _COLUMNS.items()]
        rows.append([name, *cells])
    lines = [f"| {' | '.join(row)} |" for row in rows]
    if results["releases"]:
        lines += ["", *releases.table(results["releases"])]
    text = "\n".join([*lines, "", *_ratios(results)]) + "\n"
    files.write_json(folder / "speed.json", results)
    files.write_text(folder / "speed.md", text)
    _plot(predictors, folder / "speed.png")
    return text


def _ratios(results: dict[str, Any]) -> list[str]:
    lines = [
        f"Matmul: {results['matmul_gflops']:.0f} GFLOPS on "
        f"{results['threads']} threads."
    ]
    if peer := results["predictors"].get(PEER):
        lines += [
            f"{name}: {_ratio(ours['rates'], peer['rates'])} the int8 peer's "
            f"rate, at 1/{peer['p50_ms'] / ours['p50_ms']:.1f} of its latency. "
            "Its first answer takes "
            f"{ours['first_answer_seconds'] / peer['first_answer_seconds']:.2f}"
            " of the peer's time."
            for name, ours in results["predictors"].items()
            if name != PEER
        ]
    if training := results["training"]:
        rate, plain = map(statistics.median, training.values())
        lines.append(
            f"Training: {rate:,.0f} pairs/s, {_ratio(*training.values())} the "
            f"plain baseline's {plain:,.0f}."
        )
    return lines


def _ratio(ours: list[float], theirs: list[float]) -> str:
    """The median and the range of the rounds' ratios."""
    ratios = [
        first / second for first, second in zip(ours, theirs, strict=True)
    ]
    return (
        f"{statistics.median(ratios):.1f}× "
        f"({min(ratios):.1f} to {max(ratios):.1f})"
    )


def _plot(predictors: dict[str, Any], path: pathlib.Path) -> None:
    figure = matplotlib.figure.Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for (name, figures), marker in zip(
        predictors.items(), itertools.cycle("os^Dv")
    ):
        point = figures["pairs_per_second"], 100 * figures["accuracy"]
        axes.plot(*point, marker, markersize=9, alpha=0.8, label=name)
    axes.set(xscale="log", xlabel="Pairs per second", ylabel="Accuracy (%)")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    with files.atomic_path(path) as partial:
        figure.savefig(partial, dpi=110)
