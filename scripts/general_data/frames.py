"""Fills the frames of `frames.txt`, whose first lines explain them."""

import pathlib
import random
import re
from collections.abc import Iterator, Mapping, Sequence

from awe_keras.data import labels
from awe_keras.training.distillation.made_pairs import english
from scripts.general_data.rows import Row

# Each slot's choices. A choice has one form or several.
Slots = Mapping[str, Sequence[Sequence[str]]]

_FILE = pathlib.Path(__file__).with_name("frames.txt")
_LABELS = {
    "E": labels.ENTAILMENT,
    "N": labels.NEUTRAL,
    "C": labels.CONTRADICTION,
    "X": labels.NOT_ENTAILMENT,
}
_SLOT = re.compile(r"\{([a-z]+)(\d?)(?:\.(\d))?\}")
_CHOICE = re.compile(r"\[([^][]*)\]")
_OUTER_BAR = re.compile(r"\|(?![^[]*\])")


def rows(slots: Slots, generator: random.Random) -> Iterator[Row]:
    """Yields pairs without end. `slots` holds those that the file lacks."""
    slots, weights = dict(slots), []
    groups: list[list[tuple[tuple[str, str], str]]] = []
    for line in _FILE.read_text("utf-8").splitlines():
        head, _, rest = line.partition(" ")
        if head.startswith("@"):
            slots[head[1:]] = [c.split("/") for c in _OUTER_BAR.split(rest)]
        elif head == "*":
            groups.append([])
            weights.append(int(rest.split()[1]))
        elif head not in ("", "#"):
            first, second = rest.split(" => ")
            ways = (first, second), (second, first)
            groups[-1] += zip(ways, head, strict=False)
    while True:
        sides, letter = generator.choice(*generator.choices(groups, weights))
        filler = _Filler(slots, generator)
        premise, hypothesis = (_sentence(filler.fill(each)) for each in sides)
        if not filler.has_twins:
            yield premise, hypothesis, _LABELS[letter]


class _Filler:
    def __init__(self, slots: Slots, generator: random.Random) -> None:
        self._slots = slots
        self._random = generator
        self._kept: dict[tuple[str, str], tuple[str, ...]] = {}

    @property
    def has_twins(self) -> bool:
        """Whether two slots that should differ got the same words."""
        return len(set(self._kept.values())) < len(self._kept)

    def fill(self, frame: str) -> str:
        frame = _CHOICE.sub(
            lambda found: self._random.choice(found[1].split("|")), frame
        )
        return _SLOT.sub(self._words, frame)

    def _words(self, slot: re.Match) -> str:
        name, digit, form = slot.groups()
        forms = self._kept.get((name, digit))
        if forms is None:
            # The slots within a choice are its own.
            inner = _Filler(self._slots, self._random)
            forms = tuple(
                map(inner.fill, self._random.choice(self._slots[name]))
            )
        if digit:
            self._kept[name, digit] = forms
        return forms[int(form or 0)]


def _sentence(text: str) -> str:
    text = re.sub(r" +([,;.])", r"\1", text).rstrip(" .")
    return english.text_of(text.split(), "" if text.endswith("?") else ".")
