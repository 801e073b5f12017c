"""Which word entails which: WBLESS, BiBLESS and HyperLex.

Every pair counts. One with an unknown word is called unrelated, ties for
direction, and takes the median score in HyperLex. A tie for direction gets
half credit. Thresholds are chosen on 2% of the pairs and scored on the rest,
as a mean over 1,000 seeded draws.

Tables that learned from WordNet, as `general-2` did, have seen these pairs.
Score a run with `--left_out_pairs` in their place.

Example: python -m benchmarks.lexical --awe_vectors general-1 runs/awe
"""

import argparse
import csv
import dataclasses
import math
import pathlib
import sys
from collections.abc import Callable, Container, Sequence

import numpy as np
from scipy import stats

from awe_keras import AsymmetricVectors
from awe_keras._utils import console
from awe_keras.data import datasets
from awe_keras.text import texts
from awe_keras.text.vectors.word_vectors import WordVectors

Rows = list[dict[str, str]]

_DRAWS = 1000
_HELD_OUT = 0.02
_COLUMNS = {
    "wbless": ("word1", "word2", "label"),
    "bibless": ("word1", "word2", "relation"),
    "hyperlex_rnd": ("word1", "word2", "score", "fold"),
}
_DIRECTIONS = {"hyper": 1, "rhyper": -1}


@dataclasses.dataclass(frozen=True)
class Scorer:
    """Says how strongly one of its words entails another, on any scale."""

    name: str
    words: Container[str]
    score: Callable[[str, str], float]

    def scores(self, rows: Rows, backwards: bool = False) -> np.ndarray:
        """A pair with an unknown word scores minus infinity."""
        values = np.full(len(rows), -np.inf)
        for place, row in enumerate(rows):
            pair = [texts.fold(row["word1"]), texts.fold(row["word2"])]
            if all(word in self.words for word in pair):
                values[place] = self.score(*(pair[::-1] if backwards else pair))
        return values


def baselines(vectors: WordVectors | None = None) -> list[Scorer]:
    """Cosine, and the guess that the commoner word is the more general."""
    table = vectors or WordVectors.builtin()
    places = {word: place for place, word in enumerate(table.words)}

    def cosine(first: str, second: str) -> float:
        # Scales cancel, and whole numbers make both orders tie exactly.
        u, v = table.codes[[places[first], places[second]]].astype("int64")
        return int(u @ v) / (math.sqrt(int(u @ u) * int(v @ v)) or 1)

    def frequency(first: str, second: str) -> float:
        return math.log(places[first] + 1) - math.log(places[second] + 1)

    return [
        Scorer("cosine", places, cosine),
        Scorer("word frequency", places, frequency),
    ]


def read_sets(folder: pathlib.Path) -> dict[str, Rows]:
    sets = {}
    for name, columns in _COLUMNS.items():
        path = folder / f"{name}.tsv"
        if not path.is_file():
            raise FileNotFoundError(
                f"No {path.name} in {folder}. Copy it there from "
                "https://github.com/facebookresearch/hypernymysuite (CC BY-NC "
                "4.0), or set --data_dir to the folder that holds `lexical`."
            )
        with open(path, encoding="utf-8", newline="") as stream:
            rows = list(csv.DictReader(stream, delimiter="\t"))
        if len(rows) < 2 or not all(
            row.get(column) for row in rows for column in columns
        ):
            raise ValueError(
                f"Expected a header and at least two rows in {path}, each "
                f"with the columns {', '.join(columns)}."
            )
        sets[name] = rows
    return sets


def average_precision(scores: np.ndarray, is_true: np.ndarray) -> float:
    """Tied pairs share one precision, so the file's order has no effect."""
    precisions = [is_true[scores >= score].mean() for score in scores[is_true]]
    return float(np.mean(precisions))


def direction_credit(
    forward: np.ndarray, backward: np.ndarray, directions: np.ndarray
) -> np.ndarray:
    """1 if right and 0.5 if tied. A direction of -1 is general to specific."""
    predicted = (forward > backward).astype(int) - (forward < backward)
    return (1 + predicted * directions) / 2


def thresholded_accuracy(
    scores: np.ndarray, is_related: np.ndarray, credit: np.ndarray | float = 1.0
) -> float:
    """The mean accuracy on the pairs that did not choose the threshold.

    Args:
        scores: A pair is called related if this reaches the threshold.
        is_related: The right answers.
        credit: What each related pair earns when it is called related.
    """
    random = np.random.default_rng(0)
    count = math.ceil(_HELD_OUT * len(scores))
    accuracies = []
    for _ in range(_DRAWS):
        held_out, rest = np.split(random.permutation(len(scores)), [count])
        seen = scores[held_out]
        # No threshold is minus infinity, so unknown words are never related.
        thresholds = np.unique([*seen[np.isfinite(seen)], np.inf])
        agrees = (seen >= thresholds[:, None]) == is_related[held_out]
        called = scores >= thresholds[agrees.sum(axis=1).argmax()]
        earned = np.where(is_related, called * credit, ~called)
        accuracies.append(earned[rest].mean())
    return float(np.mean(accuracies))


def spearman(scores: np.ndarray, ratings: np.ndarray) -> float:
    """Scores that put the pairs in no order give 0."""
    is_known = np.isfinite(scores)
    if len(np.unique(scores[is_known])) < 2:
        return 0.0
    filled = np.where(is_known, scores, np.median(scores[is_known]))
    return float(stats.spearmanr(filled, ratings).statistic)


def _column(rows: Rows, name: str) -> np.ndarray:
    return np.array([row[name] for row in rows])


def _coverage(scores: np.ndarray) -> float:
    return float(np.isfinite(scores).mean())


def _wbless(scorer: Scorer, rows: Rows) -> dict[str, float]:
    scores, is_true = scorer.scores(rows), _column(rows, "label") == "True"
    return {
        "WBLESS coverage": _coverage(scores),
        "WBLESS accuracy": thresholded_accuracy(scores, is_true),
        "WBLESS average precision": average_precision(scores, is_true),
    }


def _bibless(scorer: Scorer, rows: Rows) -> dict[str, float]:
    forward, backward = scorer.scores(rows), scorer.scores(rows, backwards=True)
    directions = np.array([_DIRECTIONS.get(row["relation"], 0) for row in rows])
    is_directed = directions != 0
    credit = direction_credit(forward, backward, directions)
    return {
        "BiBLESS coverage": _coverage(forward),
        "BiBLESS direction accuracy": float(credit[is_directed].mean()),
        "BiBLESS three-way accuracy": thresholded_accuracy(
            np.maximum(forward, backward), is_directed, credit
        ),
    }


def _hyperlex(scorer: Scorer, rows: Rows) -> dict[str, float]:
    scores, ratings = scorer.scores(rows), _column(rows, "score").astype(float)
    is_test = _column(rows, "fold") == "test"
    return {
        "HyperLex coverage": _coverage(scores),
        "HyperLex Spearman, all": spearman(scores, ratings),
        "HyperLex Spearman, test": spearman(scores[is_test], ratings[is_test]),
    }


def measure(scorer: Scorer, sets: dict[str, Rows]) -> dict[str, float]:
    return {
        **_wbless(scorer, sets["wbless"]),
        **_bibless(scorer, sets["bibless"]),
        **_hyperlex(scorer, sets["hyperlex_rnd"]),
    }


def as_table(scorers: Sequence[Scorer], sets: dict[str, Rows]) -> str:
    columns = [measure(scorer, sets) for scorer in scorers]
    lines = [
        f"| Measure | {' | '.join(scorer.name for scorer in scorers)} |",
        "|---|" + "--:|" * len(scorers),
    ]
    for name in columns[0]:
        cells = " | ".join(f"{column[name]:.3f}" for column in columns)
        lines.append(f"| {name} | {cells} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--awe_vectors", nargs="+", default=["general-1"])
    parser.add_argument("--data_dir")
    options = parser.parse_args()
    sets = read_sets(datasets.resolve_data_dir(options.data_dir) / "lexical")
    scorers = []
    for source in options.awe_vectors:
        vectors = AsymmetricVectors.load(source)
        scorers.append(Scorer(source, vectors, vectors.score))
    print(as_table([*scorers, *baselines()], sets))


if __name__ == "__main__":
    sys.exit(console.run_command(main))
