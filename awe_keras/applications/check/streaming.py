"""Finds the claims of an answer while its chunks are still arriving."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from awe_keras.applications.check import claims, inputs
from awe_keras.applications.check.claims import Claim
from awe_keras.applications.check.vocabulary import Vocabulary

# Only a mark or a line's end, with a whole word after it, can end a sentence.
_MAY_END_A_SENTENCE = re.compile(r"[.!?。！？\n][^\n]*?[^\W\d_]\w*\W")
# The whole answer is split into claims again only when it has grown by this
# share. Doing so after every chunk would take quadratic time.
_LEAST_GROWTH = 1 / 200
# Markup that has not ended yet: a citation, a link or a tag.
_OPEN_MARKUP = re.compile(
    r"(?:\[[^\]\n]*(?:\](?:\([^)\n]*)?)?|\([^)\n]*|<[^>\n]*|【[^】\n]*)\Z"
)
# What stands between two of these is code, or is struck out.
_PAIRED_MARKS = ("`", "~~")
_LONGEST_MARKUP = 300


def whole_claims(
    chunks: Iterable[Any], question: str, vocabulary: Vocabulary
) -> Iterator[list[Claim]]:
    """Yields the claims that have become whole, each time that there are some.

    A claim is whole once the next has begun, as a citation may still follow
    its full stop.
    """
    text = ""
    given: set[tuple[int, int]] = set()
    waiting_from = last_cut = 0

    def new(found: list[Claim]) -> list[Claim]:
        fresh = [each for each in found if (each.start, each.end) not in given]
        given.update((each.start, each.end) for each in fresh)
        return fresh

    # The last chunk of some streams has None as its text.
    for chunk in (each for each in chunks if each is not None):
        text += inputs.text_of(getattr(chunk, "delta", None) or chunk, "chunks")
        inputs.check_size("claims", len(text), inputs.MAX_CLAIM_CHARACTERS)
        if len(text) - last_cut <= _LEAST_GROWTH * len(text):
            continue
        if not _MAY_END_A_SENTENCE.search(text, waiting_from):
            continue
        last_cut = len(text)
        *whole, last = claims.claims_of(_settled(text), question, vocabulary)
        waiting_from = last.start
        if whole and last.parts and (fresh := new(whole)):
            yield fresh
    if fresh := new(
        claims.claims_of(inputs.checked_claims(text), question, vocabulary)
    ):
        yield fresh


def _settled(text: str) -> str:
    """Leaves off the markup at the end that a later chunk may still close."""
    start = max(text.rfind("\n") + 1, len(text) - _LONGEST_MARKUP)
    ends = [
        text.rfind(mark)
        for mark in _PAIRED_MARKS
        if text.count(mark, start) % 2
    ]
    if unfinished := _OPEN_MARKUP.search(text, start):
        ends.append(unfinished.start())
    return text[: min(ends, default=len(text))]
