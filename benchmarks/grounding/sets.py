"""The labelled sets. No network is trained on them."""

import argparse
import gzip
import json
import pathlib
import random
import zlib
from collections.abc import Sequence
from typing import Any

from awe_keras.data import answer_tables, datasets
from awe_keras.data.answer_rows import AnswerRow

WRITTEN = "written"
ANSWERS, RECORDS = "ragtruth_answers", "ragtruth_records"
OF_CLAIMS = ("ragtruth_sentences", "wice", "begin", "summedits")
ALL = (WRITTEN, ANSWERS, RECORDS, *OF_CLAIMS)
# Neither training nor calibration has seen it.
UNSEEN = "quintd"
FOLDS = 5


def records_of(name: str, options: argparse.Namespace) -> list[dict[str, Any]]:
    path = pathlib.Path(__file__).with_name("written_dev.jsonl.gz")
    if name != WRITTEN:
        folder = datasets.resolve_data_dir(options.data_dir)
        kind = "answers" if name == UNSEEN else "grounding"
        path = folder / kind / f"{name}.jsonl.gz"
    with gzip.open(path) as lines:
        return list(map(json.loads, lines))


def read(name: str, options: argparse.Namespace) -> list[AnswerRow]:
    records = records_of(name, options)
    return answer_tables.labelled_rows(records)


def fold_of(row: AnswerRow) -> int:
    """Rows of one source share it."""
    return zlib.crc32(json.dumps(row.source).encode()) % FOLDS


def sample(rows: Sequence[AnswerRow], count: int) -> list[AnswerRow]:
    """Draws `count` rows of each class, always the same ones."""
    generator = random.Random(0)
    classes = (
        [r for r in rows if r.supported == each] for each in (True, False)
    )
    return [
        row
        for own in classes
        for row in generator.sample(own, min(count, len(own)))
    ]
