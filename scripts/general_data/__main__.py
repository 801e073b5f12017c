"""Writes the files that the `general` preset is trained on.

train.tsv is a draw from public sets and from made pairs. dev.tsv is the same
for every seed. tables.tsv holds other pairs, for the AWE tables. The preset's
card lists the sets that it reads.

Example: python -m scripts.general_data runs/data --wordnet=/usr/share/wordnet
"""

import argparse
import itertools
import pathlib
import random
import sys

from awe_keras import EntailmentClassifier
from awe_keras._utils import console
from awe_keras.data import datasets, labels
from awe_keras.inference.teacher import Teacher
from awe_keras.text.token_rules import ANSWERS_MARK
from awe_keras.training.distillation.made_pairs import kinds
from scripts.general_data import (
    made,
    passages,
    questions,
    rows,
    sources,
    taught,
)
from scripts.general_data.rows import Row

# The model that training starts from.
_STUDENT = "general-1"
_UNMARKED_QUESTIONS = 6000
_GROUP_PAIRS_FOR_TABLES = 40_000
_SURROUNDED_SHARE = 0.08
_ROUGHENED_SHARE = 0.08


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_dir", type=pathlib.Path)
    parser.add_argument("--data_dir")
    parser.add_argument("--wordnet", type=pathlib.Path, required=True)
    parser.add_argument("--teacher", help="Labels more pairs.")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    data_dir = datasets.resolve_data_dir(options.data_dir)
    generator = random.Random(options.seed)

    sets = {name: sources.load(name, data_dir) for name in sources.USES}
    pools = {name: each.pool for name, each in sets.items()}
    genres = [
        [passages.document_of(text) for _, text in sources.cells(path)]
        for path in sorted((data_dir / "text").glob("*.tsv.gz"))
    ]
    train = {}
    if options.teacher:
        teacher = Teacher(options.teacher, int8=True)
        student = EntailmentClassifier.load(_STUDENT)
        found = taught.published(data_dir / "unlabelled", teacher)
        train["taught"] = found * 2
        train["contested"] = taught.made(pools, genres, student, teacher)
    pools["fever"] = _balanced(pools["fever"], generator)
    for name, use in sources.USES.items():
        train[name] = sources.drawn(pools[name], use.train, generator)
    dev = {name: each.dev for name, each in sets.items()}
    for part, draw in ((train, generator), (dev, random.Random(0))):
        part["qnli"] = [questions.marked(row, draw) for row in part["qnli"]]
    train |= made.made_rows(pools, genres, options.wordnet, generator)
    asked = train["qnli"] + train["questions"]
    answered = [row for row in asked if row[2] == labels.ENTAILMENT]
    train["unmarked_questions"] = [
        questions.unmarked(row, generator)
        for row in sources.sample(answered, _UNMARKED_QUESTIONS, generator)
    ]

    plain = made.plain_sentences(pools, generator)
    groups = kinds.make(plain, _GROUP_PAIRS_FOR_TABLES, options.seed)
    for_tables = [each.for_tables for each in sets.values()]
    tables = itertools.chain(*for_tables, rows.rows_of(groups))
    rows.write(options.output_dir / "tables.tsv", tables)
    others = [row[1] for row in train["multinli"] if row[1].endswith(".")]
    train = {
        name: _varied(found, others, generator) for name, found in train.items()
    }
    for split, parts in (("train", train), ("dev", dev)):
        folder = options.output_dir / split
        rows.write(folder.with_suffix(".tsv"), itertools.chain(*parts.values()))
        for name in filter(parts.get, parts):
            rows.write(folder / f"{name}.tsv", parts[name])
            print(f"{split}/{name}: {len(parts[name]):,}")


def _balanced(pool: list[Row], generator: random.Random) -> list[Row]:
    """Keeps as many entailments as other pairs."""
    others = [row for row in pool if row[2] != labels.ENTAILMENT]
    entailed = [row for row in pool if row[2] == labels.ENTAILMENT]
    return others + sources.sample(entailed, len(others), generator)


def _varied(
    found: list[Row], others: list[str], generator: random.Random
) -> list[Row]:
    def varied(row: Row) -> Row:
        if row[1].startswith(ANSWERS_MARK):
            return row
        if generator.random() < _ROUGHENED_SHARE:
            row = passages.roughened(row, generator)
        if generator.random() < _SURROUNDED_SHARE:
            row = passages.surrounded(row, others, generator)
        return row

    return list(map(varied, found))


if __name__ == "__main__":
    sys.exit(console.run_command(main))
