"""Reproduces the AWE paper's tables and figures, with controls.

Repeat the command to resume it. docs/reproduction.md has the results.

Example: python -m trainers.reproduce --quick
"""

import pathlib
from collections.abc import Sequence

from awe_keras._utils import console, tensorflow_start
from awe_keras._utils.settings import Setting, whole
from awe_keras.cli import training_flags
from trainers import programs
from trainers.reproduction import grid

_COUNT = whole(1, 10_000)
_FLAGS = {
    "parts": Setting(
        list, f"The experiments to run. Default: {','.join(grid.PARTS)}."
    ),
    "seeds": Setting(
        int, "The most seeds to run of each setup.", _COUNT, optional=True
    ),
    "snli_epochs": Setting(int, "Passes over SNLI. Default: 1.", _COUNT),
    "word_vectors": Setting(
        str,
        "The vectors for the paper's recipe and for the sweeps of its "
        "threshold T+. Default: glove.840B.300d.",
    ),
    "data_dir": training_flags.DATA["data_dir"],
    "output_dir": Setting(
        str, "The folder for the results. Default: runs/reproduce."
    ),
    "quick": Setting(bool, "Run everything once, on a few synthetic pairs."),
    "report_only": Setting(
        bool, "Train nothing, and report the finished runs."
    ),
}


def reproduce(
    parts: Sequence[str] = tuple(grid.PARTS),
    seeds: int | None = None,
    snli_epochs: int = 1,
    word_vectors: str = "glove.840B.300d",
    data_dir: str | None = None,
    output_dir: str | None = None,
    quick: bool = False,
    report_only: bool = False,
) -> None:
    for name, value in (("seeds", seeds), ("snli_epochs", snli_epochs)):
        _FLAGS[name].checked(name, value)
    runs = grid.runs_of(parts, 1 if quick else seeds)
    tensorflow_start.for_command()
    from awe_keras.training.loop import strategies
    from trainers.reproduction import report
    from trainers.reproduction.study import Study

    strategy = strategies.create("mirrored")
    strategies.make_repeatable(xla=False)
    folder = pathlib.Path(output_dir or "runs/reproduce" + "_quick" * quick)
    study = Study(folder, data_dir, word_vectors, snli_epochs, quick)
    for place, (setup, seed) in enumerate(runs, start=1):
        if not report_only and study.result(setup, seed) is None:
            console.say(f"Run {place} of {len(runs)}: {setup}, seed {seed}.")
            study.run(setup, seed, strategy)
    finished = {run: study.result(*run) for run in runs}
    print(report.write(finished, parts, folder, quick))


if __name__ == "__main__":
    programs.run(lambda given: reproduce(**given), _FLAGS)
