"""Asks any other model or function for its opinion of some claims."""

import inspect
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from awe_keras._utils import files
from awe_keras.applications import ranking
from awe_keras.data import labels
from awe_keras.data.labels import Prediction

_SHORT_EVIDENCE, _LONG_EVIDENCE = 64, 130
_OTHER_LABELS = {
    **dict.fromkeys(("supported", "yes", "true"), labels.ENTAILMENT),
    **dict.fromkeys(("unsupported", "no", "false"), labels.NOT_ENTAILMENT),
}


class Judge(NamedTuple):
    """A second opinion.

    Attributes:
        function: From a list of evidence and one of claims, to an answer for
            each pair.
        positive: The label that means "supported".
        is_default: Whether it is the model for which the join was fitted.
        doubt: It is asked only about claims whose log odds are at most this
            far from the threshold's. None means the fitted distance for the
            default model, and no limit for any other.
        room: How many tokens of evidence it gets.
    """

    function: Callable[..., Iterable[Any]]
    positive: str = labels.ENTAILMENT
    is_default: bool = False
    doubt: float | None = None
    room: int = _LONG_EVIDENCE

    def supports(
        self,
        evidence: list[str],
        claims: list[str],
        question: str | None,
        sources: Mapping[int | str, str],
    ) -> list[float]:
        """Returns the probability that each claim is supported."""
        offered = {"question": question, "sources": sources}
        wanted = {
            name: offered[name] for name in _keywords(self.function, offered)
        }
        answers = self.function(evidence, claims, **wanted)
        return [self._support(each) for each in listed(answers, len(claims))]

    def _support(self, answer: Any) -> float:
        if isinstance(answer, bool | np.bool_):
            return float(answer)
        if isinstance(answer, numbers.Real) and 0 <= float(answer) <= 1:
            return float(answer)
        if isinstance(answer, str):
            answer = Prediction(answer, {})
        if not isinstance(answer, Prediction):
            raise ValueError(
                "Expected the second opinion to give labels, booleans, "
                f"probabilities or Predictions. Received: {answer!r:.40}."
            )
        shares = answer.probabilities or {answer.label: 1.0}
        if self.positive in shares:
            return min(shares[self.positive], 1.0)
        if answer.probabilities:
            names = [labels.canonical_label(name) for name in shares]
            if self.positive not in names:
                raise ValueError(
                    f"The second opinion's classes are {', '.join(shares)}. "
                    "Say which means entailment with `entailment_label`."
                )
        return min(
            sum(p for name, p in shares.items() if _means_support(name)), 1.0
        )


def judge_for(given: Any, threads: int | None = None) -> Judge | None:
    """Takes the `second_opinion` of `Checker.load`."""
    if given is None or given is False:
        return None
    if given is True or isinstance(given, str | os.PathLike):
        return of_hub_model(None if given is True else given, threads)
    if hasattr(given, "predict") and hasattr(given, "check"):
        return of_classifier(
            given, getattr(given, "entailment_label", labels.ENTAILMENT)
        )
    if callable(given):
        return Judge(given)
    raise ValueError(
        "Expected `second_opinion` to be True, a model's name or folder, a "
        f"classifier, a ServingClient or a function. Received: {given!r:.40}."
    )


def of_hub_model(
    name: files.PathLike | None, threads: int | None = None
) -> Judge:
    from awe_keras.inference import hub_model

    model = hub_model.load(hub_model.DEFAULT if name is None else name, threads)
    return Judge(model.predict, is_default=model.is_default)


def of_classifier(classifier: Any, positive: str | None) -> Judge:
    """This package's models learned from short premises, and get no more."""
    room = min(
        getattr(classifier, "max_length", _SHORT_EVIDENCE), _SHORT_EVIDENCE
    )
    positive = ranking.require_entailment_label(positive)
    return Judge(classifier.predict, positive, room=room)


def listed(answers: Any, count: int) -> list[Any]:
    """Makes sure that a user's function gave one answer for each pair."""
    if isinstance(answers, str | Mapping) or not isinstance(answers, Iterable):
        raise ValueError(
            "Expected the function to give a list, with an answer for each "
            f"pair. Received: {answers!r:.40}."
        )
    if len(answers := list(answers)) != count:
        raise ValueError(
            f"The function gave {len(answers)} answers for {count} pairs."
        )
    return answers


def _keywords(
    function: Callable[..., Any], offered: Iterable[str]
) -> list[str]:
    """The offered names that the function has after its first two arguments."""
    later = list(inspect.signature(function).parameters)[2:]
    return [name for name in offered if name in later]


def _means_support(label: str) -> bool:
    name = labels.canonical_label(label)
    if name not in labels.STANDARD:
        name = _OTHER_LABELS.get(label.strip().lower(), "")
    if not name:
        raise ValueError(
            f"The second opinion gave the label {label!r:.40}. Expected "
            f"{', '.join([*labels.STANDARD, *_OTHER_LABELS])}."
        )
    return name == labels.ENTAILMENT
