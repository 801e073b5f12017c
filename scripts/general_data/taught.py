"""Public pairs without a label, which the teacher labels."""

import pathlib

from awe_keras.data import labels
from awe_keras.inference.teacher import Teacher
from scripts.general_data import rows, sources
from scripts.general_data.rows import Row

# The teacher's time grows with the length, so it gets the shorter pairs.
_MOST_CHARACTERS = {"multinli_pairs": 178, "fever_nei_retrieved": 130}


def labelled(folder: pathlib.Path, teacher: Teacher) -> list[Row]:
    """A third column lists the labels that a pair may have."""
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
