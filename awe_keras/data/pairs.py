"""Labelled sentence pairs in memory."""

import collections
import dataclasses
import hashlib
import itertools
import json
from collections.abc import Iterable, Mapping, Sequence

from awe_keras._utils import console
from awe_keras.data import labels

# Marks a pair that a teacher has yet to label.
UNLABELLED = ""


@dataclasses.dataclass(frozen=True)
class Pairs:
    """Sentence pairs and the names of their labels, as lists of one length.

    Attributes:
        skipped: How many source rows were left out, by reason.
    """

    premises: list[str]
    hypotheses: list[str]
    labels: list[str]
    skipped: dict[str, int] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        counts = len(self.premises), len(self.hypotheses), len(self.labels)
        if len(set(counts)) > 1:
            raise ValueError(
                "Expected as many premises as hypotheses and labels. "
                "Received: {}, {} and {}.".format(*counts)
            )

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Iterable[int]) -> "Pairs":
        rows = list(rows)
        return Pairs(
            [self.premises[row] for row in rows],
            [self.hypotheses[row] for row in rows],
            [self.labels[row] for row in rows],
        )

    def relabelled(self, names: Mapping[str, str]) -> "Pairs":
        """Renames the labels that `names` lists."""
        renamed = [names.get(label, label) for label in self.labels]
        return dataclasses.replace(self, labels=renamed)

    def fingerprint(self) -> str:
        """Returns a hash of the rows and their order."""
        digest = hashlib.sha256()
        for row in zip(
            self.premises, self.hypotheses, self.labels, strict=True
        ):
            digest.update(json.dumps(row).encode())
        return digest.hexdigest()


@dataclasses.dataclass(frozen=True)
class Splits:
    """What a run trains on, chooses on and is scored on.

    Attributes:
        partial_train: Whether `train` is only a part of a published split.
        notes: Sentences for the run's log and metrics, such as rows skipped.
        train_sizes: How many rows of `train` each data set gave, in order.
        soft_labels: For some rows of `train`, a weight for each label, which
            training uses in place of the row's one label.
    """

    train: Pairs
    dev: Pairs
    test: Pairs | None = None
    partial_train: bool = False
    notes: tuple[str, ...] = ()
    train_sizes: tuple[int, ...] = ()
    soft_labels: dict[int, dict[str, float]] = dataclasses.field(
        default_factory=dict
    )

    def source_rows(self) -> list[range]:
        """The rows of `train` that each data set gave."""
        ends = itertools.accumulate(self.train_sizes or [len(self.train)])
        return [range(*each) for each in itertools.pairwise([0, *ends])]


def in_classes(pairs: Pairs, class_names: Sequence[str]) -> Pairs:
    """Turns labels such as `true` or `e` into a model's standard classes."""
    found = list(dict.fromkeys(pairs.labels))
    unknown = [label for label in found if not _is_in(label, class_names)]
    if not unknown:
        return pairs
    meanings = labels.usual_meanings(found)
    if not meanings or not all(
        _is_in(m, class_names) for m in meanings.values()
    ):
        raise ValueError(
            f"The label {unknown[0]!r} is not one of the model's classes: "
            f"{', '.join(class_names)}. Say which it means with `label_map`, "
            'as in `label_map={"yes": "entailment", "no": "not_entailment"}`.'
        )
    listed = ", ".join(f"{old!r} as {new}" for old, new in meanings.items())
    console.warn(f"Scoring {listed}. `label_map` can choose others.")
    return pairs.relabelled(meanings)


def _is_in(label: str, class_names: Sequence[str]) -> bool:
    try:
        return any(labels.classes_meant_by(label, class_names))
    except ValueError:
        return False


def joined(parts: Sequence[Pairs]) -> Pairs:
    skipped: collections.Counter[str] = collections.Counter()
    for part in parts:
        skipped.update(part.skipped)
    return Pairs(
        [premise for part in parts for premise in part.premises],
        [hypothesis for part in parts for hypothesis in part.hypotheses],
        [label for part in parts for label in part.labels],
        dict(skipped),
    )
