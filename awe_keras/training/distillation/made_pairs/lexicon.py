"""Word classes, guessed from where words stand in the training sentences."""

import collections
import dataclasses
from collections.abc import Iterable, Sequence

from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.english import Words

_FEWEST_USES = 2
_LOWEST_SHARE = 0.2
_FUNCTION_WORDS = (
    english.DETERMINERS
    | english.LINKS
    | english.SUBORDINATORS
    | english.NEGATIONS
    | english.AUXILIARIES
    | english.NUMBER_WORDS.keys()
)
_AFTER_NOUNS = english.LINKS | english.AUXILIARIES | {""}


@dataclasses.dataclass(frozen=True)
class Verb:
    base: str
    present: str
    past: str
    participle: str
    continuous: str


class Lexicon:
    """The nouns, adjectives, names and verbs of some sentences.

    Its lists are sorted, so that the same seed draws the same words from them.
    """

    def __init__(self, sentences: Sequence[Words]) -> None:
        self.counts = collections.Counter(w for s in sentences for w in s)
        triples = [
            triple
            for words in sentences
            for triple in zip(words, words[1:], [*words[2:], ""], strict=False)
        ]
        determined = [t for t in triples if t[0] in english.DETERMINERS]
        self.nouns = self._usual(
            word for _, word, after in determined if after in _AFTER_NOUNS
        )
        self.adjectives = (
            self._usual(w for _, w, after in determined if after in self.nouns)
            - self.nouns
        )
        self.names = sorted(
            {
                word
                for before, word, after in triples
                if word.istitle()
                and word.isalpha()
                and before.islower()
                and before not in _FUNCTION_WORDS - {"and", "that", "when"}
                and after.islower()
                and self.counts[word] > self.counts[word.lower()]
            }
        )
        continuous = sorted(
            word
            for word, count in self.counts.items()
            if word.endswith("ing") and word.islower() and count >= _FEWEST_USES
        )
        self.verbs = [verb for w in continuous if (verb := self._verb(w))]
        with_object = collections.Counter(
            word for _, word, after in triples if after in english.DETERMINERS
        )
        self.transitive_verbs = [
            verb
            for verb in self.verbs
            if english.SYMMETRIC.isdisjoint(forms := dataclasses.astuple(verb))
            and sum(with_object[form] for form in forms[1:])
            >= _LOWEST_SHARE * sum(self.counts[form] for form in forms[1:])
        ]

    def _usual(self, uses: Iterable[str]) -> set[str]:
        """Returns the words that are used in this way fairly often."""
        return {
            word
            for word, count in collections.Counter(uses).items()
            if count >= max(_FEWEST_USES, _LOWEST_SHARE * self.counts[word])
            and word.isalpha()
            and word.islower()
            and word not in _FUNCTION_WORDS
        }

    def _verb(self, continuous: str) -> Verb | None:
        stem = continuous.removesuffix("ing")
        spellings = [stem, stem + "e"]
        if stem[-2:-1] == stem[-1:]:
            spellings.append(stem[:-1])
        base = max(spellings, key=self.counts.__getitem__)
        regular = english.with_s(stem).removesuffix("s")
        regular = (regular if regular.endswith("ie") else stem + "e") + "d"
        past, participle = english.IRREGULAR_VERBS.get(base, (regular, regular))
        if len(base) < 3 or not self.counts[base] or not self.counts[past]:
            return None
        return Verb(base, english.with_s(base), past, participle, continuous)
