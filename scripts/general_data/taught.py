"""The pairs that the teacher labels: public ones, and made ones."""

import itertools
import pathlib
import random
from collections.abc import Mapping, Sequence

from awe_keras.data import labels
from awe_keras.inference.teacher import Teacher
from scripts.general_data import contested, passages, rows, sources
from scripts.general_data.contested import Model
from scripts.general_data.rows import Row

# The teacher's time grows with the length, so it gets the shorter pairs.
_MOST_CHARACTERS = {"multinli_pairs": 178, "fever_nei_retrieved": 130}
_MADE_PAIRS = 16_000
_WRITTEN_SETS = ("multinli", "lingnli", "new_protocols", "wanli")


def made(
    pools: Mapping[str, list[Row]],
    genres: Sequence[list[passages.Document]],
    student: Model,
    teacher: Teacher,
) -> list[Row]:
    # Every seed asks about the same pairs, so their labels are in the cache.
    generator = random.Random(0)
    written = [row for name in _WRITTEN_SETS for row in pools[name]]
    entailed = [row for row in written if row[2] == labels.ENTAILMENT]
    generator.shuffle(entailed)
    makers = [
        contested.spliced(list(itertools.chain(*genres)), generator),
        contested.siblings(pools["fever"], generator),
        contested.siblings(written, generator),
        ((hypothesis, premise) for premise, hypothesis, _ in entailed),
    ]
    return contested.labelled(makers, _MADE_PAIRS, student, teacher)


def published(folder: pathlib.Path, teacher: Teacher) -> list[Row]:
    """Labels public pairs. A third column may limit a pair's labels."""
    known, asked = [], []
    for name, longest in _MOST_CHARACTERS.items():
        for premise, hypothesis, *rest in sources.cells(
            folder / f"{name}.tsv.gz"
        ):
            row = (
                premise,
                hypothesis,
                rest[0] if rest else "|".join(labels.THREE_WAY),
            )
            if sources.is_for_dev(premise):
                continue
            if labels.ENTAILMENT not in row[2]:
                known.append((premise, hypothesis, labels.NOT_ENTAILMENT))
            elif len(premise) + len(hypothesis) <= longest:
                asked.append(row)
    pairs = rows.pairs_of(asked)
    answers = teacher.predict(pairs.premises, pairs.hypotheses)
    return known + [
        (
            premise,
            hypothesis,
            max(allowed.split("|"), key=answer.probabilities.__getitem__),
        )
        for (premise, hypothesis, allowed), answer in zip(
            asked, answers, strict=True
        )
    ]
