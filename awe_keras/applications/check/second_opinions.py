"""Joins another model's opinion of the doubtful claims to the network's."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from awe_keras.applications.check import signals
from awe_keras.applications.check.calibration import Calibration
from awe_keras.applications.check.findings import Examined, Finding
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.judges import Judge

# If any judge but the default model gives this probability of support or less,
# the claim fails whatever the checker's score is.
SURE = 0.02
# Probabilities are kept this far from 0 and 1, so that log odds stay finite.
_SUREST = 1e-3


class Asking(NamedTuple):
    """Asks a judge about the claims of one answer."""

    judge: Judge
    calibration: Calibration
    pieces: Index
    threshold: float
    question: str | None
    sources: Mapping[int | str, str]

    def revise(self, examined: Sequence[Examined], stop_early: bool) -> None:
        """Joins the judge's opinion to the score of each doubtful finding.

        Without `stop_early`, the judge is called once at most.
        """
        level = log_odds(1 - self.threshold)
        below, above = self._doubt()
        undecided = [
            each
            for each in examined
            if not each.faults
            and all(own.against < level + above for own in each.asserting)
        ]
        doubtful = [
            finding
            for each in undecided
            for finding in each.asserting
            if finding.against > level - below
        ]
        if not stop_early:
            self._ask(doubtful)
        elif len(undecided) == len(examined):
            # The weakest part is the likeliest to fail, so it is asked first.
            for finding in sorted(doubtful, key=lambda each: -each.against):
                self._ask([finding])
                if finding.against > level:
                    break

    def _doubt(self) -> tuple[float, float]:
        """How far below and above the threshold the judge is still asked."""
        if self.judge.doubt is not None:
            return self.judge.doubt, self.judge.doubt
        if self.judge.is_default:
            return self.calibration.doubt_below, self.calibration.doubt_above
        return math.inf, math.inf

    def _ask(self, findings: list[Finding]) -> None:
        if not findings:
            return
        supports = self.judge.supports(
            [
                wider_evidence(self.pieces, each, self.judge.room)
                for each in findings
            ],
            [self_contained(each) for each in findings],
            self.question,
            self.sources,
        )
        for finding, support in zip(findings, supports, strict=True):
            finding.second_support = support
            finding.against = self._joined(finding.against, support)

    def _joined(self, own: float, support: float) -> float:
        weights, second = self.calibration, log_odds(1 - support)
        joined = weights.own_weight * own + weights.second_weight * second
        joined += weights.joined_shift
        is_veto = support <= SURE and not self.judge.is_default
        return max(joined, second) if is_veto else joined


def log_odds(probability: float) -> float:
    probability = min(max(probability, _SUREST), 1 - _SUREST)
    return math.log(probability / (1 - probability))


def wider_evidence(index: Index, finding: Finding, room: int) -> str:
    """Returns the evidence, with as many of its neighbours as fit in `room`."""
    chosen = finding.reading.places
    around = [
        place + step
        for step in (-1, 1)
        for place in chosen
        if 0 <= place + step < len(index.pieces)
        and index.source_numbers[place + step] == index.source_numbers[place]
    ]
    places: list[int] = []
    for place in dict.fromkeys(chosen + around):
        if not places or index.lengths[place] < room:
            places.append(place)
            room -= index.lengths[place] + 1
    return " ".join(
        index.sentence_at(place)
        for place in signals.with_headings(index, places)
    )


def self_contained(finding: Finding) -> str:
    """The claim, after the question or the heading if it needs one."""
    part = finding.part
    is_fragment = len(part.tokens.ids) < 6 or part.context_text.endswith(":")
    return (
        f"{part.context_text} {part.text}".strip() if is_fragment else part.text
    )
