"""The grid's results as Markdown tables and a plot, beside the paper's."""

import dataclasses
import pathlib
from collections.abc import Mapping, Sequence

import matplotlib.figure
import numpy as np

from awe_keras._utils import files
from trainers.reproduction import grid
from trainers.reproduction.grid import Setup
from trainers.reproduction.results import Result, paired_difference

Results = Mapping[tuple[Setup, int], Result | None]

TABLES = "results.md"
PLOT = "thresholds.png"

_TITLES = {
    "scitail": "Table 1: SciTail, `tuned`",
    "scitail_paper": "Table 1: SciTail, `paper`",
    "snli": "Table 2: SNLI, `tuned`",
    "scitail_controls": "Controls: SciTail",
    "snli_controls": "Controls: SNLI",
    "thresholds": "Figures 2 and 3: T+ at T− = 0.9",
    "transfer": "Table 3: tables from the other data set",
    "few_pairs": "The shipped tables, with 2,000 pairs of SICK",
}
_NAMES = {
    "deiste": "DeIsTe",
    "decomp_att": "Decomp-Att",
    grid.SCITAIL: "SciTail",
    grid.SNLI: "SNLI",
    grid.SNLI_SAMPLE: "SNLI sample",
    grid.SICK_SAMPLE: "SICK sample",
}
# Dev and test, from Tables 1 to 3 of Ma et al. 2018.
_PUBLISHED = {
    (grid.SCITAIL, "decomp_att", grid.NO_AWE): "75.4 / 72.3",
    (grid.SCITAIL, "decomp_att", grid.PAPER): "77.1 / 74.3",
    (grid.SCITAIL, "deiste", grid.NO_AWE): "82.4 / 82.1",
    (grid.SCITAIL, "deiste", grid.PAPER): "85.1 / 84.2",
    (grid.SCITAIL, "deiste", grid.TRANSFER): "84.0 / 83.6",
    (grid.SNLI, "decomp_att", grid.NO_AWE): "86.4 / 86.8",
    (grid.SNLI, "decomp_att", grid.PAPER): "87.7 / 87.1",
    (grid.SNLI, "deiste", grid.NO_AWE): "83.3 / 82.2",
    (grid.SNLI, "deiste", grid.PAPER): "85.1 / 84.1",
    (grid.SNLI, "deiste", grid.TRANSFER): "83.2 / 84.1",
}


def write(
    results: Results, parts: Sequence[str], folder: pathlib.Path, quick: bool
) -> str:
    """Writes the tables and the plot, and returns the tables."""
    sections = [
        "Accuracy in percent, ± the standard deviation over seeds. Gains are "
        "on test, with paired 95% intervals."
    ]
    if quick:
        sections.append("A quick run on `sample`: the figures mean nothing.")
    for name in parts:
        sections += [f"### {_TITLES[name]}", _table(results, grid.PARTS[name])]
        if name == "thresholds":
            _plot(results, grid.PARTS[name], folder / PLOT)
            sections.append(f"![Accuracy against T+]({PLOT})")
    text = "\n\n".join(sections)
    files.write_text(folder / TABLES, text + "\n")
    return text


def _finished(
    results: Results, part: grid.Part, setup: Setup
) -> dict[int, Result]:
    found = {seed: results.get((setup, seed)) for seed in range(part.seeds)}
    return {seed: each for seed, each in found.items() if each is not None}


def _table(results: Results, part: grid.Part) -> str:
    rows = [_row(results, part, setup) for setup in part.setups]
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [names, ["---"] * len(names)]
    lines += [[row[name] for name in names] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _row(results: Results, part: grid.Part, setup: Setup) -> dict[str, str]:
    runs = _finished(results, part, setup)

    def gain_over(arm: str) -> str:
        control = dataclasses.replace(setup, arm=arm, threshold=None)
        if control == setup or control not in part.setups:
            return ""
        others = _finished(results, part, control)
        seeds = sorted(runs.keys() & others.keys())
        if not seeds:
            return ""
        gain, margin = paired_difference(
            [runs[seed] for seed in seeds], [others[seed] for seed in seeds]
        )
        low, high = 100 * (gain - margin), 100 * (gain + margin)
        return f"{100 * gain:+.1f} ({low:+.1f} to {high:+.1f})"

    is_sweep = any(each.threshold for each in part.setups)
    published = _PUBLISHED.get((setup.data, setup.model, setup.arm), "")
    return {
        "Data": _NAMES[setup.data],
        "Model": _NAMES[setup.model],
        "AWE": setup.arm.replace("_", ", "),
        "T+": str(setup.threshold or ""),
        "Seeds": str(len(runs)),
        "Dev": _spread([each.dev_accuracy for each in runs.values()]),
        "Test": _spread([each.test_accuracy for each in runs.values()]),
        "Over no AWE": gain_over(grid.NO_AWE),
        "Over shuffled": gain_over(setup.arm + grid.SHUFFLED),
        "Published dev / test": "" if is_sweep else published,
    }


def _spread(accuracies: list[float]) -> str:
    percent = 100 * np.array(accuracies)
    if len(percent) < 2:
        return "".join(f"{each:.1f}" for each in percent)
    return f"{percent.mean():.1f} ± {percent.std(ddof=1):.1f}"


def _plot(results: Results, part: grid.Part, path: pathlib.Path) -> None:
    figure = matplotlib.figure.Figure((9, 3.2), layout="constrained")
    names = dict.fromkeys(setup.data for setup in part.setups)
    for axes, data in zip(figure.subplots(1, len(names)), names, strict=True):
        runs = {
            setup.threshold: finished.values()
            for setup in part.setups
            if setup.data == data
            and (finished := _finished(results, part, setup))
        }
        for split, color in (("dev", "C0"), ("test", "C1")):
            means = {
                threshold: 100
                * np.mean([getattr(run, f"{split}_accuracy") for run in each])
                for threshold, each in runs.items()
            }
            if baseline := means.pop(None, None):
                axes.axhline(
                    baseline, color=color, ls="--", label=f"{split}, no AWE"
                )
            axes.plot(
                list(means),
                list(means.values()),
                "o-",
                color=color,
                label=split,
            )
        axes.axvline(0.7, color="grey", ls=":", label="the paper's best")
        axes.set(title=_NAMES[data], xlabel="T+", ylabel="Accuracy, %")
        axes.legend()
    with files.atomic_path(path) as partial:
        figure.savefig(partial, dpi=100)
