"""Small edits that keep a true claim true, or that break it."""

import collections
import random
import re
from collections.abc import Iterator, Sequence

from awe_keras.data.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
)
from awe_keras.training.awe import wordnet
from awe_keras.training.distillation.made_pairs import english
from scripts.general_data import quantities
from scripts.general_data.rows import Row

_WORD = re.compile(r"(?<![\w'’-])[a-z]{3,}(?![\w'’-])")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_HELPER = re.compile(
    r"\b(is|are|was|were|will|can|should|must|(?:has|have)(?= been))\b"
)
_DENIAL = re.compile(
    r"\b(is|are|was|were|will|can|should|does|do|did|has|have)"
    r" ?(?:not|n't|never)\b"
)
_TAIL = re.compile(
    r" (?:in|for|with|during|because|after|at|to help) [\w ]{8,40}(?=\.$)"
)
_LABELS = {
    wordnet.SYNONYM: ENTAILMENT,
    wordnet.HYPERNYM: ENTAILMENT,
    wordnet.ANTONYM: CONTRADICTION,
    wordnet.SIBLING: NOT_ENTAILMENT,
}
_TRIES = 60


class Editor:
    """Makes pairs from `facts`, which are entailments."""

    def __init__(
        self,
        facts: Sequence[Row],
        related: Sequence[wordnet.WordPair],
        generator: random.Random,
    ) -> None:
        self._facts = facts
        self._numbered = [f for f in facts if quantities.NUMBER.search(f[1])]
        self._random = generator
        self._names = [n for _, h, _ in facts for n in _NAME.findall(h)]
        self._tails = [t for _, h, _ in facts for t in _TAIL.findall(h)]
        self._related = collections.defaultdict(list)
        for pair in related:
            self._related[pair.first, pair.relation].append(pair.second)

    def rows(self) -> Iterator[Row]:
        """Yields pairs without end."""
        shares = {
            lambda p, h: (p, h, ENTAILMENT): 12,
            lambda p, h: self._replaced(p, h, wordnet.SYNONYM): 8,
            lambda p, h: self._replaced(p, h, wordnet.HYPERNYM): 12,
            lambda p, h: self._replaced(p, h, wordnet.ANTONYM): 10,
            lambda p, h: self._replaced(p, h, wordnet.SIBLING): 4,
            self._negated: 5,
            self._renamed: 6,
            self._extended: 5,
            self._with_another_of_its_numbers: 3,
            self._with_bound: 35,
        }
        while True:
            (edit,) = self._random.choices([*shares], [*shares.values()])
            facts = self._numbered if edit == self._with_bound else self._facts
            tries = (
                edit(*self._random.choice(facts)[:2]) for _ in range(_TRIES)
            )
            if row := next(filter(None, tries), None):
                yield row

    def _with_bound(self, premise: str, hypothesis: str) -> Row | None:
        return quantities.edited(premise, hypothesis, self._random)

    def _replaced(
        self, premise: str, hypothesis: str, relation: str
    ) -> Row | None:
        own = _WORD.findall(premise)
        words = [
            word
            for word in _WORD.findall(hypothesis)
            if own.count(word) == 1 and (word, relation) in self._related
        ]
        is_simple = english.is_simple(hypothesis.lower().split())
        if not words or not (is_simple or relation == wordnet.SYNONYM):
            return None
        old = self._random.choice(words)
        new = self._random.choice(self._related[old, relation])
        if new in own:
            return None
        if relation == wordnet.HYPERNYM and self._random.random() < 0.35:
            return _swapped(premise, old, new), hypothesis, NEUTRAL
        return premise, _swapped(hypothesis, old, new), _LABELS[relation]

    def _negated(self, premise: str, hypothesis: str) -> Row | None:
        words = hypothesis.lower().split()
        if not english.SUBORDINATORS.isdisjoint(words) or "some" in words:
            return None
        if english.is_negated(words):
            edited = _DENIAL.sub(r"\1", hypothesis, count=1)
        else:
            edited = _HELPER.sub(r"\1 not", hypothesis, count=1)
        return (
            (premise, edited, CONTRADICTION) if edited != hypothesis else None
        )

    def _renamed(self, premise: str, hypothesis: str) -> Row | None:
        names = [name for name in _NAME.findall(hypothesis) if name in premise]
        if not names:
            return None
        old = self._random.choice(names)
        # Names in one list can stand for each other, so those are left alone.
        others = [
            name
            for name in _NAME.findall(premise)
            if not re.search(f"(and|or|,) {name}|{name}(,| and| or)", premise)
        ]
        new = self._random.choice([*others, self._random.choice(self._names)])
        if set(new.split()) & set(hypothesis.split()) or old in new:
            return None
        return premise, hypothesis.replace(old, new, 1), NOT_ENTAILMENT

    def _extended(self, premise: str, hypothesis: str) -> Row | None:
        tail = self._random.choice(self._tails)
        if tail.split()[-1] in premise or english.is_negated(
            hypothesis.split()
        ):
            return None
        return premise, f"{hypothesis.rstrip('.')}{tail}.", NEUTRAL

    def _with_another_of_its_numbers(
        self, premise: str, hypothesis: str
    ) -> Row | None:
        given, claimed = (
            quantities.NUMBER.findall(t) for t in (premise, hypothesis)
        )
        swaps = [
            (old, new)
            for old in claimed
            for new in given
            if old in given and old != new and abs(len(old) - len(new)) < 2
        ]
        if not swaps:
            return None
        edited = _swapped(hypothesis, *self._random.choice(swaps))
        return premise, edited, NOT_ENTAILMENT


def _swapped(text: str, old: str, new: str) -> str:
    def written(found: re.Match) -> str:
        return f"{english.article_for(new)} {new}" if found[1] else new

    pattern = rf"(\ban? )?(?<![\w$]){re.escape(old)}\b"
    return re.sub(pattern, written, text, count=1)
