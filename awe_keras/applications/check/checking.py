"""Checks claims against a source document, sentence by sentence."""

import dataclasses
from collections.abc import Callable, Iterable

from awe_keras._utils import console
from awe_keras.applications import ranking
from awe_keras.text import sentences, texts

MAX_CHARACTERS = 500_000
MAX_COMPARISONS = 100_000

Windows = Callable[[list[str]], list[list[str]]]


@dataclasses.dataclass(frozen=True)
class Verdict:
    """What the source says of one claim.

    Attributes:
        label, probabilities: The model's answer for the claim and `evidence`.
        score: The probability of entailment among those.
        evidence: The source's sentence, or the window of an over-long one,
            that supports the claim best.
        weakest_part: For an over-long claim, its least supported window, which
            the other attributes are about. Otherwise None.
    """

    claim: str
    label: str
    score: float
    probabilities: dict[str, float]
    evidence: str
    weakest_part: str | None


def check(
    source: str,
    claims: str | Iterable[str],
    predict: ranking.Predict,
    entailment_label: str | None,
    windows_of: Windows,
) -> list[Verdict]:
    """Returns a verdict for each claim, in order."""
    positive = ranking.require_entailment_label(entailment_label)
    source_sentences, claims = split(source, claims)
    evidence = list(
        dict.fromkeys(
            window
            for windows in windows_of(source_sentences)
            for window in windows
        )
    )
    all_parts = windows_of(claims)
    part_count = sum(map(len, all_parts))
    _check_comparisons(len(evidence), part_count)
    verdicts = []
    with console.progress("Checking", part_count, "claim") as bar:
        for claim, parts in zip(claims, all_parts, strict=True):
            supports = {}
            for part in parts:
                ranked = ranking.rank(evidence, part, predict, positive)
                supports[part] = ranked[0]
                bar.update()
            verdicts.append(_verdict(claim, supports))
    return verdicts


def split(
    source: str, claims: str | Iterable[str]
) -> tuple[list[str], list[str]]:
    """Returns the source's distinct sentences and the claims, if within limits.

    It needs no model, so a command can refuse before it loads one.
    """
    if not isinstance(source, str):
        raise ValueError(
            "Expected the source to be a string. "
            f"Received: {type(source).__name__}."
        )
    _check_size("source", len(source))
    if isinstance(claims, str):
        _check_size("claims", len(claims))
        claims = [each.text for each in sentences.split(claims)]
    else:
        claims = texts.as_list("claims", claims)
        _check_size("claims", sum(map(len, claims)))
        for place, claim in enumerate(claims):
            if not sentences.has_letter_or_digit(claim):
                raise ValueError(
                    f"Expected a letter or a digit in `claims[{place}]`. "
                    f"Received: {claim!r:.40}."
                )
    distinct = list(
        dict.fromkeys(each.text for each in sentences.split(source))
    )
    for name, found in (("source", distinct), ("claims", claims)):
        if not found:
            raise ValueError(f"There is no sentence in the {name}.")
    _check_comparisons(len(distinct), len(claims))
    return distinct, claims


def _verdict(claim: str, supports: dict[str, ranking.Ranked]) -> Verdict:
    # A claim holds only as far as all of it does.
    part, best = min(supports.items(), key=lambda item: item[1].score)
    return Verdict(
        claim,
        best.label,
        best.score,
        best.probabilities,
        best.text,
        None if part == claim else part,
    )


def _check_size(name: str, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise ValueError(
            f"Expected at most {MAX_CHARACTERS:,} characters in the {name}. "
            f"Received: {characters:,}."
        )


def _check_comparisons(evidence: int, claims: int) -> None:
    if evidence * claims > MAX_COMPARISONS:
        raise ValueError(
            f"Expected at most {MAX_COMPARISONS:,} comparisons. Received: "
            f"{evidence:,} parts of the source for each of {claims:,} parts "
            "of claims. Check fewer claims at a time."
        )
