"""Fits a trained checker's calibration on the labelled sets, and stores it.

The two classes of a set weigh the same. The figures that it prints are for rows
whose sources the fit has not seen.
"""

import argparse
import dataclasses
import itertools
import pathlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy.optimize

from awe_keras._utils import terminal
from awe_keras.applications.check import (
    checking,
    deciding,
    judges,
    network,
    second_opinions,
)
from awe_keras.applications.check.calibration import (
    SUMMARIES,
    Calibration,
    summaries_of,
)
from awe_keras.applications.check.findings import Finding
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.evaluation import thresholds
from benchmarks.grounding import accuracy, second_opinion, sets

# These whole answers are the most like a chatbot's, so they count for more.
_SET_WEIGHTS = {sets.WRITTEN: 3, sets.ANSWERS: 2}
_MARKED_SHARES = (0.1, 0.2, 0.3, 0.5)
_DOUBTS = np.arange(0.2, 4, 0.1)
_MOST_PASSED_ON = 0.4
# The log odds of a row that is only talk, and of one with an exact fault.
_CERTAIN = 12.0


class Scored(NamedTuple):
    """A set's rows, with a line of `inputs` for each part that asserts.

    Attributes:
        rows_of_parts: The row that each line belongs to.
        floors: For each row, the log odds that it has at least.
    """

    inputs: np.ndarray
    rows_of_parts: np.ndarray
    floors: np.ndarray
    gold: np.ndarray
    folds: np.ndarray

    def worst(self, against: np.ndarray) -> np.ndarray:
        worst = self.floors.copy()
        np.maximum.at(worst, self.rows_of_parts, against)
        return worst


def calibrate(options: argparse.Namespace) -> None:
    if not options.checker:
        raise ValueError("Give --checker, the folder to calibrate.")
    path = pathlib.Path(options.checker, network.FILE_NAME)
    weights = network.Weights.read(path)
    for step in (_with_summaries, _with_marks, _with_second_opinion):
        weights = dataclasses.replace(
            weights, calibration=step(weights, options)
        )
        weights.write(path)
    print(weights.calibration)


def scored(
    own: network.Network,
    rows: Sequence[AnswerRow],
    inputs_of: Callable[[checking.Request, list[Finding]], list],
) -> Scored:
    lines, numbers, floors = [], [], []
    for number, row in enumerate(rows):
        request = checking.Request(own, None, row.source, 0.5, row.question)
        examined = request.examined(row.claim)
        findings = [each for claim in examined for each in claim.asserting]
        lines += inputs_of(request, findings)
        numbers += [number] * len(findings)
        floors.append(
            _CERTAIN if any(c.faults for c in examined) else -_CERTAIN
        )
    gold = [bool(row.supported) for row in rows]
    folds = list(map(sets.fold_of, rows))
    return Scored(*map(np.array, (lines, numbers, floors, gold, folds)))


def network_inputs(_: checking.Request, findings: list[Finding]) -> list:
    return [
        (
            each.output.claim[network.Judgement.UNSUPPORTED],
            *summaries_of(each.reading, each.output.totals),
            1,
        )
        for each in findings
    ]


def fit(
    found: dict[str, Scored], columns: list[int], fold: int = -1
) -> np.ndarray:
    """A logistic regression on each row's worst part, without one fold."""
    width = next(iter(found.values())).inputs.shape[1]

    def spread(chosen: np.ndarray) -> np.ndarray:
        weights = np.zeros(width)
        weights[columns] = chosen
        return weights

    def loss(chosen: np.ndarray) -> float:
        total = 0.0
        for name, own in found.items():
            worst = own.worst(own.inputs @ spread(chosen))
            losses = np.logaddexp(0, np.where(own.gold, worst, -worst))
            for kind in (own.gold, ~own.gold):
                mean = losses[kind & (own.folds != fold)].mean()
                total += mean * _SET_WEIGHTS.get(name, 1)
        return total

    start = np.eye(len(columns))[0] / 2
    return spread(scipy.optimize.minimize(loss, start, method="L-BFGS-B").x)


def in_folds(found: dict[str, Scored], columns: list[int]) -> list[str]:
    """Each set's AUC and shares passed and blocked, and the mean of four."""
    by_fold = [fit(found, columns, fold) for fold in range(sets.FOLDS)]
    results = {}
    for name, own in found.items():
        worst = np.array([own.worst(own.inputs @ each) for each in by_fold])
        held_out = worst[own.folds, np.arange(len(own.folds))]
        results[name] = thresholds.separation(-held_out, own.gold, 0)
    mean = np.mean([results[name].auc for name in sets.OF_CLAIMS])
    return [
        *(
            f"{100 * r.auc:.1f} ({r.passed:.0%}, {r.blocked:.0%})"
            for r in results.values()
        ),
        f"{100 * mean:.1f}",
    ]


def _print_table(
    found: dict[str, Scored], choices: dict[str, list[int]]
) -> None:
    lines = [
        (name, *in_folds(found, columns)) for name, columns in choices.items()
    ]
    header = "AUC (passed, blocked)", *found, "Mean of four"
    print(
        terminal.table([header, *lines], "<" + ">" * (len(header) - 1)),
        flush=True,
    )


def _with_summaries(
    weights: network.Weights, options: argparse.Namespace
) -> Calibration:
    own = network.Network(weights)
    found = {
        name: scored(own, sets.read(name, options), network_inputs)
        for name in sets.ALL
    }
    every = list(range(len(SUMMARIES) + 2))
    choices = {"All": every, "The network alone": [0, every[-1]]}
    for column, name in enumerate(SUMMARIES, start=1):
        choices[f"Without {name}"] = [each for each in every if each != column]
    _print_table(found, choices)
    scale, *others, shift = fit(found, every).tolist()
    return dataclasses.replace(
        weights.calibration,
        scale=scale,
        summary_weights=tuple(others),
        shift=shift,
    )


def _with_marks(
    weights: network.Weights, options: argparse.Namespace
) -> Calibration:
    rows = sets.read(sets.ANSWERS, options)
    own = network.Network(weights)
    requests = [
        checking.Request(own, None, r.source, 0.5, r.question) for r in rows
    ]
    examined = [
        each.examined(r.claim) for each, r in zip(requests, rows, strict=True)
    ]

    def f1(share: float) -> float:
        marks = (
            accuracy.marks_of(
                deciding.verdict_on(claim, request.index, 0.5, share)
                for claim in claims
            )
            for request, claims in zip(requests, examined, strict=True)
        )
        return accuracy.character_f1(rows, marks)

    return dataclasses.replace(
        weights.calibration, marked_share=max(_MARKED_SHARES, key=f1)
    )


def _with_second_opinion(
    weights: network.Weights, options: argparse.Namespace
) -> Calibration:
    own = network.Network(weights)
    judge = judges.Judge(second_opinion.Remembering(options.opinions))

    def inputs_of(request: checking.Request, findings: list[Finding]) -> list:
        supports = judge.supports(
            [
                second_opinions.wider_evidence(request.index, f, judge.room)
                for f in findings
            ],
            list(map(second_opinions.self_contained, findings)),
            None,
            {},
        )
        return [
            (each.against, second_opinions.log_odds(1 - support), 1)
            for each, support in zip(findings, supports, strict=True)
        ]

    chosen = second_opinion.samples(options)
    found = {
        name: scored(own, rows, inputs_of) for name, rows in chosen.items()
    }
    _print_table(
        found, {"Joined": [0, 1, 2], "Checker": [0, 2], "Second": [1, 2]}
    )
    joined = fit(found, [0, 1, 2])

    def is_asked(each: Scored, below: float, above: float) -> np.ndarray:
        return (each.inputs[:, 0] > -below) & (each.inputs[:, 0] < above)

    def mean_auc(band: tuple[float, float]) -> float:
        aucs = []
        for each in found.values():
            against = np.where(
                is_asked(each, *band), each.inputs @ joined, each.inputs[:, 0]
            )
            aucs.append(
                thresholds.separation(-each.worst(against), each.gold).auc
            )
        return float(np.mean(aucs))

    bands = [
        band
        for band in itertools.product(_DOUBTS.round(1).tolist(), repeat=2)
        if is_asked(found[sets.ANSWERS], *band).mean() <= _MOST_PASSED_ON
    ]
    below, above = max(bands, key=mean_auc)
    own_weight, second_weight, shift = joined.tolist()
    return dataclasses.replace(
        weights.calibration,
        own_weight=own_weight,
        second_weight=second_weight,
        joined_shift=shift,
        doubt_below=below,
        doubt_above=above,
    )
