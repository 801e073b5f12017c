"""What a few hundred rows of an unseen set teach the checker."""

import argparse
import random

from awe_keras import Checker
from awe_keras._utils import terminal
from benchmarks.grounding import sets

_ROWS = 300
_MOST_SCORED_ROWS = 700
_NAMES = (sets.UNSEEN, sets.RECORDS, "summedits", "begin")


def measure(options: argparse.Namespace) -> None:
    """It is scored on the rows of other sources."""
    checker = Checker.load(options.checker)
    lines: list[tuple[str, ...]] = [
        ("Set", "Scored rows", "Balanced accuracy", "After", "AUC", "After")
    ]
    for name in _NAMES:
        rows = sets.read(name, options)
        sources = list(dict.fromkeys(row.source for row in rows))
        random.Random(0).shuffle(sources)
        rows.sort(key=lambda row: sources.index(row.source))
        taught = rows[:_ROWS]
        others = [
            row for row in rows[_ROWS:] if row.source != taught[-1].source
        ]
        others = others[:_MOST_SCORED_ROWS]
        before, after = (
            each.evaluate(others)
            for each in (checker, checker.fine_tune(taught))
        )
        figures = (
            before.balanced_accuracy,
            after.balanced_accuracy,
            before.auc,
            after.auc,
        )
        lines.append(
            (name, str(len(others)), *(f"{100 * f:.1f}" for f in figures))
        )
    print(terminal.table(lines, "<>>>>>"))
