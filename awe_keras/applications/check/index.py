"""The sentences of some sources, read once for all claims."""

import collections
import functools
import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from awe_keras.applications.check import lexicon, terms, windows, wording
from awe_keras.applications.check.verdicts import Passage
from awe_keras.applications.check.wording import Word
from awe_keras.text import sentences
from awe_keras.text.blocks import Kind

_PRONOUNS = frozenset(
    terms.terms_of(
        "he she it they his her its their him them this these those that such"
    )
)
_OPENING_WORDS = 4
_FARTHEST_ANTECEDENT = 3
# Each heading adds to the work for every sentence under it.
_MOST_HEADINGS = 4


class Index:
    """A sentence's *place* is its number, counted through all sources.

    Attributes:
        terms: The set of each sentence's terms.
        places: For each term, the sentences that have it.
        parents: Each sentence's heading or the like, or -1.
    """

    def __init__(
        self, sources: Mapping[int | str, str], max_length: int
    ) -> None:
        self.max_length = max_length
        self.sentences: list[sentences.Sentence] = []
        self._names: list[int | str] = []
        self._parents: list[int] = []
        for name, text in sources.items():
            self._add(name, text)
        if not self.sentences:
            raise ValueError("There is no sentence in the source.")
        spellings = [
            terms.spellings(each.text if each.cells else each.visible)
            for each in self.sentences
        ]
        self._term_of = {
            word: terms.term_of(word) for word in set().union(*spellings)
        }
        look_up = self._term_of.__getitem__
        self._sequences = [list(map(look_up, each)) for each in spellings]
        self.terms = list(map(set, self._sequences))
        places = collections.defaultdict(list)
        for place, found in enumerate(self.terms):
            for term in found:
                places[term].append(place)
        self.places: dict[str, list[int]] = dict(places)
        self.parents = np.array(self._parents)
        # Few sentences are ever evidence, so the rest is worked out on demand.
        self._arrays: dict[str, np.ndarray] = {}
        self._pairs: dict[int, set[tuple[str, str]]] = {}
        self._words: dict[int, list[Word]] = {}
        self._contexts: dict[int, tuple[list[int], set[str]]] = {}
        self._texts: dict[int, tuple[str, int]] = {}

    def _add(self, name: int | str, text: str) -> None:
        places = []
        for sentence in sentences.split(text, lexicon.builtin().rows):
            places.append(len(self.sentences))
            parent = -1 if sentence.parent is None else places[sentence.parent]
            for window in windows.windows_of(sentence, self.max_length):
                self.sentences.append(window)
                self._names.append(name)
                self._parents.append(parent)

    def passage(self, place: int) -> Passage:
        sentence = self.sentences[place]
        return Passage(self._names[place], sentence.start, sentence.end)

    def only_names_a_subject(self, place: int) -> bool:
        """A heading or a question says nothing about it."""
        sentence = self.sentences[place]
        is_title = sentence.kind in (Kind.HEADING, Kind.TABLE_HEADER)
        return is_title or sentence.visible[-1] == "?"

    def array_of(self, term: str) -> np.ndarray:
        if term not in self._arrays:
            self._arrays[term] = np.array(self.places[term])
        return self._arrays[term]

    def pairs_at(self, place: int) -> set[tuple[str, str]]:
        if place not in self._pairs:
            self._pairs[place] = set(itertools.pairwise(self._sequences[place]))
        return self._pairs[place]

    def words_at(self, place: int) -> list[Word]:
        """Without the function words."""
        if place not in self._words:
            words = wording.words_of(self.sentences[place].text)
            self._words[place] = [word for word in words if word.rarity]
        return self._words[place]

    def context(self, place: int) -> tuple[list[int], set[str]]:
        """Returns a sentence's antecedents and headings, and their terms."""
        if place not in self._contexts:
            found = self.antecedents(place)
            parent = place
            for _ in range(_MOST_HEADINGS):
                if (parent := self._parents[parent]) < 0:
                    break
                found += [parent] * (parent not in found)
            found_terms = set().union(*(self.terms[each] for each in found))
            self._contexts[place] = found, found_terms
        return self._contexts[place]

    def antecedents(self, place: int) -> list[int]:
        """What a pronoun points back to, or the question that is answered."""
        found: list[int] = []
        while (
            place
            and len(found) < _FARTHEST_ANTECEDENT
            and self._names[place - 1] == self._names[place]
            and self.sentences[place].kind in (Kind.PROSE, Kind.ITEM)
            and (
                _PRONOUNS.intersection(self._sequences[place][:_OPENING_WORDS])
                or self.sentences[place - 1].visible.endswith("?")
            )
        ):
            place -= 1
            found.append(place)
        return found

    def nearest(self, units: np.ndarray) -> list[tuple[str, float]]:
        """Returns the closest term to each vector, and its cosine."""
        words, own_units = self._vocabulary
        if not words:
            return [("", 0.0)] * len(units)
        cosines = units @ own_units.T
        best = zip(cosines.argmax(1), cosines.max(1).tolist(), strict=True)
        return [(self._term_of[words[row]], cosine) for row, cosine in best]

    @functools.cached_property
    def _vocabulary(self) -> tuple[list[str], np.ndarray]:
        known = lexicon.builtin()
        words = sorted(filter(known.rows.__contains__, self._term_of))
        return words, known.units(words)

    def premise(self, places: Sequence[int]) -> str:
        """As many of these sentences as the model reads, in their own order."""
        kept: dict[int, str] = {}
        room = self.max_length
        for place in places:
            sentence = self.sentences[place]
            if place not in self._texts:
                text = windows.for_model(sentence.text, self.max_length)
                self._texts[place] = text, windows.token_count(text)
            text, length = self._texts[place]
            # A row carries its header's words.
            is_needed = sentence.kind is not Kind.TABLE_HEADER
            if not kept or (is_needed and length <= room):
                kept[place] = text
                room -= length
        return " ".join(kept[place] for place in sorted(kept))
