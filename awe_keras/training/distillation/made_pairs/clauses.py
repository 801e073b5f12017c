"""Makes pairs on who did what to whom, from the training text's words."""

import collections
import random
from collections.abc import Sequence
from typing import Any

from awe_keras.data import labels
from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.edits import Editor
from awe_keras.training.distillation.made_pairs.english import Words
from awe_keras.training.distillation.made_pairs.lexicon import Lexicon, Verb

Example = tuple[Words, Words, str]

_DOUBTS = (["maybe"], ["perhaps"], ["they", "hope"], ["we", "wonder", "if"])


class ClauseMaker:
    def __init__(
        self,
        sentences: Sequence[Words],
        lexicon: Lexicon,
        editor: Editor,
        generator: random.Random,
    ) -> None:
        self._random = generator
        self._verbs = lexicon.transitive_verbs
        self._names = lexicon.names
        self._adjectives = sorted(lexicon.adjectives)
        subjects = collections.Counter(
            words[1] for words in sentences if words[0] in ("a", "an", "the")
        )
        # Common subjects come up more often, which makes likelier clauses.
        self._nouns = [
            noun
            for noun, count in subjects.items()
            if noun in lexicon.nouns and not noun.endswith("s")
            for _ in range(count.bit_length() ** 2)
        ]
        self._phrases = [
            words[place:]
            for words in sentences
            if (place := editor.last_phrase(words))
        ]

    def example(self) -> Example | None:
        """Makes two clauses of the same words, whose roles may differ."""
        if len(self._nouns) < 3 or not self._verbs:
            return None
        choose = self._random.choice
        doer, target, other = map(
            self._party, self._random.sample(self._nouns, 3)
        )
        if doer == target or other in (doer, target):
            return None
        verb = choose(self._verbs)
        active, passive = choose(_voices(verb))
        tail = choose([[], [], choose(self._phrases or [[]])])
        fact = doer + active + target
        facts = [fact, fact, fact, target + passive + doer]
        reverses = [target + active + doer] * 3 + [doer + passive + target]
        link = [choose(["near", "behind", "beside"])]
        attached = doer + link + other + active + target
        giving = [*active, "the", choose(self._nouns), choose(["to", "for"])]
        # A weight, the premise, the hypothesis, and whether it follows.
        kinds: list[tuple[Any, ...]] = [
            (5, choose(facts), choose(reverses), False),
            (1, doer + giving + target, target + giving + doer, False),
            (2, *self._random.sample(facts[2:], 2), True),
            (1, choose(facts), choose(facts), True),
            (
                1,
                [*fact, "and", *other],
                doer + active + other + ["and"] + target,
                True,
            ),
            (1, attached, fact, True),
            (1, attached, other + active + target, False),
            (1, fact, other + active + target, False),
            (1, choose(_DOUBTS) + fact, fact, False),
        ]
        ((_, premise, hypothesis, follows),) = self._random.choices(
            kinds, [kind[0] for kind in kinds]
        )
        label = labels.ENTAILMENT if follows else labels.NOT_ENTAILMENT
        return premise + tail, hypothesis + choose([tail, tail, []]), label

    def _party(self, noun: str) -> Words:
        draw = self._random.random()
        if draw < 0.25 and self._names:
            return [self._random.choice(self._names)]
        determiner = self._random.choice(
            ["the"] * 5 + sorted(english.DETERMINERS)
        )
        if draw > 0.85 and self._adjectives:
            return [determiner, self._random.choice(self._adjectives), noun]
        return [determiner, noun]


def _voices(verb: Verb) -> list[tuple[Words, Words]]:
    """The verb in several tenses, active and passive."""
    done = [verb.participle, "by"]
    return [
        *[([verb.past], ["was", *done])] * 3,
        ([verb.present], ["is", *done]),
        (["is", verb.continuous], ["is", "being", *done]),
        (["has", verb.participle], ["has", "been", *done]),
        (["will", verb.base], ["will", "be", *done]),
    ]
