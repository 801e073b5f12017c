"""Orders candidates by entailment, or by how well they answer a question."""

import dataclasses
from collections.abc import Iterable
from typing import TYPE_CHECKING

from awe_keras.data.labels import Prediction
from awe_keras.text import texts
from awe_keras.text.token_rules import ANSWERS_MARK

if TYPE_CHECKING:
    from awe_keras.inference.engine import Engine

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
    engine: "Engine",
    relation: str = ENTAILMENT,
) -> list[Ranked]:
    """Ranks whichever side is a list, best first. Ties keep their order."""
    if relation not in RELATIONS:
        raise ValueError(
            f"Expected `relation` among {', '.join(RELATIONS)}. "
            f"Received: {relation!r:.40}."
        )
    positive = require_entailment_label(engine.entailment_label)
    if isinstance(premise, str) and not isinstance(hypothesis, str):
        candidates = hypotheses = texts.as_list("hypothesis", hypothesis)
        premises = [premise] * len(candidates)
    elif isinstance(hypothesis, str) and not isinstance(premise, str):
        candidates = premises = texts.as_list("premise", premise)
        hypotheses = [hypothesis] * len(candidates)
    else:
        raise ValueError(
            "Expected one string and one list of candidates. Received: "
            f"{type(premise).__name__} and {type(hypothesis).__name__}."
        )
    if relation == ANSWERS:
        # Only a model that has learned to find answers knows this mark.
        if ANSWERS_MARK not in engine.vocabulary:
            raise ValueError(
                "This model has not learned whether a passage answers a "
                "question. Use the preset general, or leave `relation` out."
            )
        hypotheses = [f"{ANSWERS_MARK} {question}" for question in hypotheses]
    probabilities, truncated = engine.score(premises, hypotheses)
    ranked = []
    for index, row in enumerate(probabilities.tolist()):
        answer = Prediction.of(engine.class_names, row, bool(truncated[index]))
        score = answer.probabilities[positive]
        ranked.append(Ranked(index, candidates[index], score, **vars(answer)))
    return sorted(ranked, key=lambda candidate: -candidate.score)


def require_entailment_label(label: str | None) -> str:
    if label is None:
        raise ValueError(
            "None of this model's classes means entailment. Name one with "
            "`entailment_label` in `train` or `from_model`."
        )
    return label
