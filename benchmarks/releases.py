"""Times this checkout beside another one, such as the last release's."""

import json
import pathlib
import statistics
from collections.abc import Sequence

from benchmarks import first_answers

# Each figure of a task, for this checkout and the other, in each round.
Rounds = dict[str, tuple[list[float], list[float]]]

_CLASSIFIER = """
import awe_keras
answer = awe_keras.EntailmentClassifier.load("general-2").predict
"""
# Before `Checker`, a classifier did the checking.
_CHECKER = """
import awe_keras
if "Checker" in awe_keras.__all__:
    answer = awe_keras.Checker.load().check
else:
    answer = awe_keras.EntailmentClassifier.load("general").check
"""
_ONCE = "answer(*pair)\n"
_TIMED = """
import json
calls = json.load(sys.stdin)
answer(*pair)
began, spent = time.perf_counter(), time.process_time()
for call in calls:
    answer(*call)
"""


def measure(
    other: pathlib.Path,
    pairs: tuple[Sequence[str], Sequence[str]],
    answers: Sequence[tuple[str, str]],
    rounds: int,
) -> Rounds:
    """Runs each task in a fresh Python, in the two checkouts by turns.

    Args:
        pairs: Premises and hypotheses, for one call of `predict`.
        answers: A source and an answer for each call of `check`.
    """
    if not (other / "awe_keras" / "__init__.py").is_file():
        raise ValueError(f"{other} is not a checkout of awe_keras.")
    tasks = {
        "First `predict`": (_CLASSIFIER + _ONCE, None),
        "First `check`": (_CHECKER + _ONCE, None),
        f"{len(pairs[0]):,} pairs": (
            _CLASSIFIER + _TIMED,
            [[*map(list, pairs)]],
        ),
        f"{len(answers):,} answers": (_CHECKER + _TIMED, answers),
    }
    checkouts = first_answers.CHECKOUT, other
    for checkout in checkouts:
        first_answers.compile_package(checkout)
    found: Rounds = {}
    for _ in range(rounds):
        for name, (program, calls) in tasks.items():
            for side, checkout in enumerate(checkouts):
                cost = first_answers.run(
                    program, [], checkout, json.dumps(calls)
                )
                for unit, value in zip(
                    ("s", "CPU s", "peak MB"), cost, strict=True
                ):
                    found.setdefault(f"{name}, {unit}", ([], []))[side].append(
                        value
                    )
    return found


def table(found: Rounds) -> list[str]:
    """The medians, as lines of Markdown."""
    lines = ["| | This | The other | Ratio |", "|---|--:|--:|--:|"]
    for name, (ours, theirs) in found.items():
        ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
        cells = [
            f"{statistics.median(each):.2f}" for each in (ours, theirs, ratios)
        ]
        lines.append(f"| {name} | {' | '.join(cells)} |")
    return lines
