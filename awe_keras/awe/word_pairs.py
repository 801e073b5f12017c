"""A user's own pairs of words, in which the first entails the second."""

from collections.abc import Iterable
from typing import Any

from awe_keras.data.readers.rows import show
from awe_keras.text import texts


def checked(pairs: Any) -> list[tuple[str, str]]:
    """Returns the distinct pairs, spelled as the tokenizer spells words.

    >>> checked([("Dog ", "animal"), ["dog", "Animal"]])
    [('dog', 'animal')]
    """
    if (table := texts.columns_of(pairs)) is not None:
        pairs = zip(*table.values(), strict=True)
    elif hasattr(pairs, "items"):
        pairs = pairs.items()
    if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
        raise ValueError(
            'Expected `pairs` such as [("dog", "animal")]. Read a file with '
            f"`csv.reader` or pandas first. Received: {show(pairs)}."
        )
    # In one order, so that a set of pairs gives the same tables each time.
    found = sorted({_pair(each, place) for place, each in enumerate(pairs)})
    if not found:
        raise ValueError("Expected at least one pair of words. Received none.")
    return found


def _pair(pair: Any, place: int) -> tuple[str, str]:
    is_row = isinstance(pair, Iterable) and not isinstance(pair, str | dict)
    words = list(pair) if is_row else []
    if len(words) != 2 or not all(
        isinstance(word, str) and word.strip() for word in words
    ):
        raise ValueError(
            f'Expected two words at `pairs[{place}]`, such as ("dog", '
            f'"animal"). Received: {show(pair)}.'
        )
    first, second = (" ".join(texts.fold(word).split()) for word in words)
    return first, second
