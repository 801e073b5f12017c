"""Clauses, names and words from real text, for the frames' slots."""

import collections
import random
import re
from collections.abc import Iterable, Sequence

from awe_keras.training.awe import wordnet
from awe_keras.training.distillation.made_pairs import english
from awe_keras.training.distillation.made_pairs.english import Words
from awe_keras.training.distillation.made_pairs.lexicon import Lexicon
from scripts.general_data.frames import Slots

_VERB = "is|are|was|were|will|can"
_CLAUSE = re.compile(rf"((?:[\w']+ ){{1,4}}?)({_VERB}) ((?:[\w']+ ?){{1,5}})")
_UNSURE = re.compile(r"\b(some|many|may|might|could|would|should|said|and)\b")
_NAME = re.compile(r"^([A-Z][a-z]+) (?:[A-Z]\w+ )+\(born")
_PLACE = re.compile(r"\b(?:in|from|near) ([A-Z][a-z]+), [A-Z]")


def slots_of(
    sentences: Sequence[Words],
    texts: Sequence[str],
    related: Sequence[wordnet.WordPair],
    generator: random.Random,
) -> Slots:
    """Takes plain sentences, and longer texts with names in them."""
    lexicon = Lexicon(sentences)
    plain = (" ".join(w) for w in sentences if english.is_simple(w))
    clauses = [
        (found[1].strip(), found[2], found[3])
        for text in plain
        if (found := _CLAUSE.fullmatch(text)) and not _UNSURE.search(text)
    ]
    nouns = sorted(word for word in lexicon.nouns if not word.endswith("s"))
    plurals = [p for p in map(english.with_s, nouns) if lexicon.counts[p] > 2]
    adjectives = sorted(w for w in lexicon.adjectives if lexicon.counts[w] > 4)
    kinds = [
        (pair.first, pair.second)
        for pair in related
        if (pair.relation, pair.part) == (wordnet.HYPERNYM, "n")
    ]

    def narrowed(
        words: Sequence[str], is_plural: bool
    ) -> list[tuple[str, str]]:
        found = [k for k in kinds if k[1].endswith("s") == is_plural]
        wide = generator.choices(words, k=len(found) // 2)
        return found + [
            (f"{generator.choice(adjectives)} {w}", w) for w in wide
        ]

    return {
        "clause": [(f"{s} {v} {r}", f"{s} {v} not {r}") for s, v, r in clauses],
        "question": [(f"{s} {v} {r}", f"{v} {s} {r}") for s, v, r in clauses],
        "does": [
            (f"{verb} {rest}", f"{verb} not {rest}")
            for _, verb, rest in clauses
            if verb not in ("is", "was")
        ],
        "do": _each(r for _, verb, r in clauses if verb in ("will", "can")),
        "verb": [
            (verb.base, verb.past, verb.participle, verb.present)
            for verb in lexicon.transitive_verbs
        ],
        "noun": _each(nouns),
        "plural": _each(plurals),
        "adjective": _each(adjectives),
        "kind": narrowed(nouns, is_plural=False),
        "kinds": narrowed(plurals, is_plural=True),
        "opposite": [
            (pair.first, pair.second)
            for pair in related
            if (pair.relation, pair.part) == (wordnet.ANTONYM, "a")
        ],
        "name": _found(_NAME, texts),
        "place": _found(_PLACE, texts),
        "year": _each(range(1900, 2031)),
        "date": _each(range(1, 29)),
        "hour": _each(range(1, 12)),
        "small": _each(range(2, 60)),
        "number": _each(
            count * scale
            for count in range(2, 99)
            for scale in (1, 1, 1, 5, 100)
        ),
    }


def _each(values: Iterable[object]) -> list[tuple[str]]:
    return [(str(value),) for value in values]


def _found(pattern: re.Pattern, texts: Sequence[str]) -> list[tuple[str]]:
    return _each(
        collections.Counter(n for t in texts for n in pattern.findall(t))
    )
