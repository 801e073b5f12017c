"""Edits of one sentence whose effect on its meaning is certain.

An edit returns None if it does not fit the sentence.
"""

import random

from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.english import Words
from awe_keras.training.distillation.made_pairs.lexicon import Lexicon

_CONTRACTED = {"can": "can't", "will": "won't"}
_SHORTEST_REST = 3


class Editor:
    def __init__(self, lexicon: Lexicon, generator: random.Random) -> None:
        self._lexicon = lexicon
        self._random = generator
        self._finite = {
            form: (helper, verb.base)
            for verb in lexicon.verbs
            for helper, form in (("does", verb.present), ("did", verb.past))
            if form not in lexicon.nouns
        }
        self._participles = {verb.participle for verb in lexicon.verbs}

    def negated(self, words: Words) -> Words | None:
        if english.is_negated(words):
            return None
        for place, word in enumerate(words):
            if word in english.SUBORDINATORS or word == "some":
                return None
            rest = words[place + 1 :]
            if place and (denials := self._denials(word, rest)):
                if words[0] in ("a", "an") and self._random.random() < 0.15:
                    return ["no", *words[1:]]
                return words[:place] + self._random.choice(denials)
        return None

    def _denials(self, word: str, rest: Words) -> list[Words]:
        """Returns the ways to negate `word` and the rest, if it is a verb."""
        after = rest[0] if rest else ""
        if word in english.AUXILIARIES or (
            word in english.PERFECT and after in self._participles | {"been"}
        ):
            short = _CONTRACTED.get(word, word + "n't")
            starts = [[word, "not"], [word, "not"], [short], [short]]
            starts.append([word, "never"])
        elif word in ("has", "had") or (
            word in self._finite and after not in ("by", "and")
        ):
            helper = "did" if word == "had" else "does"
            helper, base = self._finite.get(word, (helper, "have"))
            starts = [[helper, "not", base], [helper + "n't", base]]
            starts.append(["never", word])
        else:
            return []
        denials = [start + rest for start in starts]
        if after in ("a", "an", "some"):
            denials.append([word, "no", *rest[1:]])
        return denials

    def with_two_numbers(self, words: Words) -> tuple[Words, Words] | None:
        """Returns the sentence twice, with different numbers in one place."""
        place = self._place_of_number(words)
        if place is None:
            return None
        if words[place] in english.NUMBER_WORDS:
            choices = list(english.NUMBER_WORDS)[: self._random.choice([9, 26])]
        else:
            value = int(words[place])
            spread = range(max(2, value - 30), value + 31)
            scaled = [value * factor for factor in (2, 3, 5, 10) if value > 1]
            choices = list(map(str, dict.fromkeys([*spread, *scaled * 2])))
        first, second = (
            _replaced(words, place, number)
            for number in self._random.sample(choices, 2)
        )
        return first, second

    def with_digits(self, words: Words) -> Words | None:
        place = self._place_of_number(words)
        if place is None or words[place] not in english.NUMBER_WORDS:
            return None
        return _replaced(words, place, english.NUMBER_WORDS[words[place]])

    def _place_of_number(self, words: Words) -> int | None:
        places = [
            place
            for place, word in enumerate(words)
            if word in english.NUMBER_WORDS
            or (word.isdigit() and len(word) < 7)
        ]
        is_exact = english.APPROXIMATIONS.isdisjoint(words)
        if places and is_exact and english.is_simple(words):
            return self._random.choice(places)
        return None

    def with_nouns_swapped(self, words: Words) -> Words | None:
        """Swaps the subject's noun with a later noun."""
        nouns = self._lexicon.nouns
        places = [
            place
            for place, word in enumerate(words)
            if word in nouns and nouns.isdisjoint(words[place + 1 : place + 2])
        ]
        if len(places) < 2 or places[0] > 3:
            return None
        first, second = places[0], self._random.choice(places[1:3])
        between = words[first + 1 : second]
        has_verb = any(w in self._finite or w.endswith("ing") for w in between)
        if (
            not has_verb
            or words[first] == words[second]
            or not english.SYMMETRIC.isdisjoint(between)
        ):
            return None
        swapped = _replaced(words, first, words[second])
        return _replaced(swapped, second, words[first])

    def shortened(self, words: Words) -> Words | None:
        """Drops an adjective, or the phrase at the end."""
        if not english.is_simple(words):
            return None
        choices = [
            words[:place] + words[place + 1 :]
            for place in range(1, len(words) - 1)
            if words[place] in self._lexicon.adjectives
            and words[place - 1] in english.DETERMINERS
            and words[place + 1] in self._lexicon.nouns
        ]
        if place := self.last_phrase(words):
            choices += [words[:place]] * 2
        return self._random.choice(choices) if choices else None

    def reordered(self, words: Words) -> Words | None:
        """Moves the phrase at the end to the front."""
        place = self.last_phrase(words)
        if place is None or not english.is_simple(words):
            return None
        return [*words[place:-1], words[-1] + ",", *words[:place]]

    def last_phrase(self, words: Words) -> int | None:
        """Returns where a closing phrase such as "in the park" begins."""
        for place in range(max(_SHORTEST_REST, len(words) - 4), len(words) - 1):
            if (
                words[place] in english.PREPOSITIONS
                and words[place - 1] not in english.AUXILIARIES | english.LINKS
                and words[-1] in self._lexicon.nouns
                and english.AUXILIARIES.isdisjoint(words[place:])
            ):
                return place
        return None


def _replaced(words: Words, place: int, word: str) -> Words:
    return [*words[:place], word, *words[place + 1 :]]
