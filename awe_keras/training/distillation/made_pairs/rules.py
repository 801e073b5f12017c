"""Pairs whose labels follow from the rule that made them."""

import itertools
import random
from collections.abc import Callable, Iterator

from awe_keras.data.labels import (
    CONTRADICTION,
    ENTAILMENT,
    NEUTRAL,
    NOT_ENTAILMENT,
)
from awe_keras.data.pairs import Pairs
from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.clauses import (
    ClauseMaker,
    Example,
)
from awe_keras.training.distillation.made_pairs.edits import Editor
from awe_keras.training.distillation.made_pairs.english import Words
from awe_keras.training.distillation.made_pairs.lexicon import Lexicon

_TRIES = 40


def make(sources: list[list[Words]], count: int, seed: int) -> Pairs:
    """Returns up to `count` pairs. Each source gives about as many."""
    generator = random.Random(seed)
    examples = list(_Rules(sources, generator).examples(count))

    def written(words: Words) -> str:
        # People often leave the full stop out, on one side or both.
        return english.text_of(words, "." * (generator.random() < 0.9))

    return Pairs(
        [written(premise) for premise, _, _ in examples],
        [written(hypothesis) for _, hypothesis, _ in examples],
        [label for _, _, label in examples],
    )


class _Rules:
    def __init__(
        self, sources: list[list[Words]], generator: random.Random
    ) -> None:
        self._sources = sources
        self._random = generator
        sentences = list(itertools.chain(*sources))
        lexicon = Lexicon(sentences)
        self._nouns = lexicon.nouns
        self._edit = Editor(lexicon, generator)
        self._clauses = ClauseMaker(sentences, lexicon, self._edit, generator)

    def examples(self, count: int) -> Iterator[Example]:
        shares: dict[Callable[[Words], Example | None], int] = {
            self._identical: 10,
            self._unrelated: 8,
            self._negated: 16,
            self._renumbered: 9,
            self._swapped: 6,
            self._shortened: 10,
            self._reordered: 3,
            self._joined: 8,
            lambda _: self._clauses.example(): 30,
        }
        rules = self._random.choices([*shares], [*shares.values()], k=count)
        for rule in rules:
            tries = (rule(self._sentence()) for _ in range(_TRIES))
            if example := next(filter(None, tries), None):
                yield example

    def _sentence(self) -> Words:
        return self._random.choice(self._random.choice(self._sources))

    def _sometimes(
        self, edit: Callable[[Words], Words | None], words: Words
    ) -> Words:
        return (self._random.random() < 0.3 and edit(words)) or words

    def _either_way(self, first: Words, second: Words, label: str) -> Example:
        first, second = self._random.sample([first, second], 2)
        return first, second, label

    def _identical(self, words: Words) -> Example:
        # Some of these are negated, or a model would learn that any "not" means
        # contradiction.
        words = self._sometimes(self._edit.negated, words)
        return words, words, ENTAILMENT

    def _unrelated(self, _: Words) -> Example | None:
        sources = self._random.choices(self._sources, k=2)
        first, second = map(self._random.choice, sources)
        if self._nouns.intersection(first, second) or first == second:
            return None
        # SNLI calls two unrelated scenes a contradiction, so within one data
        # set the kind of non-entailment is left open.
        label = NOT_ENTAILMENT if sources[0] is sources[1] else NEUTRAL
        return first, self._sometimes(self._edit.negated, second), label

    def _negated(self, words: Words) -> Example | None:
        denial = self._edit.negated(
            self._sometimes(self._edit.shortened, words)
        )
        if denial is None:
            return None
        return self._either_way(words, denial, CONTRADICTION)

    def _renumbered(self, words: Words) -> Example | None:
        both = self._edit.with_two_numbers(words)
        if both is None:
            return None
        first, second = both
        if self._random.random() < 0.25:
            same = self._edit.with_digits(first) or first
            return self._either_way(first, same, ENTAILMENT)
        second = self._sometimes(self._edit.with_digits, second)
        return self._either_way(first, second, CONTRADICTION)

    def _swapped(self, words: Words) -> Example | None:
        swapped = self._edit.with_nouns_swapped(words)
        if swapped is None:
            return None
        return self._either_way(words, swapped, NOT_ENTAILMENT)

    def _shortened(self, words: Words) -> Example | None:
        shorter = self._edit.shortened(words)
        if shorter is None:
            return None
        if self._random.random() < 0.4:
            return shorter, words, NEUTRAL
        return words, shorter, ENTAILMENT

    def _reordered(self, words: Words) -> Example | None:
        moved = self._edit.reordered(words)
        return self._either_way(words, moved, ENTAILMENT) if moved else None

    def _joined(self, words: Words) -> Example | None:
        """Makes a pair by another rule, and adds a sentence to its premise."""
        rule = self._random.choice([self._identical] * 2 + [self._negated])
        example = rule(words)
        if example is None:
            return None
        other = self._sometimes(self._edit.negated, self._sentence())
        first, second = self._random.sample([example[0], other], 2)
        link = self._random.choice([[",", "and"], [",", "but"], ["."]])
        return first + link + second, example[1], example[2]
