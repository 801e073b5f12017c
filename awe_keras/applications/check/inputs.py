"""Validates the arguments of `check`, which needs no model to be loaded."""

import json
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from awe_keras.applications.check.reading import records
from awe_keras.text.texts import has_letter_or_digit

MAX_SOURCE_CHARACTERS = 2_000_000
MAX_CLAIM_CHARACTERS = 500_000
MAX_QUESTION_CHARACTERS = 100_000
THRESHOLD = 0.5

# A text, a record, a document or a message, or a list or dict of those.
Sources = Any
# A text or a message, or a list of them.
Claims = Any

# Where LangChain and LlamaIndex keep the text of their objects.
_TEXT_ATTRIBUTES = ("page_content", "content", "text", "response")
_SCALARS = (numbers.Number, type(None))


class Source(NamedTuple):
    """A source's text, and the title and URL in its metadata, if it has any."""

    text: str
    title: str = ""
    address: str = ""


def named_sources(source: Sources) -> dict[int | str, Source]:
    """Returns the sources by their keys in a dict, or their indices in a list.

    A dict or a list that directly holds a number, a boolean or None is one
    record, and not a collection of sources.
    """
    parts: dict[Any, Any] = {0: source}
    if isinstance(source, Mapping):
        parts = dict(source)
    elif is_list(source):
        parts = dict(enumerate(source := list(source)))
    elif source is None:
        raise _refusal("source", source)
    if any(isinstance(each, _SCALARS) for each in parts.values()):
        if not isinstance(source, Mapping | list):
            raise _refusal("source", source)
        parts = {0: source}
    named = {}
    size = 0
    for name, part in parts.items():
        name = name if isinstance(name, int) else str(name)
        named[name] = _source(part, f"source[{name!r:.40}]")
        size += len(named[name].text)
        check_size("source", size, MAX_SOURCE_CHARACTERS)
    return named


def checked_claims(claims: Claims) -> str | list[str]:
    is_several = is_list(claims)
    listed = [
        text_of(each, f"claims[{place}]" if is_several else "claims")
        for place, each in enumerate(claims if is_several else [claims])
    ]
    check_size("claims", sum(map(len, listed)), MAX_CLAIM_CHARACTERS)
    if not any(map(has_letter_or_digit, listed)):
        raise ValueError("There is no sentence in the claims.")
    for place, claim in enumerate(listed):
        if not has_letter_or_digit(claim):
            raise ValueError(
                f"Expected a letter or a digit in `claims[{place}]`. "
                f"Received: {claim!r:.40}."
            )
    return listed if is_several else listed[0]


def has_sentence(claims: str | list[str]) -> bool:
    """Whether `checked_claims` finds a sentence in each of these."""
    listed = [claims] if isinstance(claims, str) else claims
    return bool(listed) and all(map(has_letter_or_digit, listed))


def checked_question(question: Any) -> str:
    text = "" if question is None else text_of(question, "question")
    check_size("question", len(text), MAX_QUESTION_CHARACTERS)
    return text


def checked_threshold(threshold: float) -> float:
    is_number = isinstance(threshold, numbers.Real)
    if not is_number or isinstance(threshold, bool) or not 0 <= threshold <= 1:
        raise ValueError(
            f"Expected `threshold` from 0 to 1. Received: {threshold!r:.40}."
        )
    return float(threshold)


def text_of(given: Any, name: str) -> str:
    """Returns a string, or the text of a document or of a message."""
    if (text := _own_text(given)) is None:
        raise ValueError(
            f"Expected a string or a message at `{name}`. "
            f"Received: {given!r:.40}."
        )
    return text


def _own_text(given: Any) -> str | None:
    if isinstance(given, str):
        return given
    if hasattr(given, "columns"):  # A DataFrame has its columns as attributes.
        return None
    for name in _TEXT_ATTRIBUTES:
        content = getattr(given, name, None)
        if isinstance(content, str):
            return content
        if isinstance(content, list):  # A message's blocks of text and images.
            return "".join(map(_text_of_block, content))
    return None


def _text_of_block(block: Any) -> str:
    is_dict = isinstance(block, Mapping)
    return _own_text(block.get("text") if is_dict else block) or ""


def is_list(given: Any) -> bool:
    # A LangChain or LlamaIndex document is iterable too, but is not a list.
    return (
        isinstance(given, Iterable)
        and not isinstance(given, Mapping | bytes)
        and not hasattr(given, "columns")
        and _own_text(given) is None
    )


def _source(part: Any, name: str) -> Source:
    if (text := _own_text(part)) is not None:
        metadata = getattr(part, "metadata", None)
        own = metadata if isinstance(metadata, Mapping) else {}
        address = " ".join(str(own.get(key, "")) for key in ("source", "url"))
        return Source(text, str(own.get("title") or ""), address)
    if not isinstance(part, Mapping | list | tuple):
        raise _refusal(name, part)
    try:
        return Source(json.dumps(part, ensure_ascii=False, default=_as_json))
    except RecursionError as error:
        raise ValueError(records.TOO_DEEP) from error
    except (TypeError, ValueError) as error:
        raise ValueError(f"`{name}` is not a record: {error}.") from error


def _as_json(value: Any) -> Any:
    """Converts a value of a record for which JSON has no type."""
    if (text := _own_text(value)) is not None:
        return text
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes) or type(value).__str__ is object.__str__:
        raise TypeError(f"it holds a value of the type {type(value).__name__}")
    return str(value)  # Such as a date, a Decimal or a UUID.


def _refusal(name: str, given: Any) -> ValueError:
    return ValueError(
        f"Expected `{name}` to be a string, a record, a document, or a list or "
        f"dict of those. Received: {type(given).__name__}."
    )


def check_size(name: str, characters: int, limit: int) -> None:
    if characters > limit:
        raise ValueError(
            f"Expected at most {limit:,} characters in the {name}. "
            f"Received: {characters:,}."
        )
