"""Which of a user's words our tokenizer can find in a text."""

from collections.abc import Sequence

from awe_keras._utils import console
from awe_keras.text import texts
from awe_keras.text.plain_tokenizer import PlainTokenizer

_MOST_TRIED = 2000
# Published vectors always have some words that the tokenizer would split, such
# as addresses and abbreviations. Up to this share, they cause no warning.
_HARMLESS_SHARE = 0.1


def folded(words: Sequence[str]) -> list[str]:
    """Case-folds each word, unless that would make it equal to another.

    >>> folded(["Straße", "Dog", "dog"])
    ['strasse', 'Dog', 'dog']
    """
    taken, spellings = set(words), []
    for word in words:
        spelling = texts.fold(word)
        spellings.append(word if spelling in taken else spelling)
        taken.add(spelling)
    return spellings


def check_findable(words: Sequence[str]) -> None:
    """Refuses words that mostly never come out of the tokenizer as they are."""
    tried = words[:: len(words) // _MOST_TRIED + 1]
    tokenizer = PlainTokenizer()
    lost = {
        word: tokens
        for word in tried
        if (tokens := tokenizer.split(word)[0]) != [word]
    }
    if len(lost) <= _HARMLESS_SHARE * len(tried):
        return
    word, tokens = list(lost.items())[len(lost) // 2]
    message = (
        f"{len(lost) / len(tried):.0%} of `words` can never be "
        f"looked up: the tokenizer reads {word!r:.40} as {tokens!r:.60}."
    )
    if 2 * len(lost) > len(tried):
        raise ValueError(
            f"{message} Give single lower-case words without marks, and for "
            "Chinese or Japanese single characters."
        )
    console.warn(message)
