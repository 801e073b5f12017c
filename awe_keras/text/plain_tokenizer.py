"""The tokenizer's rules in plain Python, for answering without TensorFlow."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence

import farmhash

from awe_keras.text import number_rules, token_rules, unicode_tables

# The letters that every match of a pattern starts with.
_START = re.compile(r"(?:\\b)?([a-z' ]*)(?![?*{])")
_GROUP = re.compile(r"\\(\d)")
_NUMBER = re.compile(number_rules.NUMBER, re.ASCII)
_BAD_BYTE = re.compile("[\udc80-\udcff]")

_Rewriter = Callable[[str], str]


class PlainTokenizer:
    """Gives the tokens and ids of `Tokenizer` with the same arguments.

    >>> tokenizer = PlainTokenizer(["a", "dog"], max_length=3)
    >>> tokenizer.split("A dog isn't")
    (['a', 'dog', 'is'], True)
    >>> tokenizer.look_up(["dog", "a"])
    [2, 1]
    """

    def __init__(
        self,
        vocabulary: Sequence[str] = (),
        max_length: int = token_rules.DEFAULT_MAX_LENGTH,
        version: int = 1,
    ) -> None:
        self.max_length = max_length
        self._version = version
        self._ids = _Ids(vocabulary, token_rules.rules_of(version))

    def split(self, text: str) -> tuple[list[str], bool]:
        """Returns the text's tokens, and whether it was cut."""
        max_bytes = self.max_length * token_rules.BYTES_PER_TOKEN
        is_cut, text = len(text) > max_bytes, text[:max_bytes]
        if not text.isascii():
            data = text.encode("utf-8", "surrogatepass")
            is_cut |= len(data) > max_bytes
            text = data[:max_bytes].decode("utf-8", "surrogateescape")
            text = _BAD_BYTE.sub(" ", text)
        text = _rewriters(self._version, text.isascii())[0](text)
        text = unicode_tables.case_fold(text)
        tokens = _rewriters(self._version, text.isascii())[1](text).split()
        is_cut |= len(tokens) > self.max_length
        return tokens[: self.max_length], is_cut

    def look_up(self, tokens: Iterable[str]) -> list[int]:
        return list(map(self._ids.__getitem__, tokens))


class _Ids(dict[str, int]):
    """Each word's id. Unknown words are not kept, so memory stays flat."""

    def __init__(
        self, vocabulary: Sequence[str], rules: token_rules.Rules
    ) -> None:
        self._first_unknown = len(vocabulary) + 1
        self._has_number_ids = rules.has_number_ids
        super().__init__(zip(vocabulary, range(1, self._first_unknown)))  # noqa: B905
        if self._has_number_ids:
            for number in filter(_NUMBER.fullmatch, vocabulary):
                del self[number]

    def __missing__(self, word: str) -> int:
        if self._has_number_ids and _NUMBER.fullmatch(word):
            return number_rules.id_of(float(word))
        bucket = farmhash.fingerprint64(word) % token_rules.UNKNOWN_IDS
        return self._first_unknown + bucket


@functools.cache
def _rewriters(version: int, for_ascii: bool) -> tuple[_Rewriter, _Rewriter]:
    """What to do before case folding, and after it."""
    rules = token_rules.rules_of(version)
    return (
        _rewriter(rules.before_folding, for_ascii),
        _rewriter(rules.after_folding, for_ascii),
    )


def _rewriter(steps: Sequence[token_rules.Step], for_ascii: bool) -> _Rewriter:
    compiled = [
        (
            step.only_if
            and unicode_tables.translated(step.only_if, for_ascii).search,
            [_compiled(*rewrite, for_ascii) for rewrite in step.rewrites],
        )
        for step in steps
    ]

    def rewritten(text: str) -> str:
        for is_due, rewrites in compiled:
            if not is_due or is_due(text):
                for start, replace, template in rewrites:
                    if start in text:
                        text = replace(template, text)
        return text

    return rewritten


def _compiled(
    pattern: str, replacement: str, for_ascii: bool
) -> tuple[str, Callable, str]:
    start = None if "|" in pattern else _START.match(pattern)
    return (
        start[1] if start else "",
        unicode_tables.translated(pattern, for_ascii).sub,
        _GROUP.sub(r"\\g<\1>", replacement),
    )
