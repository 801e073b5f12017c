"""The whole words in the vocabulary of another library's tokenizer."""

import re
from collections.abc import Iterable, Mapping

Vocabulary = Iterable[str | bytes] | Mapping[str, int]

# A vocabulary that uses a mark has it on a third of its entries or more. The
# same character on a few entries is only a letter.
_LEAST_MARKED_SHARE = 0.1
_SPECIAL_TOKEN = re.compile(r"<.+>|\[.+\]")
# Byte-level tokenizers write the bytes that do not print as letters from
# U+0100 on. That makes the space before a word a "Ġ".
_UNPRINTABLE_BYTES = [*range(33), *range(127, 161), 173]
_BYTE_OF_LETTER = dict(enumerate(_UNPRINTABLE_BYTES, start=0x100))


def whole_words(vocabulary: Vocabulary) -> list[str]:
    """Returns the word of each id, without its mark.

    A special token gives "", and so does a piece that only continues a word.

    >>> whole_words(["[PAD]", "play", "##ing"])
    ['', 'play', '']
    >>> whole_words(["<pad>", "▁play", "ing"])
    ['', 'play', '']
    >>> whole_words({"ĠcafÃ©": 1, "<pad>": 0, "ing": 2, "Play": 3})
    ['', 'café', '', 'Play']
    """
    tokens = _in_id_order(vocabulary)

    def is_common(mark: str) -> bool:
        marked = sum(mark in token for token in tokens)
        return marked > _LEAST_MARKED_SHARE * len(tokens)

    if is_common("▁"):  # SentencePiece.
        words = [t[1:] if t.startswith("▁") else "" for t in tokens]
    elif is_common("Ġ"):  # Byte-level BPE.
        words = list(map(_byte_level_word, tokens))
    else:  # Plain words, WordPiece, or BPE that marks a word's end.
        words = [t.removesuffix("</w>") for t in tokens]
    return [
        "" if word.startswith("##") or _SPECIAL_TOKEN.fullmatch(word) else word
        for word in words
    ]


def _in_id_order(vocabulary: Vocabulary) -> list[str]:
    if isinstance(vocabulary, Mapping):
        by_id = {token_id: token for token, token_id in vocabulary.items()}
        return [by_id.get(i, "") for i in range(max(by_id, default=-1) + 1)]
    if isinstance(vocabulary, str | set) or not isinstance(
        vocabulary, Iterable
    ):
        raise ValueError(
            "Expected `vocabulary` to be the list of tokens by id, such as "
            f"`get_vocabulary()` gives. Received: {type(vocabulary).__name__}."
        )
    return [
        token.decode(errors="replace") if isinstance(token, bytes) else token
        for token in vocabulary
    ]


def _byte_level_word(token: str) -> str:
    # A text's first word has no space before it, but it has a capital.
    if not (token.startswith("Ġ") or token[:1].isupper()):
        return ""
    spelled = token.translate(_BYTE_OF_LETTER).encode("latin-1", "replace")
    return spelled.decode(errors="replace").removeprefix(" ")
