"""Pairs that only a teacher can label: one word replaced, or roles swapped."""

import collections
import itertools
import random
from collections.abc import Iterator

import numpy as np

from awe_keras.data import labels
from awe_keras.data.pairs import UNLABELLED, Pairs
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.english import Words
from awe_keras.training.distillation.made_pairs.lexicon import Lexicon

# Short sentences are cheaper to label, and teach as much about one word.
_LONGEST = 9
_COMMON_WORDS = 25_000
_MEMBERS = 28
_NEIGHBOURS = 6
_TRIES = 4
_GENERAL_NOUNS = """
    animal mammal bird fish insect reptile pet plant tree flower fruit vegetable
    food meal meat dessert snack drink beverage alcohol grain spice vehicle car
    boat aircraft tool weapon instrument machine device appliance utensil
    container furniture seat toy garment clothing footwear jewelry fabric metal
    material liquid gas fuel building home room shop road city country person
    adult child relative parent worker professional official artist musician
    athlete scientist doctor soldier leader criminal sport game exercise dance
    music book document publication money payment illness injury medicine organ
    emotion color shape language subject science crime event celebration
    organization company school weather storm planet stone landform
    """.split()


def make(
    sources: list[list[Words]], train: Pairs, count: int, seed: int
) -> Pairs:
    """Returns up to `count` distinct pairs.

    A smaller count gives the first of the same pairs, so the teacher's cached
    answers stay useful.
    """
    generator = random.Random(seed)
    replacer = _Replacer(list(itertools.chain(*sources)), generator)
    entailed = [
        (hypothesis, premise)
        for premise, hypothesis, label in zip(
            train.premises, train.hypotheses, train.labels, strict=True
        )
        if label == labels.ENTAILMENT and len(premise.split()) <= _LONGEST
    ]
    made: dict[tuple[str, str], None] = {}
    for _ in range(_TRIES * count):
        if len(made) >= count:
            break
        draw = generator.random()
        if draw < 0.35:
            made.update(dict.fromkeys(replacer.by_category()))
        elif draw < 0.9:
            made.update(dict.fromkeys(replacer.by_neighbour()))
        elif entailed:
            made[generator.choice(entailed)] = None
    kept = list(made)[:count]
    return Pairs(
        [premise for premise, _ in kept],
        [hypothesis for _, hypothesis in kept],
        [UNLABELLED] * len(kept),
    )


class _Replacer:
    def __init__(
        self, sentences: list[Words], generator: random.Random
    ) -> None:
        self._random = generator
        lexicon = Lexicon(sentences)
        vectors = WordVectors.builtin()
        self._words = vectors.words[:_COMMON_WORDS]
        self._rows = {word: row for row, word in enumerate(self._words)}
        common = slice(_COMMON_WORDS)
        self._units = vectors.units(common)
        forms = [
            {getattr(verb, form) for verb in lexicon.verbs}
            for form in ("past", "present", "continuous")
        ]
        plurals = {
            noun
            for noun in lexicon.nouns
            if noun[:-1] in self._rows and noun.endswith("s")
        }
        self._singulars = lexicon.nouns - plurals
        self._classes = [self._singulars, plurals, lexicon.adjectives, *forms]
        self._uses: dict[str, list[Words]] = collections.defaultdict(list)
        for words in sentences:
            if len(words) <= _LONGEST and english.is_simple(words):
                for word in dict.fromkeys(words):
                    self._uses[word].append(words)
        self._replaceable = [
            word
            for word in self._uses
            if word in self._rows and any(word in c for c in self._classes)
        ]
        self._weights = list(
            itertools.accumulate(
                len(self._uses[word]) ** 0.3 for word in self._replaceable
            )
        )
        self._members = {
            noun: self._nearest(noun, self._singulars, _MEMBERS)
            for noun in _GENERAL_NOUNS
            if noun in self._rows
        }

    def by_category(self) -> Iterator[tuple[str, str]]:
        """Pairs a noun with a more general one, both ways, and a sibling."""
        general, members = self._random.choice(list(self._members.items()))
        if len(members) < 2:
            return
        member, sibling = self._random.sample(members, 2)
        used = [
            word for word in (member, sibling, general) if word in self._uses
        ]
        if used:
            specific, broad, other = self._versions(
                used[0], member, general, sibling
            )
            yield from [(specific, broad), (broad, specific), (specific, other)]

    def by_neighbour(self) -> Iterator[tuple[str, str]]:
        """Pairs a word with a similar one, often a synonym or an opposite."""
        if not self._replaceable:
            return
        (word,) = self._random.choices(
            self._replaceable, cum_weights=self._weights
        )
        kind = next(each for each in self._classes if word in each)
        if similar := self._nearest(word, kind, _NEIGHBOURS):
            both = self._versions(word, word, self._random.choice(similar))
            first, second = self._random.sample(both, 2)
            yield first, second

    def _versions(self, word: str, *others: str) -> list[str]:
        """One sentence that has `word`, with each of `others` in its place."""
        words = self._random.choice(self._uses[word])
        return [
            english.text_of([other if each == word else each for each in words])
            for other in others
        ]

    def _nearest(self, word: str, kind: set[str], count: int) -> list[str]:
        cosines = self._units @ self._units[self._rows[word]]
        rows = np.argpartition(-cosines, 10 * count)[: 10 * count]
        ordered = (self._words[row] for row in rows[np.argsort(-cosines[rows])])
        return [w for w in ordered if w in kind and w[:4] != word[:4]][:count]
