"""Checks claims against sources: evidence, signals, the model, a verdict."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from awe_keras._utils import console
from awe_keras.applications import ranking
from awe_keras.applications.check import (
    claims,
    inputs,
    marking,
    scoring,
    signals,
    verdicts,
)
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.verdicts import CheckReport, Passage, Verdict
from awe_keras.data import labels
from awe_keras.data.labels import Prediction
from awe_keras.text.sentences import Sentence

# Longer parts would blur the evidence, even for a model that can read them.
LONGEST_PART = 128
_CLAIMS_A_BATCH = 256


class Model(NamedTuple):
    """What `check` needs of one. `preset` is the name with its version."""

    predict: ranking.Predict
    class_names: Sequence[str]
    entailment_label: str | None
    max_length: int = LONGEST_PART
    preset: str | None = None


class Finding(NamedTuple):
    """One part of a claim, with the model's answer to each of its questions."""

    part: Sentence
    reading: signals.Reading
    answers: list[Prediction]


def check(
    model: Model, source: inputs.Sources, given: inputs.Claims, threshold: float
) -> CheckReport:
    """Returns a verdict for each claim, in order."""
    positive = ranking.require_entailment_label(model.entailment_label)
    threshold = inputs.checked_threshold(threshold)
    sources = inputs.named_sources(source)
    given = inputs.checked_claims(given)
    weights = scoring.weights_for(
        model.preset, labels.CONTRADICTION in model.class_names
    )
    index = index_of(tuple(sources.items()), model.max_length)
    judge = Judge(model.class_names, positive, weights, threshold)
    found = (
        judge.verdict(claim, findings, index, sources)
        for claim, findings in examine(model.predict, index, given)
    )
    return CheckReport(found, sources, threshold)


# A guard asks about the same sources again and again.
@functools.lru_cache(maxsize=2)
def index_of(
    sources: tuple[tuple[int | str, str], ...], max_length: int
) -> Index:
    return Index(dict(sources), min(max_length, LONGEST_PART))


def examine(
    predict: ranking.Predict, index: Index, given: str | list[str]
) -> Iterator[tuple[claims.Claim, list[Finding]]]:
    """Yields all that is known of each claim, before it is weighed."""
    found = claims.claims_of(given, index.max_length)
    starts = range(0, len(found), _CLAIMS_A_BATCH)
    if len(starts) == 1:
        yield from _examine_batch(predict, index, found)
        return
    with console.progress("Checking", len(found), "claim") as bar:
        for start in starts:
            batch = found[start : start + _CLAIMS_A_BATCH]
            yield from _examine_batch(predict, index, batch)
            bar.update(len(batch))


def _examine_batch(
    predict: ranking.Predict, index: Index, batch: list[claims.Claim]
) -> Iterator[tuple[claims.Claim, list[Finding]]]:
    readings = [
        [signals.read(index, part) for part in claim.parts] for claim in batch
    ]
    asked = [
        question
        for reading in itertools.chain(*readings)
        for question in reading.questions
    ]
    answers = iter(
        predict(
            [question.premise for question in asked],
            [question.hypothesis for question in asked],
        )
    )
    for claim, own in zip(batch, readings, strict=True):
        findings = [
            Finding(part, reading, [next(answers) for _ in reading.questions])
            for part, reading in zip(claim.parts, own, strict=True)
        ]
        yield claim, findings


class Judge(NamedTuple):
    """Turns findings into verdicts."""

    class_names: Sequence[str]
    positive: str
    weights: scoring.Weights
    threshold: float

    def verdict(
        self,
        claim: claims.Claim,
        findings: list[Finding],
        index: Index,
        sources: Mapping[int | str, str],
    ) -> Verdict:
        scores = list(map(self._score, findings))
        # A claim holds only as far as all of it does.
        score = min(scores, default=1.0)
        shares, weakest_part = dict.fromkeys(self.class_names, 1.0), None
        if findings:
            part, _, answers = findings[scores.index(score)]
            shares = answers[0].probabilities
            if len(findings) > 1:
                weakest_part = claim.text[part.start : part.end]
        answer = verdicts.with_support(shares, self.positive, score)
        passages = _passages(index, findings)
        shown = (sources[name][start:end] for name, start, end in passages)
        return Verdict(
            claim=claim.text,
            label=answer.label,
            score=score,
            probabilities=answer.probabilities,
            evidence=" ".join(" ".join(shown).split()),
            weakest_part=weakest_part,
            supported=score >= self.threshold,
            passages=passages,
            unsupported=marking.merged(
                each
                for finding, own in zip(findings, scores, strict=True)
                if own < self.threshold
                for each in self._unsupported(finding)
            ),
            start=claim.start,
            asserts=bool(findings),
        )

    def _score(self, finding: Finding) -> float:
        _, reading, answers = finding
        from_model = scoring.model_signals(reading, answers, self.positive)
        return self.weights.score(reading, from_model)

    def _unsupported(self, finding: Finding) -> Iterator[marking.Range]:
        part, reading, answers = finding
        doubts = [1 - each.probabilities[self.positive] for each in answers]
        risks = self.weights.risks(reading).tolist()
        for start, end in marking.unsupported(reading, risks, doubts):
            yield part.start + start, part.start + end


def _passages(index: Index, findings: list[Finding]) -> list[Passage]:
    """In the sources' order. Windows that overlap become one passage."""
    places = {place for each in findings for place in each.reading.places}
    found = map(index.passage, sorted(places))
    return [
        Passage(name, start, end)
        for name, own in itertools.groupby(found, lambda each: each.source)
        for start, end in marking.merged(each[1:] for each in own)
    ]
