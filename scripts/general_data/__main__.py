"""Writes the files that the `general` preset is trained on.

train.tsv is a draw from public sets and from made pairs, for one of three
rounds of training. dev.tsv is the same in all. tables.tsv holds other
pairs, for the AWE tables. The preset's card lists the sets that it reads.

Example: python -m scripts.general_data runs/data --wordnet=/usr/share/wordnet
"""

import argparse
import itertools
import pathlib
import random
import sys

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

_GROUP_PAIRS_FOR_TABLES = 40_000
_SURROUNDED_SHARE = 0.08
_ROUGHENED_SHARE = 0.08


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_dir", type=pathlib.Path)
    parser.add_argument("--data_dir")
    parser.add_argument("--wordnet", type=pathlib.Path, required=True)
    parser.add_argument("--teacher", help="Labels the pairs in `unlabelled`.")
    parser.add_argument("--round", type=int, choices=(1, 2, 3), default=1)
    options = parser.parse_args()
    data_dir = datasets.resolve_data_dir(options.data_dir)
    index = options.round - 1
    generator = random.Random(index)

    sets = {name: sources.load(name, data_dir) for name in sources.USES}
    pools = {name: each.pool for name, each in sets.items()}
    pools["fever"] = _balanced(pools["fever"], generator)
    train = {
        name: sources.drawn(pools[name], use.train[index], generator)
        for name, use in sources.USES.items()
    }
    dev = {name: each.dev for name, each in sets.items()}
    for part, draw in ((train, generator), (dev, random.Random(0))):
        part["qnli"] = [questions.marked(row, draw) for row in part["qnli"]]
    if options.teacher:
        teacher = Teacher(options.teacher, int8=True)
        # These are new to the model, so it sees them twice.
        found = taught.labelled(data_dir / "unlabelled", teacher)
        train["teacher"] = found * 2
    train |= made.made_rows(
        pools, data_dir / "text", options.wordnet, index, generator
    )
    if options.round == 3:
        asked = train["qnli"] + train["questions"]
        train["unmarked questions"] = [
            questions.unmarked(row, generator)
            for row in asked
            if row[2] == labels.ENTAILMENT
        ]
    for name, found in train.items():
        print(f"{name}: {len(found):,}")

    plain = made.plain_sentences(pools, generator)
    groups = kinds.make(plain, _GROUP_PAIRS_FOR_TABLES, index)
    for_tables = [each.for_tables for each in sets.values()]
    others = [row[1] for row in train["multinli"] if row[1].endswith(".")]
    parts = {
        "train": [
            _varied(found, others, generator) for found in train.values()
        ],
        "dev": list(dev.values()),
        "tables": [*for_tables, rows.rows_of(groups)],
    }
    for name, lists in parts.items():
        rows.write(options.output_dir / f"{name}.tsv", itertools.chain(*lists))
    for name in filter(dev.get, dev):
        rows.write(options.output_dir / "dev" / f"{name}.tsv", dev[name])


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
