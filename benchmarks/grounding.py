"""Scores `check` on labelled claims, beside word overlap and a transformer.

Example: python -m benchmarks.grounding --model=general-1
"""

import argparse
import itertools
import random
import re
import sys
import time
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from awe_keras import EntailmentClassifier, presets
from awe_keras._utils import console, terminal
from awe_keras.applications.check import checking, second_opinions, terms
from awe_keras.applications.check.verdicts import CheckReport
from awe_keras.data import labels
from awe_keras.evaluation import thresholds
from benchmarks import grounding_fit, grounding_sets, grounding_speed
from benchmarks.grounding_sets import ANSWERS, FITTED, Examined, Row

_WORD = re.compile(r"\w+")
_CASCADE_CERTAINTY = 0.6
_BINS = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=presets.GENERAL)
    parser.add_argument(
        "--peer_rows",
        type=int,
        default=100,
        help="Rows of each class of each set for the slow peer; 0 for none.",
    )
    grounding_sets.add_data_flag(parser)
    options = parser.parse_args()
    rows = grounding_sets.read(options.data_dir, [*FITTED, ANSWERS])
    classifier = EntailmentClassifier.load(options.model)
    examined = grounding_sets.examine(rows, grounding_sets.Timed(classifier))
    names = classifier.class_names
    reports = held_out(examined, names, lambda row: row.fold)
    scores = [report.score for report in reports]
    unseen = held_out(examined, names, lambda row: row.set_name.split("_")[0])
    lines = {
        "Word overlap": [overlap(row) for row in rows],
        "The model alone": list(map(_model_alone, examined)),
        "check, other sources fitted": scores,
        "check, other sets fitted": [report.score for report in unseen],
    }
    print(_aucs("AUC", rows, lines), _at_default(rows, scores), sep="\n\n")
    print(f"\n{_spans(rows, reports)}\n")
    print(grounding_speed.describe(classifier, rows), flush=True)
    if options.peer_rows:
        chosen = sample(rows, options.peer_rows)
        print(_beside_peer([(examined[i], reports[i]) for i in chosen]))


def held_out(
    examined: Sequence[Examined],
    class_names: Sequence[str],
    group_of: Callable[[Row], Hashable],
) -> list[CheckReport]:
    """Judges each group's rows with weights that were fitted on the others."""
    judges = {}
    for group in {group_of(each.row) for each in examined}:
        weights = grounding_fit.fit(
            [
                each
                for each in examined
                if each.row.set_name in FITTED and group_of(each.row) != group
            ]
        )
        judges[group] = checking.Judge(
            class_names, labels.ENTAILMENT, weights, 0.5
        )
    return [
        CheckReport(
            judges[group_of(row)].verdict(*each, index, {0: row.source})
            for each in claims
        )
        for row, index, claims in examined
    ]


def overlap(row: Row) -> float:
    """The share of the claim's words and word pairs that the source has."""
    source, claim = (
        _WORD.findall(text.lower()) for text in (row.source, row.claim)
    )
    known = {*source, *itertools.pairwise(source)}
    wanted = [*claim, *itertools.pairwise(claim)]
    return sum(each in known for each in wanted) / max(len(wanted), 1)


def sample(rows: Sequence[Row], count: int) -> list[int]:
    groups: dict[tuple[str, bool], list[int]] = {}
    for place, row in enumerate(rows):
        if row.set_name in FITTED:
            groups.setdefault((row.set_name, row.supported), []).append(place)
    chance = random.Random(0)
    return [
        place
        for group in groups.values()
        for place in chance.sample(group, min(count, len(group)))
    ]


def character_f1(
    rows: Sequence[Row], marks: Sequence[Sequence[tuple[int, int]]]
) -> tuple[float, float, float]:
    """Returns precision, recall and F1 over all rows' characters."""
    both = marked = labelled = 0
    for row, own in zip(rows, marks, strict=True):
        found, gold = (
            {place for start, end in ranges for place in range(start, end)}
            for ranges in (own, row.spans)
        )
        both += len(found & gold)
        marked += len(found)
        labelled += len(gold)
    f1 = 2 * both / (marked + labelled)
    return both / max(marked, 1), both / labelled, f1


def _model_alone(examined: Examined) -> float:
    whole = (each.answers[0] for each in examined.findings)
    return min((w.probabilities[labels.ENTAILMENT] for w in whole), default=1)


def _by_set(
    rows: Sequence[Row], scores: Sequence[float]
) -> dict[str, thresholds.Separation]:
    sets = np.array([row.set_name for row in rows])
    gold = np.array([row.supported for row in rows])
    return {
        name: thresholds.separation(
            np.array(scores)[sets == name], gold[sets == name]
        )
        for name in dict.fromkeys(sets.tolist())
    }


def _aucs(
    title: str, rows: Sequence[Row], lines: dict[str, list[float]]
) -> str:
    figures = {
        name: {key: each.auc for key, each in _by_set(rows, scores).items()}
        for name, scores in lines.items()
    }
    return _table(title, figures)


def _table(title: str, figures: dict[str, dict[str, float]]) -> str:
    lines = []
    for name, own in figures.items():
        mean = sum(own[each] for each in FITTED) / len(FITTED)
        own = {each: own[each] for each in FITTED} | {"mean": mean} | own
        lines.append([name, *(f"{100 * each:.1f}" for each in own.values())])
    return terminal.table([[title, *own], *lines], "<" + ">" * len(own))


def _at_default(rows: Sequence[Row], scores: Sequence[float]) -> str:
    found = _by_set(rows, scores)
    figures = {
        name: {key: getattr(each, name) for key, each in found.items()}
        for name in ("passed", "blocked", "balanced_accuracy")
    }
    kept = np.array([row.set_name in FITTED for row in rows])
    values = np.array(scores)[kept]
    gold = np.array([row.supported for row in rows])[kept]
    keys = [f"{row.set_name} {row.supported}" for row in rows]
    _, groups, sizes = np.unique(
        np.array(keys)[kept], return_inverse=True, return_counts=True
    )
    shares = 1 / sizes[groups] / len(sizes)
    gaps = np.bincount((values * _BINS).astype(int), shares * (values - gold))
    return (
        f"{_table('At 0.5', figures)}\nCalibration error, with sets and "
        f"classes counting alike: {np.abs(gaps).sum():.3f}"
    )


def _spans(rows: Sequence[Row], reports: Sequence[CheckReport]) -> str:
    answers = [row for row in rows if row.set_name == ANSWERS]
    marks = {
        "Words that the source lacks": list(map(_lacking, answers)),
        "check": [
            [
                (verdict.start + start, verdict.start + end)
                for verdict in report
                for start, end in verdict.unsupported
            ]
            for row, report in zip(rows, reports, strict=True)
            if row.set_name == ANSWERS
        ],
    }
    lines = [
        [name, *(f"{100 * each:.1f}" for each in character_f1(answers, own))]
        for name, own in marks.items()
    ]
    header = ["Unsupported characters", "precision", "recall", "F1"]
    return terminal.table([header, *lines], "<>>>")


def _lacking(row: Row) -> list[tuple[int, int]]:
    known = set(_WORD.findall(row.source.lower())) | terms.FUNCTION_WORDS
    return [
        word.span()
        for word in _WORD.finditer(row.claim)
        if word[0].lower() not in known
    ]


def _beside_peer(chosen: Sequence[tuple[Examined, CheckReport]]) -> str:
    from benchmarks import peer

    pairs = sorted(
        {
            finding.reading.questions[0][:2]
            for examined, _ in chosen
            for finding in examined.findings
        }
    )
    model = peer.OnnxPeer(peer.int8_file(), peer.BATCH_SIZE, threads=1)
    start = time.process_time()
    entailed = model.entailment(*map(list, zip(*pairs, strict=True)))
    each_pair = (time.process_time() - start) / len(pairs)
    answers = dict(zip(pairs, entailed.tolist(), strict=True))
    alone, cascade, passed_on = [], [], []
    for examined, report in chosen:
        slow, mixed = [1.0], [1.0]
        for (_, findings), verdict in zip(examined.claims, report, strict=True):
            if findings:
                asked = (each.reading.questions[0][:2] for each in findings)
                slow.append(min(map(answers.__getitem__, asked)))
                certainty = second_opinions.certainty(verdict.score, 0.5)
                passed_on.append(certainty < _CASCADE_CERTAINTY)
                mixed.append(slow[-1] if passed_on[-1] else verdict.score)
        alone.append(min(slow))
        cascade.append(min(mixed))
    rows = [examined.row for examined, _ in chosen]
    lines = {
        "check, other sources fitted": [report.score for _, report in chosen],
        "The peer on the same evidence": alone,
        f"A cascade, {np.mean(passed_on):.0%} passed on": cascade,
    }
    table = _aucs(f"AUC on {len(rows):,} rows", rows, lines)
    return f"\n{table}\nThe peer takes {1000 * each_pair:.1f} ms a claim."


if __name__ == "__main__":
    sys.exit(console.run_command(main))
