"""What `check` accepts. It needs no model, so a command refuses at once."""

import numbers
from collections.abc import Iterable, Mapping

from awe_keras.text import sentences, texts

MAX_SOURCE_CHARACTERS = 2_000_000
MAX_CLAIM_CHARACTERS = 500_000
THRESHOLD = 0.5

Sources = str | Iterable[str] | Mapping[str, str]
Claims = str | Iterable[str]


def named_sources(source: Sources) -> dict[int | str, str]:
    """Returns each source's text by its key, or else by its index."""
    named: dict[int | str, str]
    if isinstance(source, str):
        named = {0: source}
    elif isinstance(source, Mapping):
        named = dict(source.items())
        for name, text in named.items():
            if not isinstance(text, str):
                raise ValueError(
                    f"Expected a string at `source[{name!r:.40}]`. "
                    f"Received: {text!r:.40}."
                )
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        named = dict(enumerate(texts.as_list("source", source)))
    else:
        raise ValueError(
            "Expected the source to be a string, a list of strings or a dict "
            f"of them. Received: {type(source).__name__}."
        )
    _check_texts("source", list(named.values()), MAX_SOURCE_CHARACTERS)
    return named


def checked_claims(claims: Claims) -> str | list[str]:
    if isinstance(claims, str):
        _check_texts("claims", [claims], MAX_CLAIM_CHARACTERS)
        return claims
    listed = texts.as_list("claims", claims)
    for place, claim in enumerate(listed):
        if not sentences.has_letter_or_digit(claim):
            raise ValueError(
                f"Expected a letter or a digit in `claims[{place}]`. "
                f"Received: {claim!r:.40}."
            )
    _check_texts("claims", listed, MAX_CLAIM_CHARACTERS)
    return listed


def checked_threshold(threshold: float) -> float:
    is_number = isinstance(threshold, numbers.Real)
    if not is_number or isinstance(threshold, bool) or not 0 <= threshold <= 1:
        raise ValueError(
            f"Expected `threshold` from 0 to 1. Received: {threshold!r:.40}."
        )
    return float(threshold)


def _check_texts(name: str, given: list[str], limit: int) -> None:
    if (characters := sum(map(len, given))) > limit:
        raise ValueError(
            f"Expected at most {limit:,} characters in the {name}. "
            f"Received: {characters:,}."
        )
    if not any(map(sentences.has_letter_or_digit, given)):
        raise ValueError(f"There is no sentence in the {name}.")
