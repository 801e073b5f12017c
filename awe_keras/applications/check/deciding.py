"""Turns what is known of a claim into its verdict."""

from collections.abc import Iterable

from awe_keras.applications.check.calibration import sigmoid
from awe_keras.applications.check.findings import Examined, Finding
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.network import Judgement
from awe_keras.applications.check.reading.excerpts import Span
from awe_keras.applications.check.verdicts import Passage, Reason, Verdict
from awe_keras.data import labels


def verdict_on(
    examined: Examined,
    index: Index,
    threshold: float,
    marked_share: float,
) -> Verdict:
    claim, findings = examined.claim, examined.asserting
    weakest = max(findings, key=lambda each: each.against, default=None)
    # A claim gets the score of its weakest part.
    score = sigmoid(-weakest.against) if weakest else 1.0
    ranges = [
        span
        for each in findings
        if sigmoid(-each.against) < threshold
        for span in _marked(each, marked_share)
    ]
    contradicted = (
        sigmoid(weakest.output.claim[Judgement.CONTRADICTED])
        if weakest
        else 0.0
    )
    supported = score >= threshold and not examined.faults
    if examined.faults:
        reason, score = examined.faults[0][0], 0.0
        ranges = [span for _, span in examined.faults]
        contradicted = float(reason is Reason.EXACT_FACT)
    else:
        reason = _reason(examined, weakest, supported, contradicted)
    if reason is Reason.CITATION and not examined.faults:
        ranges = [citation.span for citation in claim.citations]
    start = min([claim.start, *(first for first, _ in ranges)])
    end = max([claim.end, *(last for _, last in ranges)])
    shares = score, (1 - score) * (1 - contradicted), (1 - score) * contradicted
    probabilities = dict(zip(labels.THREE_WAY, shares, strict=True))
    evidence = _evidence(index, findings)
    shown = " ".join(index.sources[name].text[a:b] for name, a, b in evidence)
    weakest_part = None
    if weakest and len(findings) > 1:
        weakest_part = claim.answer[slice(*weakest.part.span)]
    return Verdict(
        claim=claim.answer[start:end],
        label=max(probabilities, key=probabilities.__getitem__),
        score=score,
        probabilities=probabilities,
        evidence=" ".join(shown.split()),
        weakest_part=weakest_part,
        supported=supported,
        passages=list(evidence),
        unsupported=[(a - start, b - start) for a, b in merged(ranges)],
        start=start,
        asserts=reason is not Reason.TALK,
        passed_on=any(each.second_support is not None for each in findings),
        reason=reason,
        statements=list(evidence.values()),
    )


def merged(ranges: Iterable[Span]) -> list[Span]:
    """Sorts ranges, and joins those with at most one character between."""
    found: list[Span] = []
    for start, end in sorted(ranges):
        if found and start <= found[-1][1] + 1:
            found[-1] = found[-1][0], max(found[-1][1], end)
        elif start < end:
            found.append((start, end))
    return found


def _reason(
    examined: Examined,
    weakest: Finding | None,
    supported: bool,
    contradicted: float,
) -> Reason:
    if weakest is None:
        return Reason.TALK
    if supported:
        return Reason.SUPPORTED
    if examined.fits_other_source:
        return Reason.CITATION
    if weakest.second_support is not None and weakest.own_against < 0:
        return Reason.SECOND_OPINION
    return Reason.CONTRADICTED if contradicted > 0.5 else Reason.NOT_FOUND


def _marked(finding: Finding, share: float) -> list[Span]:
    """The words that the network most suspects, as ranges of the answer."""
    text, spans = finding.part.wording.text, finding.reading.spans
    words = [
        (span, chance)
        for span, chance in zip(
            spans, finding.output.chances.tolist(), strict=True
        )
        if text[slice(*span)].strip(".,;:!?")
    ]
    least = share * max((chance for _, chance in words), default=0)
    suspects = [span for span, chance in words if chance >= least]
    return [finding.part.wording.span_of(*span) for span in merged(suspects)]


def _evidence(index: Index, findings: list[Finding]) -> dict[Passage, str]:
    """Returns the evidence's passages with their text, in the sources' order.

    Pieces that overlap become one passage.
    """
    found: list[tuple[Passage, str]] = []
    readings = [each.reading for each in findings]
    places = {p for each in readings for p in each.places[: each.needed]}
    for place in sorted(places):
        passage, text = index.pieces[place].passage, index.sentence_at(place)
        last = found[-1][0] if found else None
        if last and last.source == passage.source and passage.start < last.end:
            whole = last._replace(end=max(last.end, passage.end))
            found[-1] = whole, f"{found[-1][1]} {text}"
        else:
            headings = map(index.sentence_at, index.headings_of(place))
            found.append((passage, " ".join([*headings, text])))
    return dict(found)
