"""Reads each claim with its evidence, and asks the network about it."""

import concurrent.futures
import dataclasses
import math
from collections.abc import Iterator, Sequence

import numpy as np

from awe_keras.applications.check import language, signals
from awe_keras.applications.check.calibration import (
    Calibration,
    summaries_of,
)
from awe_keras.applications.check.claims import Claim, Part
from awe_keras.applications.check.facts import codes
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.network import Judgement, Network, Output
from awe_keras.applications.check.reading.excerpts import Span
from awe_keras.applications.check.reading.statements import Form
from awe_keras.applications.check.verdicts import Reason

# Log odds. Talk is not checked any further, so the network must be sure of it.
_SURELY_TALK = 2.0
# Less will do if the network is sure that the part is not unsupported. The
# calibration would otherwise hold a greeting's new words against it.
_PERHAPS_TALK, _SURELY_HARMLESS = -1.0, -3.0
# Each run of the network has a fixed cost, and a large one leaves the cache.
_FEWEST_PARTS_A_GROUP, _MOST_PARTS_A_GROUP = 2, 8


@dataclasses.dataclass
class Finding:
    """All that is known of one part of a claim.

    Attributes:
        own_against: The checker's log odds that the part is unsupported.
        against: The same, once any second opinion is joined to it.
        second_support: The probability of support, by a second opinion.
    """

    part: Part
    reading: signals.Reading
    output: Output
    own_against: float
    against: float = dataclasses.field(init=False)
    second_support: float | None = None

    def __post_init__(self) -> None:
        self.against = self.own_against

    @property
    def is_talk(self) -> bool:
        logits = self.output.claim
        talk, against = logits[Judgement.TALK], logits[Judgement.UNSUPPORTED]
        is_harmless = talk > _PERHAPS_TALK and against < _SURELY_HARMLESS
        return bool(is_harmless or (talk > _SURELY_TALK and against < 0))


@dataclasses.dataclass
class Examined:
    """A claim with its findings.

    Attributes:
        faults: What fails it beyond doubt, with the range of the answer.
        fits_other_source: Whether a source that it does not cite supports it.
    """

    claim: Claim
    findings: list[Finding]
    faults: list[tuple[Reason, Span]]
    fits_other_source: bool = False

    @property
    def asserting(self) -> list[Finding]:
        return [each for each in self.findings if not each.is_talk]


def examine(
    network: Network,
    index: Index,
    claims: Sequence[Claim],
    is_numbered: bool,
    threads: int = 1,
) -> list[Examined]:
    """Takes claims of one answer.

    Args:
        is_numbered: Whether the sources are a list, so that citations count.
    """
    cited = [_cited(index, each) if is_numbered else None for each in claims]
    asked = [
        (part, among)
        for claim, among in zip(claims, cited, strict=True)
        for part in claim.parts
    ]
    findings = iter(_findings(network, index, asked, threads))
    examined = []
    for claim, among in zip(claims, cited, strict=True):
        own = [next(findings) for _ in claim.parts]
        examined.append(each := Examined(claim, own, []))
        each.faults += _faults(network, index, each, is_numbered)
        if among is not None and any(f.against > 0 for f in each.asserting):
            uncited = _findings(
                network, index, [(p, None) for p in claim.parts]
            )
            each.fits_other_source = all(f.against < 0 for f in uncited)
    return examined


def _findings(
    network: Network,
    index: Index,
    asked: Sequence[tuple[Part, np.ndarray | None]],
    threads: int = 1,
) -> list[Finding]:
    """Reads the next group of parts while other threads run the network."""
    if not asked:
        return []
    # Parts of like length get evidence of like length, and so need little
    # padding. The longest go first, as they take the longest.
    order = sorted(
        range(len(asked)), key=lambda n: -len(asked[n][0].tokens.ids)
    )
    size = min(math.ceil(len(asked) / threads), _MOST_PARTS_A_GROUP)
    size = max(size, _FEWEST_PARTS_A_GROUP)
    readings: list[signals.Reading] = []
    runs, last = [], []
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        for start in range(0, len(order), size):
            group = [
                signals.read(index, part, network.vocabulary, among)
                for part, among in (asked[n] for n in order[start:][:size])
            ]
            readings += group
            if threads > 1 and len(readings) < len(asked):
                runs.append(pool.submit(network.run, group))
            else:
                last += network.run(group)
        outputs = [output for run in runs for output in run.result()] + last
    totals = np.array([each.totals for each in outputs])
    against = against_each(network.weights.calibration, readings, totals)
    return [
        Finding(part, readings[row], outputs[row], float(against[row]))
        for (part, _), row in zip(asked, np.argsort(order), strict=True)
    ]


def against_each(
    calibration: Calibration,
    readings: Sequence[signals.Reading],
    totals: np.ndarray,
) -> np.ndarray:
    """The checker's log odds against some parts.

    Args:
        totals: The network's `Output.totals` for each part.
    """
    return calibration.against(
        totals[:, Judgement.UNSUPPORTED],
        np.array(list(map(summaries_of, readings, totals))),
    )


def _cited(index: Index, claim: Claim) -> np.ndarray | None:
    numbers = [citation.number - 1 for citation in claim.citations]
    return (
        np.flatnonzero(np.isin(index.source_numbers, numbers))
        if numbers
        else None
    )


def _faults(
    network: Network, index: Index, examined: Examined, is_numbered: bool
) -> Iterator[tuple[Reason, Span]]:
    claim = examined.claim
    whole = claim.start, claim.end
    for finding in examined.findings:
        part = finding.part
        is_code = part.form is Form.CODE
        if not is_code and language.is_foreign(part.text, network.vocabulary):
            yield Reason.LANGUAGE, part.span
    if claim.is_unreadable:
        yield Reason.UNREADABLE, whole
    if not index.pieces and examined.asserting:
        yield Reason.NO_SOURCE, whole
    for link in claim.links:
        if not (index.addresses.equal_to(link) or index.facts.equal_to(link)):
            yield Reason.LINK, (link.start, link.end)
    for citation in claim.citations if is_numbered else ():
        if not _is_relevant(index, examined, citation.number - 1):
            yield Reason.CITATION, citation.span
    for finding in examined.asserting:
        part = finding.part
        for span, code in codes.find(part.wording.text):
            is_users_own = any(
                code == own for _, own in codes.find(part.question_text)
            )
            if not is_users_own and codes.is_miscopied(code, index.known_codes):
                yield Reason.EXACT_FACT, part.place_of(*span)
        for fact in finding.reading.conflicts:
            yield Reason.EXACT_FACT, finding.part.place_of(fact.start, fact.end)


def _is_relevant(index: Index, examined: Examined, source: int) -> bool:
    """Whether a cited source exists, and has any word of the claim.

    The network reads the cited sources together, so it would not notice an
    unrelated one beside a right one.
    """
    if not 0 <= source < len(index.source_names):
        return False
    cited = {citation.number for citation in examined.claim.citations}
    readings = [finding.reading for finding in examined.asserting]
    if len(cited) == 1 or not readings:
        return True
    return any(source in each.related_sources for each in readings)
