"""Times `check`, inside the model and outside it, in processor time."""

import time
from collections.abc import Iterable, Sequence

from awe_keras import EntailmentClassifier
from awe_keras._utils import terminal
from awe_keras.applications.check import checking, inputs
from benchmarks.grounding_sets import ANSWERS, Row, Timed

_ANSWERS = 200
_CLAIMS = 50
_SOURCE_WORDS = (10_000, 100_000)


def describe(classifier: EntailmentClassifier, rows: Sequence[Row]) -> str:
    """No call finds its source already indexed."""
    answers = [row for row in rows if row.set_name == ANSWERS][:_ANSWERS]
    pages = [row for row in rows if row.set_name == "wice"]
    words = "\n\n".join(row.source for row in pages).split(" ")
    jobs: dict[str, list[tuple[str, inputs.Claims]]] = {
        "Whole answers": [(row.source, row.claim) for row in answers]
    }
    for size in _SOURCE_WORDS:
        claims = [row.claim for row in pages[:_CLAIMS]]
        jobs[f"{size:,} words, {_CLAIMS} claims"] = [
            (" ".join(words[:size]), claims)
        ] * 3
    lines = [[name, *_timed(classifier, own)] for name, own in jobs.items()]
    header = ["Time", "ms a call", "ms a claim", "outside the model"]
    return terminal.table([header, *lines], "<>>>")


def _timed(
    classifier: EntailmentClassifier, jobs: Iterable[tuple[str, inputs.Claims]]
) -> list[str]:
    predict = Timed(classifier)
    model = checking.Model(
        predict,
        classifier.class_names,
        classifier.entailment_label,
        classifier.max_length,
    )
    counts = []
    start = time.process_time()
    for source, claims in jobs:
        checking.index_of.cache_clear()
        counts.append(len(checking.check(model, source, claims, 0.5)))
    seconds = time.process_time() - start
    return [
        f"{1000 * seconds / len(counts):.0f}",
        f"{1000 * seconds / sum(counts):.1f}",
        f"{1 - predict.seconds / seconds:.0%}",
    ]
