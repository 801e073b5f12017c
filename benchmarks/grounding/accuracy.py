"""How well the checker tells supported answers, beside word overlap."""

import argparse
import collections
import itertools
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from awe_keras import Checker
from awe_keras._utils import cores, terminal
from awe_keras.applications.check import many_rows
from awe_keras.applications.check.verdicts import CheckReport
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.evaluation import thresholds
from benchmarks.grounding import sets

Ranges = Iterable[tuple[int, int]]
_WORD = re.compile(r"\w+")


def measure(options: argparse.Namespace) -> None:
    checker = Checker.load(options.checker, threads=1)
    lines: list[tuple[str, ...]] = [
        ("Set", "Rows", "Overlap AUC", "AUC", "Passed", "Blocked", "Right")
    ]
    aucs, details = {}, []
    for name in sets.ALL:
        rows = sets.read(name, options)
        reports = many_rows.reports_on(
            checker.check, rows, 0.5, cores.usable_cores(), may_spawn=True
        )
        gold = [bool(row.supported) for row in rows]
        found = many_rows.separation_of(reports, gold)
        baseline = thresholds.separation(list(map(overlap, rows)), gold).auc
        right = np.mean(
            [bool(r) == g for r, g in zip(reports, gold, strict=True)]
        )
        aucs[name] = baseline, found.auc
        shares = baseline, found.auc, found.passed, found.blocked, right
        lines.append(
            (name, f"{len(rows):,}", *(f"{100 * s:.1f}" for s in shares))
        )
        if name == sets.WRITTEN:
            details.append(_by_kind(sets.records_of(name, options), reports))
        elif name == sets.ANSWERS:
            details.append(_span_figures(rows, reports))
    print(terminal.table(lines, "<>>>>>>"))
    baseline, mean = 100 * np.mean(
        [aucs[name] for name in sets.OF_CLAIMS], axis=0
    )
    print(f"\nMean AUC of the four: {mean:.1f} (overlap {baseline:.1f})")
    print("", *details, sep="\n")


def overlap(row: AnswerRow) -> float:
    """The share of the claim's words and word pairs that the source has."""
    source, claim = _words_of_source(row), _WORD.findall(row.claim.lower())
    known = {*source, *itertools.pairwise(source)}
    wanted = [*claim, *itertools.pairwise(claim)]
    return sum(each in known for each in wanted) / max(len(wanted), 1)


def character_f1(rows: Sequence[AnswerRow], marks: Iterable[Ranges]) -> float:
    """How well the marked characters match the labelled ones, over all rows."""
    both = either = 0
    for row, own in zip(rows, marks, strict=True):
        found, gold = (
            {place for start, end in ranges for place in range(start, end)}
            for ranges in (own, row.unsupported_spans or ())
        )
        both += len(found & gold)
        either += len(found) + len(gold)
    return 2 * both / max(either, 1)


def marks_of(verdicts: Iterable[Any]) -> Ranges:
    return [
        (v.start + a, v.start + b) for v in verdicts for a, b in v.unsupported
    ]


def _words_of_source(row: AnswerRow) -> list[str]:
    parts = (
        row.source.values() if isinstance(row.source, dict) else [row.source]
    )
    texts = (
        each if isinstance(each, str) else json.dumps(each) for each in parts
    )
    return _WORD.findall(" ".join(texts).lower())


def _span_figures(
    rows: Sequence[AnswerRow], reports: Sequence[CheckReport]
) -> str:
    def missing_words(row: AnswerRow) -> Ranges:
        known = set(_words_of_source(row))
        words = _WORD.finditer(row.claim)
        return [word.span() for word in words if word[0].lower() not in known]

    own = character_f1(rows, map(marks_of, reports))
    baseline = character_f1(rows, map(missing_words, rows))
    return (
        f"Span F1 on {sets.ANSWERS}: {100 * own:.1f} (every word that the "
        f"source lacks: {100 * baseline:.1f})"
    )


def _by_kind(
    records: list[dict[str, Any]], reports: Sequence[CheckReport]
) -> str:
    groups = collections.defaultdict(list)
    for record, report in zip(records, reports, strict=True):
        is_right = report.supported == record["supported"]
        kind = "none" if record["supported"] else record["kind"]
        groups[f"Fault: {kind}"].append(is_right)
        groups[f"Form: {record['form']}"].append(is_right)
    lines = [
        (name, str(len(own)), f"{np.mean(own):.0%}")
        for name, own in sorted(groups.items())
    ]
    return (
        terminal.table([("Written answers", "Rows", "Right"), *lines], "<>>")
        + "\n"
    )
