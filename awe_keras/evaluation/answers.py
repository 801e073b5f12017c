"""Compares a model's probabilities with gold labels."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from awe_keras.data import labels


@dataclasses.dataclass(frozen=True)
class Answers:
    """Predictions in the classes that the data is scored in.

    Attributes:
        probabilities: `(pairs, classes)`.
        is_gold: The same shape, true at the classes that the label allows.
        predicted: Each pair's predicted class, as an index.
    """

    class_names: tuple[str, ...]
    probabilities: np.ndarray
    is_gold: np.ndarray
    predicted: np.ndarray

    @property
    def is_correct(self) -> np.ndarray:
        return self.is_gold[np.arange(len(self.predicted)), self.predicted]

    @property
    def accuracy(self) -> float:
        return float(self.is_correct.mean())

    @property
    def gold(self) -> np.ndarray:
        """Each pair's class. If its label allows two, it is the likelier."""
        return np.where(self.is_gold, self.probabilities, -1).argmax(axis=1)

    @property
    def recalls(self) -> dict[str, float]:
        """For each class that has pairs, the share of them that are right."""
        gold, is_correct = self.gold, self.is_correct
        return {
            self.class_names[place]: float(is_correct[gold == place].mean())
            for place in np.unique(gold)
        }

    @property
    def balanced_accuracy(self) -> float:
        return float(np.mean(list(self.recalls.values())))

    @property
    def loss(self) -> float:
        gold = (self.probabilities * self.is_gold).sum(axis=1)
        return float(-np.log(np.maximum(gold, 1e-12)).mean())


def gold_matrix(gold: Sequence[str], class_names: Sequence[str]) -> np.ndarray:
    """`(pairs, classes)`, true where a class agrees with the pair's label."""
    rows = {
        label: labels.classes_meant_by(label, class_names)
        for label in dict.fromkeys(gold)
    }
    return np.array([rows[label] for label in gold], bool)


def line_up(
    probabilities: np.ndarray,
    class_names: Sequence[str],
    gold: Sequence[str],
    train: Sequence[str] = (),
) -> Answers:
    """Puts predictions and labels into the same classes.

    Against a two-way label, a three-way model answers entailment only if its
    probability is above 0.5. Labels with `neutral` but no `contradiction` count
    as two-way, as in SciTail's files, unless the labels in `train` show that
    `neutral` is a class of its own.
    """
    names = tuple(class_names)
    if not len(gold):
        raise ValueError("There is no labelled pair to score.")
    if names == labels.THREE_WAY and (
        (
            labels.class_names_of(gold) == labels.TWO_WAY
            and not (labels.NEUTRAL in gold and labels.NEUTRAL in train)
        )
        or set(gold) == {labels.NOT_ENTAILMENT}
    ):
        names = labels.TWO_WAY
        entailed = probabilities[:, 0]
        probabilities = np.stack([entailed, 1 - entailed], axis=1)
    is_gold = gold_matrix(gold, names)
    predicted = probabilities.argmax(axis=1)
    if tuple(class_names) == labels.THREE_WAY:
        # Two-way rows may also stand among three-way ones.
        is_two_way = (is_gold.sum(axis=1) > 1) | (names == labels.TWO_WAY)
        runner_up = 1 + probabilities[:, 1:].argmax(axis=1)
        is_unsure = probabilities[:, 0] <= 0.5
        predicted = np.where(is_two_way & is_unsure, runner_up, predicted)
    return Answers(names, probabilities, is_gold, predicted)
