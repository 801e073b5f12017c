"""Makes pairs that the student is unsure of, for the teacher to label."""

import collections
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import Protocol

from awe_keras.data.labels import Prediction
from scripts.general_data import passages, sources
from scripts.general_data.rows import Row

Pair = tuple[str, str]

# The teacher's time grows with the length.
_MOST_WORDS = 36
_CANDIDATES_A_LABEL = 3
# Below this the teacher's label is little better than the student's.
_SURE = 0.8
_PREPOSITIONS = frozenset("in on at for with from by after during".split())
_LONGEST_CLAIM = 14


class Model(Protocol):
    """A classifier, or anything else that answers like one."""

    def predict(
        self, premises: list[str], hypotheses: list[str], /
    ) -> list[Prediction]: ...


def labelled(
    makers: Sequence[Iterator[Pair]], count: int, student: Model, teacher: Model
) -> list[Row]:
    """Asks the teacher about the `count` pairs that the student doubts most.

    Each of `makers` gets an equal share. A pair on which the two disagree is
    returned twice.
    """
    share, asked = count // len(makers), []
    for maker in makers:
        short = (p for p in maker if len(" ".join(p).split()) <= _MOST_WORDS)
        pairs = list(
            dict.fromkeys(itertools.islice(short, _CANDIDATES_A_LABEL * share))
        )
        guesses = zip(pairs, _answers(student, pairs), strict=True)
        asked += sorted(guesses, key=lambda each: _confidence(each[1]))[:share]
    answers = _answers(teacher, [pair for pair, _ in asked])
    return [
        (*pair, answer.label)
        for (pair, guess), answer in zip(asked, answers, strict=True)
        if _confidence(answer) >= _SURE
        for _ in range(1 + (answer.label != guess.label))
    ]


def siblings(pool: Sequence[Row], generator: random.Random) -> Iterator[Pair]:
    """Two hypotheses that people wrote for one premise."""
    by_premise = collections.defaultdict(list)
    for premise, hypothesis, _ in dict.fromkeys(pool):
        by_premise[premise].append(hypothesis)
    groups = [group for group in by_premise.values() if len(group) > 1]
    for group in sources.sample(groups, len(groups), generator):
        first, second = generator.sample(group, 2)
        yield first, second


def spliced(
    documents: Sequence[passages.Document], generator: random.Random
) -> Iterator[Pair]:
    """Pairs a sentence with a claim that is spliced together from its text.

    The claim skips a part of the sentence, or takes the end of another one.
    Such a claim may be true, or the kind of mix-up that a summary makes.
    """
    documents = list(filter(None, documents))
    while True:
        document = generator.choice(documents)
        sentence, other = generator.choices(document, k=2)
        start, end = sentence.split(), other.split()
        cuts = [
            (i, j)
            for i, j in itertools.product(_phrases(start), _phrases(end))
            if (i < j if sentence == other else start[i] == end[j])
            and i + len(end) - j <= _LONGEST_CLAIM
        ]
        if cuts:
            i, j = generator.choice(cuts)
            yield sentence, " ".join(start[:i] + end[j:])


def _phrases(words: list[str]) -> list[int]:
    return [i for i in range(3, len(words)) if words[i] in _PREPOSITIONS]


def _answers(model: Model, pairs: Sequence[Pair]) -> list[Prediction]:
    return model.predict([p for p, _ in pairs], [h for _, h in pairs])


def _confidence(answer: Prediction) -> float:
    return answer.probabilities[answer.label]
