"""Cuts over-long text into overlapping parts that a model reads whole."""

import re
from collections.abc import Iterator

from awe_keras.applications.check import terms
from awe_keras.text import markup
from awe_keras.text.sentences import Sentence, has_letter_or_digit

# At least as many as a model's tokens, and none has more than 32 bytes with
# its space. No tokenizer is needed, so a served model's text is cut alike.
_TOKEN = re.compile(r"[A-Za-z]{1,24}|[0-9]{1,8}|[À-ԯ]{1,12}|[^\s\0]")


def token_count(text: str) -> int:
    return len(_TOKEN.findall(text))


def for_model(text: str, max_length: int) -> str:
    """Writes numbers in one way, and ends with a full stop if there is room."""
    text = terms.with_plain_numbers(markup.reading(text).strip(" ,;"))
    is_open = text[-1:] not in '.!?:"' and token_count(text) < max_length
    return f"{text}." if is_open else text


def windows_of(sentence: Sentence, max_length: int) -> Iterator[Sentence]:
    """A sentence that fits is its own window. Neighbours share a half."""
    text = sentence.text if sentence.cells else sentence.visible
    is_short = len(text) <= (2 if text.isascii() else 1) * max_length
    if is_short or token_count(text) <= max_length:
        yield sentence
        return
    spans = [token.span() for token in _TOKEN.finditer(sentence.visible)]
    stride = max(max_length // 2, 1)
    for first in range(0, max(len(spans) - max_length, 0) + stride, stride):
        last = min(first + max_length, len(spans)) - 1
        start, end = spans[first][0], spans[last][1]
        if has_letter_or_digit(visible := sentence.visible[start:end]):
            yield sentence._replace(
                start=sentence.start + start,
                end=sentence.start + end,
                visible=visible,
                cells=(),
            )
