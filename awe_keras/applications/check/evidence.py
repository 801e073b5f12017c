"""Finds the few sentences that together cover a claim."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from awe_keras.applications.check import terms
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.wording import Word
from awe_keras.text.blocks import Kind

_CANDIDATES = 6
# What a term counts for when a heading or an earlier sentence supplies it.
_FROM_CONTEXT = 0.7
# A figure says little about a sentence's subject, and may be the wrong one.
_FIGURE_IN_SUBJECT = 0.3
_ONLY_A_SUBJECT = 0.6
_WORD_PAIR = 0.15
_LEAST_GAIN = 0.2
_LEAST_COSINE = 0.55

# For a term that the sources lack, their closest one and its cosine.
StandIns = Mapping[str, tuple[str, float]]


class Search:
    """Weighs sentences for some words of a claim.

    Args:
        among: The places to choose from. By default, all.
    """

    def __init__(
        self,
        index: Index,
        words: Sequence[Word],
        stand_ins: StandIns,
        among: Sequence[int] = (),
    ) -> None:
        self._index = index
        self._weights = _weights(index, words, stand_ins)
        self._subject = {
            term: weight * _FIGURE_IN_SUBJECT ** terms.is_figure(term)
            for term, weight in self._weights.items()
        }
        pairs = set(itertools.pairwise(word.term for word in words))
        self._shares = {
            place: self._shares_of(place)
            for place in among or self._candidates()
        }
        self._fits = {place: self._fit(place, pairs) for place in self._shares}

    def cover(self, most: int) -> list[int]:
        """Returns up to `most` sentences, each with the context that it needs.

        The first is the one on the claim's subject, whether or not it agrees.
        Each further one adds the most of what is still missing.
        """
        missing = dict(self._weights)
        chosen: list[int] = []
        gains = self._fits
        for _ in range(most):
            best = max(gains, key=gains.__getitem__)
            chosen += self._with_context(best, missing, chosen)
            if not (gains := self._gains(missing, chosen)):
                break
        return chosen

    def _candidates(self) -> list[int]:
        """The sentences with most of the terms, and the best one for each."""
        index = self._index
        if len(index.sentences) <= _CANDIDATES:
            return list(range(len(index.sentences)))
        scores = np.zeros(len(index.sentences) + 1)  # The last is no parent's.
        for term, weight in self._subject.items():
            scores[index.array_of(term)] += weight
        scores = scores[:-1] + _FROM_CONTEXT / 2 * scores[index.parents]
        least = max(np.partition(scores, -_CANDIDATES)[-_CANDIDATES], 1e-9)
        best = np.flatnonzero(scores >= least)
        order = np.argsort(-scores[best], kind="stable")
        found = best[order[:_CANDIDATES]].tolist()
        covered = set().union(*(index.terms[place] for place in found))
        for term in self._weights:
            if term not in covered:
                places = index.array_of(term)
                found.append(int(places[scores[places].argmax()]))
        return found or [0]

    def _shares_of(self, place: int) -> dict[str, float]:
        own, nearby = self._index.terms[place], self._index.context(place)[1]
        return {
            term: 1.0 if term in own else _FROM_CONTEXT
            for term in self._weights
            if term in own or term in nearby
        }

    def _fit(self, place: int, pairs: set[tuple[str, str]]) -> float:
        fit = _WORD_PAIR * len(pairs & self._index.pairs_at(place))
        for term, share in self._shares[place].items():
            fit += self._subject[term] * share
        if self._index.only_names_a_subject(place):
            fit *= _ONLY_A_SUBJECT
        return fit - 0.002 * len(self._index.terms[place])  # Shorter wins ties.

    def _gains(
        self, missing: Mapping[str, float], chosen: list[int]
    ) -> dict[int, float]:
        gains = {}
        for place, shares in self._shares.items() if missing else ():
            gain = 0.0
            for term, weight in missing.items():
                gain += weight * shares.get(term, 0)
            is_near = place - 1 in chosen or place + 1 in chosen
            # One shared word, far away, is a coincidence.
            if gain >= _LEAST_GAIN and (len(shares) > 1 or is_near):
                gains[place] = gain + 0.15 * self._fits[place] + 0.1 * is_near
        return gains

    def _with_context(
        self, place: int, missing: dict[str, float], chosen: list[int]
    ) -> list[int]:
        """Takes the terms that these sentences supply out of `missing`."""
        index = self._index
        found = []
        for each in [place, *index.context(place)[0]]:
            new = index.terms[each].intersection(missing)
            is_header = index.sentences[each].kind is Kind.TABLE_HEADER
            if (new or each == place or is_header) and each not in chosen:
                found.append(each)
            for term in new:
                del missing[term]
        return found


def _weights(
    index: Index, words: Sequence[Word], stand_ins: StandIns
) -> dict[str, float]:
    """How much it matters to find each term, for those that can be found."""
    weights: dict[str, float] = {}
    for word in words:
        if not word.rarity or word.term == terms.NOT:
            continue
        term, cosine = stand_ins.get(word.term) or (word.term, 1.0)
        if cosine >= _LEAST_COSINE:
            spread = 1 / math.sqrt(len(index.places[term]))
            weights[term] = word.rarity * cosine**2 * (1 + spread) / 2
    return weights
