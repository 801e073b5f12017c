"""Training sentences with one word replaced from the groups in `kinds.txt`."""

import collections
import itertools
import pathlib
import random

from awe_keras.data.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
)
from awe_keras.data.pairs import Pairs
from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.english import Words

_FILE = pathlib.Path(__file__).with_name("kinds.txt")
_LONGEST = 16
_UNCOUNTED = frozenset(
    """
        food meat furniture clothing jewelry fabric metal fuel music
        """.split()
)


class _Groups:
    """Related word pairs, each with the other words of its group."""

    def __init__(self) -> None:
        self.general: list[tuple[str, str, Words]] = []
        self.siblings: list[tuple[Words, str]] = []
        self.synonyms: list[Words] = []
        for line in _FILE.read_text(encoding="utf-8").splitlines():
            first, second, *rest = line.split()
            if first == "=":
                self.synonyms.append([second, *rest])
            elif first == "-":
                self.siblings.append(([second, *rest], CONTRADICTION))
            elif first != "#":
                self.general += [(word, first, rest) for word in rest]
                label = CONTRADICTION if second == ">" else NOT_ENTAILMENT
                self.siblings.append((rest, label))
        # A poodle is a dog, so also a mammal and an animal.
        for word, kind, group in self.general:
            self.general += [
                (word, wider, group)
                for narrower, wider, _ in self.general
                if narrower == kind
            ]
        self.follows = {(word, kind) for word, kind, _ in self.general}
        self.sibling_weights = [len(group) for group, _ in self.siblings]

    def draw(self, generator: random.Random) -> tuple[str, str, str, Words]:
        """Returns two words, their label, and the words of their group."""
        chance = generator.random()
        if chance < 0.65:
            word, kind, group = generator.choice(self.general)
            if chance < 0.42:
                return word, kind, ENTAILMENT, group
            return kind, word, NEUTRAL, group
        if chance < 0.72:
            group, label = generator.choice(self.synonyms), ENTAILMENT
        else:
            ((group, label),) = generator.choices(
                self.siblings, self.sibling_weights
            )
        first, second = generator.sample(group, 2)
        if (first, second) in self.follows:
            label = ENTAILMENT
        return first, second, label, group


def make(sources: list[list[Words]], count: int, seed: int) -> Pairs:
    """Returns up to `count` pairs, which differ in one word."""
    generator = random.Random(seed)
    groups = _Groups()
    uses = collections.defaultdict(list)
    for words in itertools.chain(*sources):
        if len(words) <= _LONGEST and english.is_simple(words):
            for place, word in enumerate(words):
                uses[word].append((words, place))
    made = Pairs([], [], [])
    for _ in range(count):
        first, second, label, group = groups.draw(generator)
        if framed := [word for word in (first, second, *group) if word in uses]:
            words, place = generator.choice(uses[generator.choice(framed)])
            made.premises.append(_with_word(words, place, first))
            made.hypotheses.append(_with_word(words, place, second))
            made.labels.append(label)
    return made


def _with_word(words: Words, place: int, word: str) -> str:
    before = words[:place]
    if word in _UNCOUNTED and before[-1:] in (["a"], ["an"]):
        before = [*before[:-1], "some"]
    return english.text_of([*before, word, *words[place + 1 :]])
