"""Applies the tokenizer's rewrites to a Python string."""

import functools
import re
from collections.abc import Callable, Sequence

import re2

from awe_keras._utils import forks
from awe_keras.text import token_rules, unicode_tables

_GROUP = re.compile(r"\\(\d)")


class Rewriter:
    """One pass of RE2 finds the few patterns, of many, that a text matches.

    Python's `re` would need a pass for each, but it is the quicker to replace.
    """

    def __init__(self, steps: Sequence[token_rules.Step]) -> None:
        self._patterns = re2.Set.SearchSet()
        # By a pattern's place in the set: what it does, and only if what.
        self._rewrites: dict[int, tuple[str, str]] = {}
        self._conditions: dict[int, int] = {}
        for step in steps:
            condition = self._patterns.Add(step.only_if) if step.only_if else -1
            for pattern, replacement in step.rewrites:
                place = self._patterns.Add(pattern)
                self._rewrites[place] = pattern, replacement
                self._conditions[place] = condition
        self._patterns.Compile()
        self._end = max(self._rewrites)

    def __call__(self, text: str) -> str:
        with forks.held_off():
            return self._rewritten(text)

    def _rewritten(self, text: str) -> str:
        last, met = -1, {-1}
        while last < self._end and (found := self._patterns.Match(text)):
            for place in sorted(found):
                if place <= last:
                    continue
                if place not in self._rewrites:
                    met.add(place)
                elif self._conditions[place] in met:
                    rewrite = _compiled(*self._rewrites[place], text.isascii())
                    last, text = place, rewrite(text)
                    break
            else:
                break
        return text


@functools.cache
def _compiled(
    pattern: str, replacement: str, for_ascii: bool
) -> Callable[[str], str]:
    compiled = unicode_tables.translated(pattern, for_ascii)
    # This is several times quicker than a template of `re`.
    form = _GROUP.sub(r"{\1}", replacement).format
    return functools.partial(
        compiled.sub, lambda match: form(match[0], *match.groups(""))
    )
