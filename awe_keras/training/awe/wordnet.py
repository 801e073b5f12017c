"""Which word implies or excludes which, from WordNet 3.0's database files."""

import collections
import dataclasses
import pathlib
import random
import re
from collections.abc import Iterator, Sequence

from awe_keras._utils import files
from awe_keras.training.awe import word_forms

HYPERNYM, SYNONYM, ANTONYM, SIBLING = (
    "hypernym",
    "synonym",
    "antonym",
    "sibling",
)
DERIVED = "derived"

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_PART_OF_SENSE_KEY = dict(zip("12345", "nvara", strict=True))
# A sense counts if it has this share of the word's uses in WordNet's corpus.
_LOWEST_SHARE = 0.2
_MOST_SIBLINGS = 5
# WordNet sorts senses into numbered files by topic. `_TOP_FILE` holds words
# such as "entity", which are too general to be useful. In the other files named
# here, two kinds of one thing mostly exclude each other.
_TOP_FILE = 3
_USEFUL_TOP_WORDS = {"animal", "creature", "food", "person", "plant", "someone"}
_CONCRETE_FILES = {5, 6, 7, 8, 13, 15, 17, 20, 23, 27, 28}

# The part of speech, and the offset in its data file.
Key = tuple[str, str]


@dataclasses.dataclass(frozen=True)
class WordPair:
    """Two related words in the same form, such as two plurals.

    Attributes:
        relation: What the second word is to the first.
        part: `n`, `v`, `a` or `r`, for noun, verb, adjective or adverb.
    """

    first: str
    second: str
    relation: str
    part: str


@dataclasses.dataclass(frozen=True)
class _Synset:
    """A set of words that share one sense."""

    file: int
    words: list[str]
    # A pointer has its relation's symbol, the synset that it leads to, and the
    # places of the two words that it links. Place 0 means the whole synset.
    pointers: list[tuple[str, Key, int, int]]

    def targets(self, *symbols: str) -> list[Key]:
        return [key for symbol, key, *_ in self.pointers if symbol in symbols]


def word_pairs(folder: files.PathLike, words: Sequence[str]) -> list[WordPair]:
    """Returns the pairs among `words` whose usual senses are related."""
    folder = pathlib.Path(folder)
    if not (folder / "data.noun").is_file():
        raise FileNotFoundError(
            f"No data.noun in {folder}: expected WordNet 3.0's `dict` folder. "
            "Debian's wordnet-base puts it at /usr/share/wordnet."
        )
    known = set(words)
    forms = word_forms.WordForms(folder, known)
    pairs: dict[tuple[str, str], WordPair] = {}
    for base in _WordNet(folder, known).pairs():
        inflected = [(base.first, base.second)]
        if base.relation != DERIVED:
            inflected += forms.alike(base.first, base.second, base.part)
        for first, second in inflected:
            if first != second:
                pair = WordPair(first, second, base.relation, base.part)
                pairs.setdefault((first, second), pair)
    return [
        pair
        for (first, second), pair in pairs.items()
        if pair.relation != SIBLING
        or pairs.get((second, first), pair).relation == SIBLING
    ]


class _WordNet:
    def __init__(self, folder: pathlib.Path, known: set[str]) -> None:
        self._known = known
        self._synsets = dict(_read_synsets(folder))
        self._members = collections.defaultdict(list)
        for word, key in _usual_senses(folder, known):
            self._members[key].append(word)

    def pairs(self) -> Iterator[WordPair]:
        """Yields related words, with the most reliable relations first."""
        finders = {
            ANTONYM: self._antonyms,
            SYNONYM: lambda _, key: self._words_of([key]),
            HYPERNYM: self._hypernyms,
            DERIVED: lambda word, key: self._linked(word, key, "+", "\\"),
            SIBLING: self._siblings,
        }
        for relation, find in finders.items():
            for key, words in self._members.items():
                for word in words:
                    for other in find(word, key):
                        yield WordPair(word, other, relation, key[0])

    def _words_of(self, keys: Sequence[Key]) -> list[str]:
        return [word for key in keys for word in self._members.get(key, ())]

    def _linked(self, word: str, key: Key, *symbols: str) -> list[str]:
        synset = self._synsets[key]
        found = (
            self._synsets[target].words[place - 1]
            for symbol, target, own, place in synset.pointers
            if symbol in symbols and own and synset.words[own - 1] == word
        )
        return [each for each in found if each in self._known]

    def _heads(self, key: Key) -> list[Key]:
        """Returns an adjective's basic sense, such as "large" for "huge"."""
        synset = self._synsets[key]
        return [] if synset.targets("!") else synset.targets("&")[:1]

    def _antonyms(self, word: str, key: Key) -> list[str]:
        heads = [self._synsets[each] for each in (key, *self._heads(key))]
        opposed = [target for head in heads for target in head.targets("!")]
        return self._linked(word, key, "!") + self._words_of(opposed)

    def _hypernyms(self, _: str, key: Key) -> list[str]:
        found, level = self._words_of(self._heads(key)), [key]
        # The depth is limited, because a few verbs are their own ancestors.
        for _depth in range(12 if key[0] == "n" else 2):
            level = [
                t for k in level for t in self._synsets[k].targets("@", "@i")
            ]
            found += [
                word
                for each in level
                for word in self._words_of([each])
                if self._synsets[each].file != _TOP_FILE
                or word in _USEFUL_TOP_WORDS
            ]
        return found

    def _siblings(self, word: str, key: Key) -> list[str]:
        synset = self._synsets[key]
        if synset.file not in _CONCRETE_FILES:
            return []
        others = self._words_of(
            [
                sibling
                for parent in synset.targets("@", "@i")
                for sibling in self._synsets[parent].targets("~", "~i")
                if sibling != key
            ]
        )
        count = min(len(others), _MOST_SIBLINGS)
        return random.Random(word).sample(others, count)


def _records(path: pathlib.Path) -> Iterator[list[str]]:
    for line in path.read_text("latin-1").splitlines():
        if not line.startswith(" "):  # The licence is indented.
            yield line.partition("|")[0].split()


def _read_synsets(folder: pathlib.Path) -> Iterator[tuple[Key, _Synset]]:
    for part, name in _PARTS.items():
        for offset, file, _, size, *rest in _records(folder / f"data.{name}"):
            end = 2 * int(size, 16)
            words = [re.sub(r"\(.*", "", w).lower() for w in rest[:end:2]]
            fields = iter(rest[end + 1 : end + 1 + 4 * int(rest[end])])
            pointers = [
                (symbol, (pos.replace("s", "a"), to), *bytes.fromhex(places))
                for symbol, to, pos, places in zip(*[fields] * 4, strict=True)
            ]
            yield (part, offset), _Synset(int(file), words, pointers)  # type: ignore[arg-type]


def _usual_senses(
    folder: pathlib.Path, known: set[str]
) -> Iterator[tuple[str, Key]]:
    uses: collections.Counter = collections.Counter()
    for sense_key, place, tagged in _records(folder / "cntlist.rev"):
        word, _, code = sense_key.partition("%")
        uses[word, _PART_OF_SENSE_KEY[code[0]], int(place)] += int(tagged)
        uses[word] += int(tagged)
    for part, name in _PARTS.items():
        for word, _, size, *rest in _records(folder / f"index.{name}"):
            if word not in known or len(word) < 3 or not word.isalpha():
                continue
            for number, offset in enumerate(rest[-int(size) :], start=1):
                # Most words have no counted uses, so a first sense gets one
                # extra.
                count = uses[word, part, number] + (number == 1)
                if count >= _LOWEST_SHARE * (uses[word] + 1):
                    yield word, (part, offset)
