"""Checks a table of answers, in several threads or processes."""

import concurrent.futures
import functools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from typing import Any

from awe_keras._utils import console
from awe_keras.applications.check import inputs
from awe_keras.applications.check.verdicts import CheckReport
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.evaluation import thresholds

Check = Callable[..., CheckReport]

# Only the network runs outside Python's lock, so more threads gain nothing.
_MOST_THREADS = 3
# Starting a process takes about as long as checking a third of this many rows.
_ROWS_A_PROCESS = 100
# A worker takes at most this many rows at a time, so that all stay busy.
_ROWS_A_TASK = 32

_check_of_this_process: Check


def reports_on(
    check: Check,
    rows: Sequence[AnswerRow],
    threshold: float,
    cores: int = 1,
    may_spawn: bool = False,
) -> list[CheckReport]:
    """Checks each row. One without a sentence gets an empty, failing report.

    Args:
        may_spawn: Whether a large table may get a process for each core. Each
            imports the main script again, so only our own programs allow it.
    """
    # Rows with one source stay together, so that the source is read once.
    by_source: dict[int, list[int]] = {}
    for number, row in enumerate(rows):
        if inputs.has_sentence(row.claim):
            by_source.setdefault(hash(repr(row.source)), []).append(number)
    tasks = [
        numbers[start : start + _ROWS_A_TASK]
        for numbers in by_source.values()
        for start in range(0, len(numbers), _ROWS_A_TASK)
    ]
    pool: concurrent.futures.Executor
    processes = min(cores, len(rows) // _ROWS_A_PROCESS) if may_spawn else 0
    if processes > 1:
        pool = concurrent.futures.ProcessPoolExecutor(
            processes, multiprocessing.get_context("spawn"), _start, (check,)
        )
        check = _check_in_this_process
    else:
        pool = concurrent.futures.ThreadPoolExecutor(min(cores, _MOST_THREADS))
    reports = [CheckReport(threshold=threshold) for _ in rows]
    try:
        results = pool.map(
            functools.partial(_check_each, check, threshold),
            ([rows[number] for number in task] for task in tasks),
        )
        with console.progress("Checking", sum(map(len, tasks)), "row") as bar:
            for task, found in zip(tasks, results, strict=True):
                for number, report in zip(task, found, strict=True):
                    reports[number] = report
                bar.update(len(task))
    finally:
        pool.shutdown(cancel_futures=True)
    return reports


def separation_of(
    reports: Sequence[CheckReport], supported: Sequence[Any]
) -> thresholds.Separation:
    """Compares reports, all at one threshold, with their rows' labels."""
    scores = [report.score for report in reports]
    return thresholds.separation(scores, supported, reports[0].threshold)


def _check_each(
    check: Check, threshold: float, rows: list[AnswerRow]
) -> list[CheckReport]:
    return [check(r.source, r.claim, threshold, r.question) for r in rows]


def _start(check: Check) -> None:
    """Sets up a worker process, which ends when its parent does."""
    global _check_of_this_process
    _check_of_this_process = check
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check_in_this_process(*arguments: object) -> CheckReport:
    return _check_of_this_process(*arguments)
