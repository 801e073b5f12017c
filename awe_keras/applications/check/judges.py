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

# How many tokens of evidence a judge gets.
_SHORT_EVIDENCE, _LONG_EVIDENCE = 64, 130


class Judge(NamedTuple):
    """A second opinion.

    Attributes:
        function: Takes a list of evidence and a list of claims, and returns an
            answer for each pair.
        positive: The label that means "supported".
        is_default: Whether it is the default transformer. The weights that
            join a judge's score with the checker's were fitted for that model.
        doubt: The judge is asked only if the log odds of a claim's score are
            this close to those of the threshold. With None, the default model
            uses a fitted distance, and any other is asked about every claim.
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
        later = list(inspect.signature(self.function).parameters)[2:]
        wanted = {name: offered[name] for name in later if name in offered}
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
    """Makes a judge of the argument `second_opinion` of `Checker.load`."""
    if given is None or given is False:
        return None
    if given is True or isinstance(given, str | os.PathLike):
        from awe_keras.inference import hub_files

        name = hub_files.DEFAULT if given is True else given
        return of_hub_model(name, threads)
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


def of_hub_model(name: files.PathLike, threads: int | None = None) -> Judge:
    from awe_keras.inference import hub_model

    model = hub_model.load(name, threads)
    is_default = isinstance(model, hub_model.DefaultModel)
    return Judge(model.predict, is_default=is_default)


def of_classifier(classifier: Any, positive: str | None) -> Judge:
    """Our models were trained on short premises, so they get less evidence."""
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


def _means_support(label: str) -> bool:
    name = labels.canonical_label(label)
    if name not in labels.STANDARD:
        name = labels.usual_meanings([name]).get(name, "")
    if not name:
        raise ValueError(
            f"The second opinion gave the label {label!r:.40}. Expected "
            f"{', '.join(labels.STANDARD)}, or a word such as supported, "
            "unsupported, yes or no."
        )
    return name == labels.ENTAILMENT
