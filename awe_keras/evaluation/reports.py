"""How well a model does on labelled pairs."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from awe_keras._utils import console, terminal
from awe_keras.data import labels
from awe_keras.data.pairs import Pairs, in_classes
from awe_keras.data.readers import rows
from awe_keras.evaluation import answers, calibration

_MISTAKES = 10
_SHOWN_CHARACTERS = 200
_Z_95 = 1.959963984540054


@dataclasses.dataclass(frozen=True)
class ClassScores:
    """The scores of one class. A ratio with nothing to count is 0."""

    precision: float
    recall: float
    f1: float
    examples: int


@dataclasses.dataclass(frozen=True)
class Mistake:
    premise: str
    hypothesis: str
    gold_label: str
    label: str
    confidence: float


@dataclasses.dataclass(frozen=True)
class Report:
    """Scores from 0 to 1. Printing it gives a table.

    Attributes:
        accuracy_interval: Wilson's 95% interval.
        calibration_error: The mean gap between confidence and accuracy.
        classes: Scores for each class that the data is scored in.
        confusion: Counts, as `confusion[gold_label][predicted_label]`.
        mistakes: The ten most confident mistakes, the worst first.
        skipped: Rows that were not scored, by reason.
        truncated: How many pairs were cut to the model's maximum length.
    """

    accuracy: float
    examples: int
    accuracy_interval: tuple[float, float]
    calibration_error: float
    classes: dict[str, ClassScores]
    confusion: dict[str, dict[str, int]]
    mistakes: list[Mistake]
    skipped: dict[str, int]
    truncated: int

    def to_dict(self) -> dict[str, Any]:
        """Returns the attributes in types that JSON can hold."""
        return dataclasses.asdict(self)

    def __str__(self) -> str:
        parts = [self._summary(), self._class_table(), self._confusion_table()]
        if self.mistakes:
            parts.append(self._mistake_list())
        return "\n\n".join(parts)

    def _summary(self) -> str:
        low, high = self.accuracy_interval
        interval = f"95% interval {low:.1%} to {high:.1%}"
        lines = [
            ["Accuracy", f"{self.accuracy:.1%} ({interval})"],
            ["Examples", f"{self.examples:,}"],
            ["Calibration error", f"{self.calibration_error:.1%}"],
            ["Truncated", f"{self.truncated:,}"],
            ["Skipped", rows.describe_skipped(self.skipped) or "0"],
        ]
        return terminal.table(lines, "<<")

    def _class_table(self) -> str:
        lines = [["Class", "Precision", "Recall", "F1", "Examples"]]
        for name, scores in self.classes.items():
            ratios = scores.precision, scores.recall, scores.f1
            percents = [f"{ratio:.1%}" for ratio in ratios]
            lines.append([name, *percents, f"{scores.examples:,}"])
        return terminal.table(lines, "<>>>>")

    def _confusion_table(self) -> str:
        lines = [["Gold \\ predicted", *self.confusion]]
        for name, counts in self.confusion.items():
            lines.append([name, *(f"{count:,}" for count in counts.values())])
        return terminal.table(lines, "<" + ">" * len(self.confusion))

    def _mistake_list(self) -> str:
        lines = ["Most confident mistakes"]
        for mistake in self.mistakes:
            label, gold, premise, hypothesis = (
                terminal.printable(text, _SHOWN_CHARACTERS)
                for text in (
                    mistake.label,
                    mistake.gold_label,
                    mistake.premise,
                    mistake.hypothesis,
                )
            )
            lines += [
                f"{mistake.confidence:6.1%}  {label} (gold: {gold})",
                f"        Premise:    {premise}",
                f"        Hypothesis: {hypothesis}",
            ]
        return "\n".join(lines)


def report(
    pairs: Pairs,
    class_names: Sequence[str],
    probabilities: np.ndarray,
    truncated: np.ndarray,
) -> Report:
    """Compares a model's `(pairs, classes)` probabilities with the labels."""
    pairs = in_classes(pairs, class_names)
    scored = answers.line_up(probabilities, class_names, pairs.labels)
    names = scored.class_names
    if len(names) < len(class_names) and labels.NEUTRAL in pairs.labels:
        console.warn(
            "No pair is a contradiction, so `neutral` is scored as "
            "`not_entailment`."
        )
    counts = np.zeros((len(names), len(names)), "int64")
    np.add.at(counts, (scored.gold, scored.predicted), 1)
    return Report(
        accuracy=scored.accuracy,
        examples=len(pairs),
        accuracy_interval=wilson_interval(scored.accuracy, len(pairs)),
        calibration_error=calibration.calibration_error(scored),
        classes={
            name: _class_scores(counts, place)
            for place, name in enumerate(names)
        },
        confusion={
            name: dict(zip(names, row, strict=True))
            for name, row in zip(names, counts.tolist(), strict=True)
        },
        mistakes=_mistakes(scored, pairs),
        skipped=dict(pairs.skipped),
        truncated=int(np.sum(truncated)),
    )


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """The 95% interval of a proportion, which is sound even at 0 and 1."""
    pull = _Z_95**2 / count
    middle = (share + pull / 2) / (1 + pull)
    radius = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(middle - radius, 0.0), min(middle + radius, 1.0)


def _class_scores(counts: np.ndarray, place: int) -> ClassScores:
    correct = int(counts[place, place])
    gold, predicted = int(counts[place].sum()), int(counts[:, place].sum())
    return ClassScores(
        precision=correct / max(predicted, 1),
        recall=correct / max(gold, 1),
        f1=2 * correct / max(gold + predicted, 1),
        examples=gold,
    )


def _mistakes(scored: answers.Answers, pairs: Pairs) -> list[Mistake]:
    wrong = np.flatnonzero(~scored.is_correct)
    confidence = scored.probabilities[wrong, scored.predicted[wrong]]
    worst = np.argsort(-confidence, kind="stable")[:_MISTAKES]
    return [
        Mistake(
            pairs.premises[row],
            pairs.hypotheses[row],
            pairs.labels[row],
            scored.class_names[scored.predicted[row]],
            float(sureness),
        )
        for row, sureness in zip(wrong[worst], confidence[worst], strict=True)
    ]
