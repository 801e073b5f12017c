"""Lets a slower model score the claims that are near the threshold."""

import dataclasses
from collections.abc import Callable

from awe_keras.applications.check import verdicts
from awe_keras.applications.check.verdicts import CheckReport, Verdict
from awe_keras.data.labels import Prediction
from awe_keras.text import markup


def revised(
    report: CheckReport,
    ask: Callable[..., list[Prediction]],
    positive: str,
    threshold: float,
    least_certainty: float,
) -> CheckReport:
    """Returns the report at `threshold`, with the doubtful claims rescored.

    Args:
        report: At the threshold 1, so that no claim lacks its ranges.
        ask: From evidence, claims and the `fast` answers to slower ones.
    """
    doubtful = {
        place: verdict
        for place, verdict in enumerate(report)
        if verdict.asserts
        and certainty(verdict.score, threshold) < least_certainty
    }
    answers = ask(
        [_wording(each.evidence) for each in doubtful.values()],
        [_wording(each.claim) for each in doubtful.values()],
        fast=[
            Prediction(each.label, each.probabilities)
            for each in doubtful.values()
        ],
    )
    found = list(report)
    for place, answer in zip(doubtful, answers, strict=True):
        score = min(answer.probabilities[positive], 1.0)
        own = verdicts.with_support(answer.probabilities, positive, score)
        found[place] = dataclasses.replace(
            found[place],
            label=own.label,
            score=score,
            probabilities=own.probabilities,
            weakest_part=None,
            passed_on=True,
        )
    found = [_at(verdict, threshold) for verdict in found]
    return CheckReport(found, report.sources, threshold)


def certainty(score: float, threshold: float) -> float:
    """The top probability, with the odds moved so that `threshold` is even.

    >>> certainty(0.25, 0.5), certainty(0.75, 0.75)
    (0.75, 0.5)
    """
    above, below = score * (1 - threshold), (1 - score) * threshold
    return max(above, below) / (above + below) if above + below else 0.5


def _at(verdict: Verdict, threshold: float) -> Verdict:
    supported = verdict.score >= threshold
    return dataclasses.replace(
        verdict,
        supported=supported,
        unsupported=[] if supported else verdict.unsupported,
    )


def _wording(text: str) -> str:
    return markup.reading(markup.hide(text))
