"""Pairs training hypotheses with other premises, for a teacher to label."""

import collections
import itertools
import re
from collections.abc import Iterator, Sequence

import numpy as np
import scipy.sparse

from awe_keras.data.pairs import UNLABELLED, Pairs
from awe_keras.text.vectors.word_vectors import WordVectors

_WORD = re.compile(r"\w+")
# Short premises are cheaper to label.
_LONGEST = 24
_MOST_PREMISES = 100_000
_CHUNK_ROWS = 256
# Below this the two sentences are merely unrelated, which a rule can label.
_LOWEST_COSINE = 0.7
# Rare words say more about a sentence's topic. A word that makes up this share
# of the text counts half as much as a very rare one.
_HALF_WEIGHT_SHARE = 0.003


def make(train: Pairs, count: int, seed: int) -> Pairs:
    """Returns up to `count` new pairs.

    Each one joins a row's hypothesis to the most similar premise that it is not
    yet paired with. A smaller count gives the first of the same pairs, so the
    teacher's cached answers stay useful.
    """
    made = list(itertools.islice(_pairs(train, seed), count))
    return Pairs(
        [premise for premise, _ in made],
        [hypothesis for _, hypothesis in made],
        [UNLABELLED] * len(made),
    )


def _pairs(train: Pairs, seed: int) -> Iterator[tuple[str, str]]:
    train = train.take(np.random.default_rng(seed).permutation(len(train)))
    short = (each for each in train.premises if len(each.split()) <= _LONGEST)
    pool = list(dict.fromkeys(short))[:_MOST_PREMISES]
    if not pool:
        return
    places = {premise: place for place, premise in enumerate(pool)}
    taken = collections.defaultdict(list)
    for premise, hypothesis in zip(
        train.premises, train.hypotheses, strict=True
    ):
        if premise in places:
            taken[hypothesis].append(places[premise])

    topics = _Topics(pool)
    candidates = topics.of(pool)
    for start in range(0, len(train), _CHUNK_ROWS):
        rows = slice(start, start + _CHUNK_ROWS)
        hypotheses = train.hypotheses[rows]
        queries = _units(
            topics.of(train.premises[rows]) + topics.of(hypotheses)
        )
        for hypothesis, cosines in zip(
            hypotheses, queries @ candidates.T, strict=True
        ):
            cosines[taken[hypothesis]] = -1
            if cosines[best := int(cosines.argmax())] >= _LOWEST_COSINE:
                taken[hypothesis].append(best)
                yield pool[best], hypothesis


class _Topics:
    """Gives a sentence a unit vector: a weighted sum of its words' vectors."""

    def __init__(self, texts: Sequence[str]) -> None:
        vectors = WordVectors.builtin()
        self._rows = {word: row for row, word in enumerate(vectors.words)}
        uses = self._counts(texts).sum(axis=0)
        half = _HALF_WEIGHT_SHARE * max(uses.sum(), 1)
        weights = (half / (half + uses)).astype("float32")
        self._vectors = vectors.units() * weights[:, None]

    def of(self, texts: Sequence[str]) -> np.ndarray:
        return _units(self._counts(texts) @ self._vectors)

    def _counts(self, texts: Sequence[str]) -> scipy.sparse.csr_array:
        found = [
            (place, self._rows[word])
            for place, text in enumerate(texts)
            for word in _WORD.findall(text.lower())
            if word in self._rows
        ]
        places = np.array(found, int).reshape(-1, 2).T
        return scipy.sparse.csr_array(
            (np.ones(len(found), "float32"), places),
            shape=(len(texts), len(self._rows)),
        )


def _units(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1), 1e-12)[:, None]
