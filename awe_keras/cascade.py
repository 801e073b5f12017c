"""A fast model for the easy pairs, and a slow one for the rest."""

import dataclasses
import functools
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, overload

import numpy as np

from awe_keras._utils import files
from awe_keras.applications.check import inputs, judges, second_opinions
from awe_keras.applications.check.verdicts import CheckReport
from awe_keras.checker import Checker
from awe_keras.classifier import EntailmentClassifier
from awe_keras.data import labels, tables
from awe_keras.data.labels import Prediction
from awe_keras.data.pairs import in_classes
from awe_keras.evaluation import answers
from awe_keras.evaluation.trade_offs import TradeOff
from awe_keras.inference.teacher import Teacher
from awe_keras.text import texts

Fallback = Callable[[list[str], list[str]], Iterable[Prediction | str]]


@dataclasses.dataclass(frozen=True)
class CascadePrediction(Prediction):
    """`passed_on` says whether the fallback gave the answer."""

    passed_on: bool = False


class Cascade:
    """Answers with a fast model, and asks a slow one where that is unsure.

    Args:
        classifier: The fast model.
        fallback: A teacher's name or folder, or a function from a list of
            premises and one of hypotheses to a label or a `Prediction` for
            each pair.
        threshold: A pair goes to the fallback if the fast model's highest
            probability is below this. `tune` can choose it.
    """

    def __init__(
        self,
        classifier: EntailmentClassifier,
        fallback: Fallback | files.PathLike,
        threshold: float = 0.8,
    ) -> None:
        if not hasattr(classifier, "predict"):
            raise ValueError(
                "Expected `classifier` to be a model, as from "
                "`EntailmentClassifier.load`. "
                f"Received: {type(classifier).__name__}."
            )
        self._given_fallback = fallback
        if isinstance(fallback, str | os.PathLike):
            fallback = Teacher(fallback).predict
        if not callable(fallback):
            raise ValueError(
                "Expected `fallback` to be a teacher's name or a function. "
                f"Received: {type(fallback).__name__}."
            )
        if not (0 <= threshold <= 1 or threshold == np.inf):
            raise ValueError(
                f"Expected `threshold` from 0 to 1. Received: {threshold}."
            )
        self._classifier = classifier
        self._fallback = fallback
        self.threshold = threshold

    @overload
    def predict(self, premise: str, hypothesis: str) -> CascadePrediction: ...  # type: ignore[overload-overlap]

    @overload
    def predict(
        self, premise: Iterable[str], hypothesis: Iterable[str]
    ) -> list[CascadePrediction]: ...

    def predict(
        self, premise: str | Iterable[str], hypothesis: str | Iterable[str]
    ) -> CascadePrediction | list[CascadePrediction]:
        """Like `classifier.predict`. It calls the fallback once at most."""
        premises, hypotheses = texts.as_pairs(premise, hypothesis)
        fast = self._classifier.predict(premises, hypotheses)
        unsure = np.flatnonzero(_confidences(fast) < self.threshold)
        slow = self._ask(
            [premises[row] for row in unsure],
            [hypotheses[row] for row in unsure],
            [fast[row] for row in unsure],
        )
        results = [CascadePrediction(**vars(each)) for each in fast]
        for row, answer in zip(unsure, slow, strict=True):
            results[row] = CascadePrediction(**vars(answer), passed_on=True)
        return results[0] if isinstance(premise, str) else results

    def check(
        self,
        source: inputs.Sources,
        claims: inputs.Claims,
        threshold: float = inputs.THRESHOLD,
        question: str | None = None,
    ) -> CheckReport:
        """Calls `Checker.check`, with the fallback as the second opinion.

        The fallback is asked about the claims near `threshold`: by default,
        those with scores between 0.2 and 0.8. It is called once at most.
        """
        doubt = second_opinions.log_odds(self.threshold)
        judge = self._judge._replace(
            doubt=doubt if self.threshold < 1 else np.inf
        )
        return Checker(judge=judge).check(source, claims, threshold, question)

    @functools.cached_property
    def _judge(self) -> judges.Judge:
        if isinstance(self._given_fallback, str | os.PathLike):
            return judges.of_hub_model(self._given_fallback)
        positive = self._classifier.entailment_label or labels.ENTAILMENT
        return judges.Judge(self._fallback, positive)

    def trade_off(self, pairs: Any) -> TradeOff:
        """Asks both models about labelled pairs, and scores every threshold."""
        names = self._classifier.class_names
        pairs = in_classes(tables.pairs_from(pairs), names)
        fast = self._classifier.predict(pairs.premises, pairs.hypotheses)
        slow = self._ask(pairs.premises, pairs.hypotheses, fast)
        return TradeOff.of(
            _confidences(fast),
            _is_correct(fast, names, pairs.labels),
            _is_correct(slow, names, pairs.labels),
        )

    def tune(self, dev: Any, accuracy: float) -> TradeOff:
        """Sets the threshold that reaches `accuracy` on `dev` most cheaply."""
        trade_off = self.trade_off(dev)
        self.threshold = trade_off.threshold_for(accuracy)
        return trade_off

    def _ask(
        self, premises: list[str], hypotheses: list[str], fast: list[Prediction]
    ) -> list[Prediction]:
        if not premises:
            return []
        slow = judges.listed(self._fallback(premises, hypotheses), len(fast))
        return list(map(_in_classes_of, fast, slow))


def _in_classes_of(fast: Prediction, slow: Prediction | str) -> Prediction:
    """Gives the fallback's answer in the classes of the fast model.

    If one of its classes covers two, as `not_entailment` does, that probability
    is split between them in the fast model's proportions.
    """
    if isinstance(slow, str):
        slow = Prediction(slow, {})
    if not isinstance(slow, Prediction):
        raise ValueError(
            "Expected the fallback to give label names or Predictions. "
            f"Received: {slow!r:.40}."
        )
    names = list(fast.probabilities)
    prior = np.array(list(fast.probabilities.values())) + 1e-12
    total = np.zeros(len(names))

    def meant_by(label: str) -> list[bool]:
        return labels.classes_meant_by(labels.canonical_label(label), names)

    for label, probability in (slow.probabilities or {slow.label: 1}).items():
        shares = prior * meant_by(label)
        total += probability * shares / shares.sum()
    # Splitting a class must not hand the answer to another one.
    is_split = sum(meant_by(slow.label)) > 1
    best = np.argmax(total * meant_by(slow.label) if is_split else total)
    probabilities = dict(zip(names, total.tolist(), strict=True))
    return Prediction(names[best], probabilities, slow.truncated)


def _confidences(predictions: list[Prediction]) -> np.ndarray:
    return np.array([each.probabilities[each.label] for each in predictions])


def _is_correct(
    predictions: list[Prediction], names: Sequence[str], gold: Sequence[str]
) -> np.ndarray:
    table = np.array([[*each.probabilities.values()] for each in predictions])
    # After `_in_classes_of` has split a class, another may be more probable
    # than the label. The label is still the answer, so it gets the top score.
    for row, each in zip(table, predictions, strict=True):
        column = names.index(each.label)
        row[column] += row.argmax() != column
    return answers.line_up(table, names, gold).is_correct
