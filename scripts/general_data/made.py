"""All the pairs that are made from text, and how many of each kind."""

import collections
import itertools
import pathlib
import random
from collections.abc import Mapping, Sequence

from awe_keras.data.labels import ENTAILMENT
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training.awe import wordnet
from awe_keras.training.distillation.made_pairs import english, kinds, rules
from scripts.general_data import (
    claims,
    frames,
    passages,
    questions,
    rows,
    slots,
    sources,
)
from scripts.general_data.rows import Row

_COUNTS = {
    "frames": 85_000,
    "edited_claims": 65_000,
    "other_sentences": 5000,
    "rules": 20_000,
    "word_groups": 8000,
    "questions": 10_000,
}
_PLAIN_SETS = ("multinli", "snli", "lingnli", "new_protocols", "wanli", "fever")
_SENTENCES_A_SET = 25_000
_FACTS_A_TEXT = 8000
_COMMON_WORDS = 20_000
# Related words that are this far apart are related in a rare sense.
_LOWEST_COSINE = {
    wordnet.SYNONYM: 0.45,
    wordnet.HYPERNYM: 0.25,
    wordnet.ANTONYM: 0.2,
    wordnet.SIBLING: 0.3,
}


def plain_sentences(
    pools: Mapping[str, list[Row]], generator: random.Random
) -> list[list[english.Words]]:
    drawn = (
        sources.sample(pools[name], _SENTENCES_A_SET, generator)
        for name in _PLAIN_SETS
    )
    found = ([english.words_of(row[1]) for row in part] for part in drawn)
    return [
        [words for words in part if 3 <= len(words) <= 16] for part in found
    ]


def made_rows(
    pools: Mapping[str, list[Row]],
    genres: Sequence[list[passages.Document]],
    wordnet_dir: pathlib.Path,
    generator: random.Random,
) -> dict[str, list[Row]]:
    plain = plain_sentences(pools, generator)
    related = _sure_pairs(wordnet_dir)
    documents = list(itertools.chain(*genres))
    sentences = list(dict.fromkeys(itertools.chain(*documents)))
    facts = [
        row
        for name in _PLAIN_SETS
        for row in sources.sample(pools[name], _SENTENCES_A_SET, generator)
        if row[2] == ENTAILMENT and rows.length(row) <= 45
    ]
    for genre in genres:
        facts += sources.sample(
            list(passages.facts(genre, generator)), _FACTS_A_TEXT, generator
        )
    fillers = slots.slots_of(
        list(itertools.chain(*plain)), sentences, related, generator
    )
    seed = generator.getrandbits(31)
    asked = questions.about_subjects(
        sources.sample(sentences, len(sentences), generator), generator
    )
    makers = {
        "frames": frames.rows(fillers, generator),
        "edited_claims": claims.Editor(facts, related, generator).rows(),
        "other_sentences": passages.elsewhere(documents, generator),
        "rules": rows.rows_of(rules.make(plain, _COUNTS["rules"], seed)),
        "word_groups": rows.rows_of(
            kinds.make(plain, _COUNTS["word_groups"], seed)
        ),
        "questions": (questions.marked(row, generator) for row in asked),
    }
    return {
        name: list(itertools.islice(makers[name], count))
        for name, count in _COUNTS.items()
    }


def _sure_pairs(wordnet_dir: pathlib.Path) -> list[wordnet.WordPair]:
    """Pairs that can replace each other without a look at the sentence."""
    vectors = WordVectors.builtin()
    words = vectors.words[:_COMMON_WORDS]
    units = dict(zip(words, vectors.units(slice(_COMMON_WORDS)), strict=True))
    pairs = [
        p
        for p in wordnet.word_pairs(wordnet_dir, words)
        if p.relation in _LOWEST_COSINE
    ]
    parts = collections.defaultdict(set)
    for pair in pairs:
        parts[pair.first].add(pair.part)
    grammar = set(words[:110])
    return [
        pair
        for pair in pairs
        if len(parts[pair.first]) == 1
        and grammar.isdisjoint((pair.first, pair.second))
        and units[pair.first] @ units[pair.second]
        >= _LOWEST_COSINE[pair.relation]
    ]
