"""Applies the tokenizer's rewrites to a Python string."""

import functools
import re
from collections.abc import Callable, Sequence

import re2

from awe_keras._utils import forks
from awe_keras.text import token_rules, unicode_tables

_GROUP = re.compile(r"\\(\d)")


class Rewriter:
    """Applies the rewrites of `steps` to a text, in their order.

    A text matches only a few of the many patterns. RE2 finds those in one pass,
    where Python's `re` would need a pass for each pattern. The replacing is
    then left to `re`, which is quicker at it.
    """

    def __init__(self, steps: Sequence[token_rules.Step]) -> None:
        self._patterns = re2.Set.SearchSet()
        # Both are keyed by a pattern's place in the set. A condition is the
        # place of the step's `only_if` pattern, or -1 if the step has none.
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
        # A rewrite can create or remove matches, so each is followed by a new
        # search. `last` is the place of the latest rewrite that was applied.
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
    # Each of these ways is several times quicker than a template of `re`.
    if "\\" not in replacement:
        return functools.partial(compiled.sub, replacement)
    if replacement == r" \0 " and not compiled.groups:
        split = re.compile(f"({compiled.pattern})", compiled.flags).split
        return lambda text: " ".join(split(text))
    form = _GROUP.sub(r"{\1}", replacement).format
    return functools.partial(
        compiled.sub, lambda match: form(match[0], *match.groups(""))
    )
