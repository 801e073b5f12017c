"""Labelled claims for `check`, and all that it finds before it weighs them."""

import argparse
import gzip
import json
import time
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from awe_keras import EntailmentClassifier
from awe_keras._utils import console
from awe_keras.applications.check import checking, claims, lexicon
from awe_keras.applications.check.index import Index
from awe_keras.data import datasets
from awe_keras.data.labels import Prediction

FITTED = ("ragtruth_sentences", "wice", "begin", "summedits")
ANSWERS = "ragtruth_answers"
FOLDS = 5


class Row(NamedTuple):
    """`spans` are the ranges of an answer that are labelled unsupported."""

    set_name: str
    source: str
    claim: str
    supported: bool
    spans: list[tuple[int, int]]

    @property
    def fold(self) -> int:
        """Rows of one source share it, in every set."""
        return zlib.crc32(self.source.strip().encode()) % FOLDS


class Examined(NamedTuple):
    row: Row
    sources: Index
    claims: list[tuple[claims.Claim, list[checking.Finding]]]

    @property
    def findings(self) -> list[checking.Finding]:
        return [each for _, findings in self.claims for each in findings]


class Timed:
    """A classifier's `predict`, with the processor time that it has taken."""

    def __init__(self, classifier: EntailmentClassifier) -> None:
        self.classifier = classifier
        self.seconds = 0.0

    def __call__(
        self, premises: list[str], hypotheses: list[str]
    ) -> list[Prediction]:
        start = time.process_time()
        answers = self.classifier.predict(premises, hypotheses)
        self.seconds += time.process_time() - start
        return answers


def add_data_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data_dir",
        help="It has grounding/NAME.jsonl.gz for each set, as docs/checking.md "
        "describes. Default: $AWE_KERAS_DATA, else the user's cache.",
    )


def read(data_dir: str | None, names: Sequence[str]) -> list[Row]:
    folder = datasets.resolve_data_dir(data_dir) / "grounding"
    rows = []
    for name in names:
        with gzip.open(folder / f"{name}.jsonl.gz") as lines:
            rows += [
                Row(
                    name,
                    each["source"],
                    each["claim"],
                    each["supported"],
                    each.get("unsupported_spans", []),
                )
                for each in map(json.loads, lines)
            ]
    return rows


def examine(rows: Sequence[Row], predict: Timed) -> list[Examined]:
    """Each row is a call of its own, and each source is indexed once."""
    lexicon.builtin()
    max_length = min(predict.classifier.max_length, checking.LONGEST_PART)
    indexes: dict[str, Index] = {}
    examined = []
    with console.progress("Checking", len(rows), "row") as bar:
        for row in rows:
            if row.source not in indexes:
                indexes[row.source] = Index({0: row.source}, max_length)
            index = indexes[row.source]
            found = list(checking.examine(predict, index, row.claim))
            examined.append(Examined(row, index, found))
            bar.update()
    return examined
