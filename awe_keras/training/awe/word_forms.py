"""Plurals, tenses and comparatives, by rule and from WordNet's exceptions."""

import collections
import functools
import pathlib
import re

# Each part of speech's file of exceptions, and its endings.
_ENDINGS = {
    "n": ("noun.exc", ("s",)),
    "v": ("verb.exc", ("s", "ing", "ed")),
    "a": ("adj.exc", ("est", "er")),
}


class WordForms:
    """Inflects words. Only forms among `known` are given."""

    def __init__(self, folder: pathlib.Path, known: set[str]) -> None:
        self._known = known
        self._irregular = collections.defaultdict(list)
        for part, (name, endings) in _ENDINGS.items():
            for line in (folder / name).read_text("latin-1").splitlines():
                form, base, *_ = line.split()
                ending = next(filter(form.endswith, endings), endings[-1])
                self._irregular[base, part, ending].append(form)
        self._forms = functools.cache(self._find)

    def alike(
        self, first: str, second: str, part: str
    ) -> list[tuple[str, str]]:
        """Inflects two words together: both plural, both past and so on."""
        return [
            (one, other)
            for ending in (_ENDINGS[part][1] if part in _ENDINGS else ())
            for one in self._forms(first, part, ending)
            for other in self._forms(second, part, ending)
        ]

    def _find(self, base: str, part: str, ending: str) -> list[str]:
        forms = self._irregular.get((base, part, ending))
        forms = forms or [_regular(base, ending)]
        return [form for form in forms if form in self._known]


def _regular(base: str, ending: str) -> str:
    """Adds an ending by the rules of spelling.

    >>> [_regular(*each) for each in [("try", "s"), ("hope", "ing")]]
    ['tries', 'hoping']
    """
    if ending != "ing" and re.search("[^aeiou]y$", base):
        return base[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        return base + ("es" if re.search("(s|x|z|ch|sh)$", base) else "s")
    if ending == "ing" and base.endswith("ee"):
        return base + ending
    return base.removesuffix("e") + ending
