"""Reads each claim with its evidence, and asks the network about it."""

import dataclasses
from collections.abc import Iterator, Sequence

from awe_keras.applications.check import conflicts, language, signals
from awe_keras.applications.check.claims import Claim, Part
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
    against: float
    second_support: float | None = None

    @property
    def is_talk(self) -> bool:
        logits = self.output.claim
        talk, against = logits[Judgement.TALK], logits[Judgement.UNSUPPORTED]
        is_harmless = talk > _PERHAPS_TALK and against < _SURELY_HARMLESS
        return is_harmless or (talk > _SURELY_TALK and against < 0)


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
    threads: int,
) -> list[Examined]:
    """Takes claims of one answer.

    Args:
        is_numbered: Whether the sources are a list, so that citations count.
    """
    examined = []
    found = _findings(network, index, claims, is_numbered, threads)
    for claim, findings in zip(claims, found, strict=True):
        examined.append(each := Examined(claim, findings, []))
        each.faults += _faults(network, index, each, is_numbered)
        is_cited = is_numbered and claim.citations
        if is_cited and any(own.against > 0 for own in each.asserting):
            (uncited,) = _findings(network, index, [claim], False, threads)
            each.fits_other_source = all(own.against < 0 for own in uncited)
    return examined


def _findings(
    network: Network,
    index: Index,
    claims: Sequence[Claim],
    is_numbered: bool,
    threads: int,
) -> list[list[Finding]]:
    """Returns each claim's findings.

    Claims that cite the same sources are searched together.
    """
    groups: dict[tuple[int, ...], list[tuple[int, Part]]] = {}
    for number, claim in enumerate(claims):
        cited = {each.number - 1 for each in claim.citations if is_numbered}
        group = groups.setdefault(tuple(sorted(cited)), [])
        group += [(number, part) for part in claim.parts]
    asked, readings = [], []
    for sources, group in groups.items():
        parts = [part for _, part in group]
        asked += group
        readings += signals.read(index, parts, network.vocabulary, sources)
    found: list[list[Finding]] = [[] for _ in claims]
    outputs = network.run(readings, threads) if readings else []
    for (number, part), reading, output in zip(
        asked, readings, outputs, strict=True
    ):
        odds = network.weights.calibration.against(reading, output.totals)
        found[number].append(Finding(part, reading, output, odds, odds))
    return found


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
        wrong = [
            *conflicts.miscopied_codes(index, part),
            *((fact.start, fact.end) for fact in finding.reading.conflicts),
        ]
        for span in wrong:
            yield Reason.EXACT_FACT, part.wording.span_of(*span)


def _is_relevant(index: Index, examined: Examined, source: int) -> bool:
    """Whether a cited source exists, and has any word of the claim.

    The network reads the cited sources together, so it would not notice an
    unrelated one beside a right one.
    """
    if not 0 <= source < len(index.sources):
        return False
    cited = {citation.number for citation in examined.claim.citations}
    readings = [finding.reading for finding in examined.asserting]
    if len(cited) == 1 or not readings:
        return True
    return any(source in each.related_sources for each in readings)
