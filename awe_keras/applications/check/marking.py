"""Says which words of an unsupported claim have no backing."""

from collections.abc import Iterable, Sequence

from awe_keras.applications.check import conflicts, signals
from awe_keras.applications.check.wording import Word

Range = tuple[int, int]

# A missing word is marked if its risk is this share of the highest, or more.
_RISKY = 0.25
# Marks with this many words between them, or fewer, become one.
_BRIDGED_WORDS = 4


def unsupported(
    reading: signals.Reading, risks: Sequence[float], doubts: Sequence[float]
) -> list[Range]:
    """Returns ranges of the sentence that was read.

    Args:
        risks: For each of `reading.missing`.
        doubts: The model's, for each of `reading.questions`.
    """
    marked = {
        word
        for word, strength, _ in reading.disputed
        if strength >= conflicts.CLEAR
    }
    least = _RISKY * max(risks, default=0)
    for word, risk in zip(reading.missing, risks, strict=True):
        if risk >= least or word.is_name or word.spelled[0].isdigit():
            marked.add(word)
    if not marked:  # The words are all there, but say something else.
        clauses = range(1, len(doubts)) or [0]
        worst = max(clauses, key=doubts.__getitem__)
        marked = set(reading.questions[worst].words)
    return _ranges(reading.questions[0].words, marked)


def _ranges(words: Sequence[Word], marked: set[Word]) -> list[Range]:
    ranges: list[Range] = []
    last = 0
    for place, word in enumerate(words):
        if word in marked:
            is_bridged = ranges and place - last <= _BRIDGED_WORDS + 1
            start = ranges.pop()[0] if is_bridged else word.start
            ranges.append((start, word.end))
            last = place
    return ranges


def merged(ranges: Iterable[Range]) -> list[Range]:
    """Sorts ranges, and joins those that overlap.

    >>> merged([(5, 9), (0, 2), (4, 6)])
    [(0, 2), (4, 9)]
    """
    result: list[Range] = []
    for start, end in sorted(ranges):
        if result and start <= result[-1][1]:
            start, before = result.pop()
            end = max(end, before)
        result.append((start, end))
    return result
