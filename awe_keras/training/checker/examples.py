"""From labelled answers to the parts that the network is trained on."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from awe_keras._utils import console
from awe_keras.applications.check import claims, inputs, signals
from awe_keras.applications.check.claims import Part
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.vocabulary import Vocabulary
from awe_keras.data.answer_rows import AnswerRow

# A target from which nothing is learned.
UNKNOWN = -1.0


class Example(NamedTuple):
    """One part of an answer.

    Attributes:
        targets: 1, 0 or `UNKNOWN` for each `network.Judgement`. Whether the
            part is unsupported is unknown if its row fails but has no spans.
        word_targets: The same for each of the reading's `claim_ids`.
    """

    reading: signals.Reading
    targets: tuple[float, float, float]
    word_targets: np.ndarray


class Parts(NamedTuple):
    """Distinct examples, and for each row the numbers of its own."""

    examples: list[Example]
    of_rows: list[list[int]]


def parts_of(rows: Sequence[AnswerRow], vocabulary: Vocabulary) -> Parts:
    """A sentence that several answers to one source share is kept once."""
    examples: list[Example] = []
    of_rows: list[list[int]] = [[] for _ in rows]
    with console.progress("Reading", len(rows), "row") as bar:
        for sources, numbers in _by_source(rows):
            index = Index(sources, vocabulary)
            known: dict[object, int] = {}
            for number in numbers:
                fresh: list[tuple] = []
                for part, targets, wrong in _labelled(rows[number], vocabulary):
                    question = rows[number].question
                    key = part.text, part.context_text, question, targets
                    if key not in known:
                        known[key] = len(examples) + len(fresh)
                        fresh.append((part, targets, wrong))
                    of_rows[number].append(known[key])
                parts = [part for part, _, _ in fresh]
                readings = signals.read(index, parts, vocabulary)
                for reading, labelled in zip(readings, fresh, strict=True):
                    examples.append(_example(reading, *labelled))
            bar.update(len(numbers))
    return Parts(examples, of_rows)


def source_key(row: AnswerRow) -> tuple:
    """Is the same for rows with the same sources."""
    return tuple(inputs.named_sources(row.source).items())


def _by_source(
    rows: Sequence[AnswerRow],
) -> Iterator[tuple[dict[int | str, inputs.Source], list[int]]]:
    groups: dict[tuple, list[int]] = {}
    for number, row in enumerate(rows):
        groups.setdefault(source_key(row), []).append(number)
    return ((dict(key), numbers) for key, numbers in groups.items())


def _labelled(
    row: AnswerRow, vocabulary: Vocabulary
) -> Iterator[
    tuple[Part, tuple[float, float, float], list[tuple[int, int]] | None]
]:
    """Yields each part with its targets, and its wrong ranges if known."""
    found = claims.claims_of(row.claim, row.question or "", vocabulary)
    parts = list(itertools.chain.from_iterable(each.parts for each in found))
    # An empty range marks the place of something that was left out.
    spans = [
        (start, end) if start < end else (start - 1, end + 1)
        for start, end in (row.unsupported_spans or ()) * (not row.supported)
    ]
    wrong = [
        [(a, b) for a, b in spans if a < part.span[1] and b > part.span[0]]
        for part in parts
    ]
    is_located = row.supported or any(wrong)
    for part, own in zip(parts, wrong, strict=True):
        if is_located:
            fails = float(bool(own))
        else:
            fails = 1.0 if len(parts) == 1 else UNKNOWN
        contradicted = _target(row.contradicted) if fails == 1 else UNKNOWN
        talk = 0.0 if fails == 1 else _target(row.talk)
        yield part, (fails, contradicted, talk), own if is_located else None


def _target(label: bool | None) -> float:
    return UNKNOWN if label is None else float(label)


def _example(
    reading: signals.Reading,
    part: Part,
    targets: tuple[float, float, float],
    wrong: list[tuple[int, int]] | None,
) -> Example:
    words = np.full(len(reading.claim_ids), UNKNOWN, "float32")
    if wrong is not None:
        own = words[len(words) - len(reading.spans) :]
        own[:] = 0
        for place, span in enumerate(reading.spans if wrong else ()):
            start, end = part.wording.span_of(*span)
            own[place] = any(a < end and b > start for a, b in wrong)
    # Half the precision halves the memory of a large set.
    small = reading._replace(
        evidence_signals=reading.evidence_signals.astype("float16"),
        claim_signals=reading.claim_signals.astype("float16"),
        spans=[],
    )
    return Example(small, targets, words)
