"""Labelled sentence pairs in memory."""

import collections
import dataclasses
import hashlib
import itertools
import json
from collections.abc import Iterable, Sequence

# The label of a pair that a teacher is yet to label.
UNLABELLED = ""


@dataclasses.dataclass(frozen=True)
class Pairs:
    """Three lists of one length. Labels are canonical names.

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
        train_sizes: The rows of `train` from each data set, in order.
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
