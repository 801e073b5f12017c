"""Writes the checker's training rows, as train.jsonl and dev.jsonl."""

import argparse
import json
import pathlib
import random
import sys
import zlib

from awe_keras._utils import console, files
from awe_keras.applications.check.reading.excerpts import Excerpt
from awe_keras.applications.check.reading.reader import Reader
from awe_keras.applications.check.reading.statements import Form
from awe_keras.data import datasets
from awe_keras.data.answer_rows import AnswerRow
from scripts.checker_data import (
    edits,
    public,
    records,
    remarks,
    summaries,
    talk,
    written_answers,
)
from scripts.checker_data.written_answers import Document

# One source in this many is held out.
_DEV_EVERY = 60
_EDITED_A_DOCUMENT = 3
_FOR_PLANTING = ("defacto", "cliff", "factcg_doc", "e2e", "dart")


def parts_of(data_dir: pathlib.Path, seed: int) -> dict[str, list[AnswerRow]]:
    """Returns the rows of each part of the mix."""
    generator = random.Random(seed)
    documents = list(written_answers.documents())
    parts = {
        "written": [row for each in documents for row in each.rows()],
        "talk": list(talk.rows(documents, generator)),
        "records": [
            row for each in documents for row in records.rows(each, generator)
        ],
        "edits": [
            row
            for each in documents
            for row in edits.rows(
                _sentences(each), each.sources, generator, _EDITED_A_DOCUMENT
            )
        ],
    }
    for name, most in public.ANSWERS.items():
        found = list(public.answers(data_dir, name))
        parts[name] = generator.sample(found, min(most, len(found)))
    faithful = [
        row for name in _FOR_PLANTING for row in parts[name] if row.supported
    ]
    planted = (edits.with_a_fault(row, generator) for row in faithful)
    parts["planted"] = list(filter(None, planted))
    for name in public.PAIRS:
        parts[name] = list(public.pairs(data_dir, name, generator))
    parts["remarks"] = list(remarks.rows(documents, generator))
    parts["summaries"] = list(summaries.rows(data_dir))
    faithful = [row for row in parts["summaries"] if row.supported]
    planted = (edits.with_a_fault(row, generator) for row in 2 * faithful)
    parts["summaries"] += filter(None, planted)
    short = written_answers.documents(written_answers.SHORT_FOLDER)
    parts["short_answers"] = [row for each in short for row in each.rows()]
    # Most sentences of the faulty answers are true too. With the faithful ones
    # as well, the network learns to trust any text in this set's style.
    parts["ragtruth_train"] = [
        row for row in parts["ragtruth_train"] if not row.supported
    ]
    return parts


def _sentences(document: Document) -> list[str]:
    return [
        each.wording.text
        for text in document.sources.values()
        for each in Reader(()).read(Excerpt.of(text))
        if each.form is Form.SENTENCE and each.wording.text.count(" ") > 3
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_dir", type=pathlib.Path)
    parser.add_argument(
        "--data_dir", help="It has the folders answers and more."
    )
    parser.add_argument(
        "--without", nargs="+", default=[], help="Parts to omit."
    )
    parser.add_argument(
        "--share",
        type=float,
        default=1.0,
        help="Keep this share of the training sources.",
    )
    parser.add_argument(
        "--whole", nargs="+", default=[], help="Parts that --share spares."
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    parts = parts_of(datasets.resolve_data_dir(options.data_dir), options.seed)
    lines: dict[str, list[str]] = {"train": [], "dev": []}
    for name in [name for name in parts if name not in options.without]:
        print(f"{name}: {len(parts[name]):,} rows")
        for row in parts[name]:
            draw = zlib.crc32(json.dumps(row.source).encode())
            line = json.dumps(row._asdict() | {"part": name}) + "\n"
            if row.source and not draw % _DEV_EVERY:
                lines["dev"].append(line)
            elif (
                name in options.whole
                or not row.source
                or draw < options.share * 2**32
            ):
                lines["train"].append(line)
    for split, own in lines.items():
        files.write_text(options.output_dir / f"{split}.jsonl", "".join(own))


if __name__ == "__main__":
    sys.exit(console.run_command(main))
