"""How high `rank` puts a question's answer: mean reciprocal rank on WikiQA.

Ties count as if they were in a random order, so the file's order is no help.

Example: python -m benchmarks.ranking wikiqa.jsonl.gz --model general
"""

import argparse
import functools
import gzip
import itertools
import json
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from awe_keras._utils import console
from awe_keras.applications import ranking

_DRAWS = 20


def read_questions(path: str) -> dict[str, list[tuple[str, bool]]]:
    """Reads JSON lines of `question`, `answer` and a `label` of 0 or 1."""
    questions: dict[str, list[tuple[str, bool]]] = {}
    opener = gzip.open if path.endswith(".gz") else open
    with opener(path, "rt", encoding="utf-8") as stream:
        for row in map(json.loads, stream):
            candidate = row["answer"], bool(row["label"])
            questions.setdefault(row["question"], []).append(candidate)
    return {q: c for q, c in questions.items() if any(ok for _, ok in c)}


def reciprocal_rank(scores: Sequence[float], is_right: Sequence[bool]) -> float:
    """One over the place of the first right answer.

    >>> reciprocal_rank([0.9, 0.5, 0.1], [False, True, True])
    0.5
    """
    draws = np.random.default_rng(0).random((_DRAWS, len(scores)))
    orders = (np.lexsort((each, np.negative(scores))) for each in draws)
    places = [1 + np.argmax(np.take(is_right, order)) for order in orders]
    return float(np.mean(np.divide(1, places)))


def shared_words(question: str, answers: Sequence[str]) -> list[float]:
    asked, *others = (
        set(re.findall(r"\w+", t.lower())) for t in (question, *answers)
    )
    return [len(asked & each) for each in others]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--model", nargs="+", default=["general"])
    parser.add_argument(
        "--relation",
        nargs="+",
        choices=ranking.RELATIONS,
        default=ranking.RELATIONS,
    )
    options = parser.parse_args()
    from awe_keras import EntailmentClassifier

    questions = read_questions(options.file)

    def report(
        name: str, score: Callable[[str, list[str]], list[float]]
    ) -> None:
        ranks = [
            reciprocal_rank(score(q, [a for a, _ in c]), [ok for _, ok in c])
            for q, c in questions.items()
        ]
        print(f"{name}: {100 * np.mean(ranks):.1f} on {len(ranks)} questions")

    report("shared words", shared_words)
    for name, relation in itertools.product(options.model, options.relation):
        classifier = EntailmentClassifier.load(name)
        report(
            f"{name}, {relation}",
            functools.partial(_scores, classifier, relation),
        )


def _scores(
    classifier: Any, relation: str, question: str, answers: list[str]
) -> list[float]:
    ranked = classifier.rank(answers, question, relation)
    return [each.score for each in sorted(ranked, key=lambda each: each.index)]


if __name__ == "__main__":
    sys.exit(console.run_command(main))
