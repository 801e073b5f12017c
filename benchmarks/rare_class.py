"""How well default training finds a class that has 30 of 600 pairs of SICK."""

import argparse
import random
import sys

from awe_keras import EntailmentClassifier
from awe_keras._utils import console, tensorflow_start
from awe_keras.data import datasets, labels
from awe_keras.data.pairs import Pairs

Row = tuple[str, str, str]


def two_way(pairs: Pairs) -> list[Row]:
    gold = map(labels.two_way, pairs.labels)
    return list(zip(pairs.premises, pairs.hypotheses, gold, strict=True))


def skewed_sample(rows: list[Row], seed: int) -> list[Row]:
    chance, sample = random.Random(seed), []
    for label, count in zip(labels.TWO_WAY, (30, 570), strict=True):
        sample += chance.sample([row for row in rows if row[2] == label], count)
    chance.shuffle(sample)
    return sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="+", type=int, help="One a sample.")
    parser.add_argument(
        "--fine_tune", action="store_true", help="From general."
    )
    options = parser.parse_args()
    tensorflow_start.for_command()
    sick = datasets.load_splits(["sick"])
    assert sick.test is not None
    for seed in options.seeds:
        sample = skewed_sample(two_way(sick.train), seed)
        if options.fine_tune:
            classifier = EntailmentClassifier.load().fine_tune(sample)
        else:
            classifier = EntailmentClassifier.train(sample)
        scores = classifier.evaluate(two_way(sick.test)).classes
        rare, common = (scores[label].recall for label in labels.TWO_WAY)
        print(f"{seed}: recall {rare:.1%}, balanced {(rare + common) / 2:.1%}")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
