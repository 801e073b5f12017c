"""The checker with its default second opinion, beside each of the two alone."""

import argparse
import json
import pathlib
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from awe_keras import Checker
from awe_keras._utils import files, terminal
from awe_keras.applications.check import judges, many_rows, network
from awe_keras.data import labels
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.evaluation import thresholds
from awe_keras.inference import hub_files, hub_model
from benchmarks.grounding import sets

_ROWS_A_CLASS = 100
_TIMED_ANSWERS = 12


class Remembering:
    """The default model as a judge's function. It scores no pair twice."""

    def __init__(self, path: pathlib.Path | None) -> None:
        self._path = path
        self._known = (
            json.loads(path.read_bytes()) if path and path.exists() else {}
        )
        self.model = hub_model.load(hub_files.DEFAULT)
        self.answers: list[float] = []

    def __call__(self, evidence: list[str], claims: list[str]) -> list[float]:
        keys = [f"{a}\n{b}" for a, b in zip(evidence, claims, strict=True)]
        new = [n for n, key in enumerate(keys) if key not in self._known]
        found = self.model.predict(
            [evidence[n] for n in new], [claims[n] for n in new]
        )
        for number, each in zip(new, found, strict=True):
            self._known[keys[number]] = each.probabilities[labels.ENTAILMENT]
        if new and self._path:
            files.write_json(self._path, self._known)
        self.answers += [self._known[key] for key in keys]
        return [self._known[key] for key in keys]


def samples(options: argparse.Namespace) -> dict[str, list[AnswerRow]]:
    """The model is too slow for all the rows of the public sets."""
    return {sets.WRITTEN: sets.read(sets.WRITTEN, options)} | {
        name: sets.sample(sets.read(name, options), _ROWS_A_CLASS)
        for name in (sets.ANSWERS, *sets.OF_CLAIMS)
    }


def measure(options: argparse.Namespace) -> None:
    path = network.SHIPPED
    if options.checker:
        path = pathlib.Path(options.checker, network.FILE_NAME)
    weights = network.Weights.read(path)
    model = Remembering(options.opinions)
    default = judges.Judge(model, is_default=True)
    alone, doubting, always = (
        Checker(weights, judge)
        for judge in (None, default, default._replace(doubt=np.inf))
    )
    columns = (
        "Checker",
        "Second alone",
        "Joined",
        "Always joined",
        "Passed on",
        "Right",
    )
    found: dict[str, Any] = {}
    chosen = samples(options)
    for name, rows in chosen.items():
        gold = [bool(row.supported) for row in rows]
        reports = many_rows.reports_on(doubting.check, rows, 0.5)
        found[name] = (
            alone.evaluate(rows).auc,
            thresholds.separation(_second_alone(always, model, rows), gold).auc,
            many_rows.separation_of(reports, gold).auc,
            always.evaluate(rows).auc,
            np.mean([each.passed_on for report in reports for each in report]),
            np.mean([bool(r) == g for r, g in zip(reports, gold, strict=True)]),
        )
    found["Mean of the last four"] = np.mean(
        [found[n] for n in sets.OF_CLAIMS], 0
    )
    lines = [
        (name, *(f"{100 * f:.1f}" for f in own)) for name, own in found.items()
    ]
    print(terminal.table([("AUC", *columns), *lines], "<>>>>>>"))

    rows = sets.read(sets.ANSWERS, options)
    timed = rows[:: len(rows) // _TIMED_ANSWERS]
    real = judges.Judge(model.model.predict, is_default=True)
    for name, judge in (
        ("doubtful", real),
        ("all", real._replace(doubt=np.inf)),
    ):
        began = time.process_time()
        many_rows.reports_on(Checker(weights, judge).check, timed, 0.5)
        seconds = (time.process_time() - began) / len(timed)
        print(f"Asking about {name} claims: {seconds:.2f} s of CPU an answer.")


def _second_alone(
    always: Checker, model: Remembering, rows: Sequence[AnswerRow]
) -> list[float]:
    """The second model's lowest answer, on the checker's evidence."""
    scores = []
    for row in rows:
        model.answers.clear()
        report = always.check(row.source, row.claim, question=row.question)
        scores.append(min(model.answers, default=report.score))
    return scores
