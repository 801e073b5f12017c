"""Orders candidates by entailment, or by how well they answer a question."""

import dataclasses
from collections.abc import Callable, Container, Iterable

from awe_keras.data.labels import Prediction
from awe_keras.text import texts
from awe_keras.text.token_rules import ANSWERS_MARK

Predict = Callable[[list[str], list[str]], list[Prediction]]
ENTAILMENT, ANSWERS = RELATIONS = ("entailment", "answers")


@dataclasses.dataclass(frozen=True)
class Ranked:
    """One candidate.

    Attributes:
        index: Its place among the candidates as given, from 0.
        score: The probability of the relation.
        label, probabilities, truncated: As in `Prediction`.
    """

    index: int
    text: str
    score: float
    label: str
    probabilities: dict[str, float]
    truncated: bool


def rank(
    premise: str | Iterable[str],
    hypothesis: str | Iterable[str],
    predict: Predict,
    entailment_label: str | None,
) -> list[Ranked]:
    """Ranks whichever side is a list, best first. Ties keep their order."""
    positive = require_entailment_label(entailment_label)
    if isinstance(premise, str) and not isinstance(hypothesis, str):
        candidates = texts.as_list("hypothesis", hypothesis)
        predictions = predict([premise] * len(candidates), candidates)
    elif isinstance(hypothesis, str) and not isinstance(premise, str):
        candidates = texts.as_list("premise", premise)
        predictions = predict(candidates, [hypothesis] * len(candidates))
    else:
        raise ValueError(
            "Expected one string and one list of candidates. Received: "
            f"{type(premise).__name__} and {type(hypothesis).__name__}."
        )
    ranked = [
        Ranked(index, text, answer.probabilities[positive], **vars(answer))
        for index, (text, answer) in enumerate(
            zip(candidates, predictions, strict=True)
        )
    ]
    return sorted(ranked, key=lambda candidate: -candidate.score)


def asking(
    relation: str, predict: Predict, vocabulary: Container[str]
) -> Predict:
    """Adapts `predict` so that its entailment class means `relation`.

    Args:
        vocabulary: The model's words. Only a model that has learned to find
            answers has the mark of a question among them.
    """
    if relation not in RELATIONS:
        raise ValueError(
            f"Expected `relation` among {', '.join(RELATIONS)}. "
            f"Received: {relation!r:.40}."
        )
    if relation == ENTAILMENT:
        return predict
    if ANSWERS_MARK not in vocabulary:
        raise ValueError(
            "This model has not learned whether a passage answers a question. "
            "Use the preset general, or leave `relation` out."
        )
    return lambda passages, questions: predict(
        passages, [f"{ANSWERS_MARK} {question}" for question in questions]
    )


def require_entailment_label(label: str | None) -> str:
    if label is None:
        raise ValueError(
            "None of this model's classes means entailment. Name one with "
            "`entailment_label` in `train` or `from_model`."
        )
    return label
