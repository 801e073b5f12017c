"""How often a model gives the plain answer on everyday sentence pairs.

Example: python -m benchmarks.behaviour --model=general
"""

import argparse
import dataclasses
import json
import sys
from collections.abc import Callable, Sequence

import numpy as np

from awe_keras._utils import console, tensorflow_start
from awe_keras.data import labels
from benchmarks import behaviour_parts, behaviour_suite

Predict = Callable[[list[str], list[str]], Sequence[labels.Prediction]]


@dataclasses.dataclass(frozen=True)
class Failure:
    premise: str
    hypothesis: str
    predicted: str


@dataclasses.dataclass(frozen=True)
class Result:
    kind: str
    expected: str
    pairs: int
    rate: float
    failures: list[Failure]


def check(predict: Predict, kind: behaviour_suite.Kind) -> Result:
    """Neutral and contradiction both pass where no entailment is expected."""
    premises, hypotheses = map(list, zip(*kind.pairs, strict=True))
    predictions = predict(premises, hypotheses)
    classes = predictions[0].probabilities
    if labels.ENTAILMENT not in classes:
        # Such a model would pass every kind that is not entailed.
        raise ValueError(
            f"Expected a model with the class {labels.ENTAILMENT!r}. "
            f"Received one with: {', '.join(classes)}."
        )
    count = len(kind.pairs)
    wanted = np.broadcast_to(kind.is_entailed, count)
    failures = [
        Failure(*pair, answer.label)
        for pair, answer, follows in zip(
            kind.pairs, predictions, wanted, strict=True
        )
        if (answer.label == labels.ENTAILMENT) != follows
    ]
    expected = " or ".join(
        sorted({labels.TWO_WAY[not each] for each in wanted})
    )
    rate = (count - len(failures)) / count
    return Result(kind.name, expected, count, rate, failures)


def as_table(results: Sequence[Result]) -> str:
    lines = [
        "| Kind | Expected | Pairs | Passed | A failure |",
        "|---|---|--:|--:|---|",
    ]
    for result in results:
        example = "none"
        if result.failures:
            first = result.failures[0]
            example = (
                f"{first.premise} → {first.hypothesis} ({first.predicted})"
            )
        lines.append(
            f"| {result.kind} | {result.expected} | {result.pairs} | "
            f"{result.rate:.1%} | {example} |"
        )
    return "\n".join(lines)


def as_json(results: Sequence[Result]) -> str:
    return json.dumps([dataclasses.asdict(each) for each in results], indent=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="general")
    parser.add_argument(
        "--part", choices=("basic", *behaviour_parts.PARTS), default="basic"
    )
    parser.add_argument(
        "--json", action="store_true", help="Print the rates and all failures."
    )
    options = parser.parse_args()
    tensorflow_start.for_command()
    from awe_keras import EntailmentClassifier

    predict = EntailmentClassifier.load(options.model).predict
    is_basic = options.part == "basic"
    kinds = (
        behaviour_suite.kinds()
        if is_basic
        else behaviour_parts.kinds(options.part)
    )
    results = [check(predict, kind) for kind in kinds]
    print(as_json(results) if options.json else as_table(results))


if __name__ == "__main__":
    sys.exit(console.run_command(main))
