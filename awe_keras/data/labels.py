"""Label names, and the result of one prediction."""

import dataclasses
import re
from collections.abc import Iterable, Sequence

ENTAILMENT = "entailment"
NEUTRAL = "neutral"
CONTRADICTION = "contradiction"
NOT_ENTAILMENT = "not_entailment"

THREE_WAY = (ENTAILMENT, NEUTRAL, CONTRADICTION)
TWO_WAY = (ENTAILMENT, NOT_ENTAILMENT)
STANDARD = (*THREE_WAY, NOT_ENTAILMENT)

_SPELLINGS = {
    ENTAILMENT: "entailment entails entail entailed",
    NEUTRAL: "neutral",
    CONTRADICTION: "contradiction contradicts contradict contradictory",
    NOT_ENTAILMENT: (
        "notentailment nonentailment noentailment notentails notentailed"
    ),
}
_BY_SPELLING = {
    spelling: label
    for label, spellings in _SPELLINGS.items()
    for spelling in spellings.split()
}
# Sets of words that stand for the standard labels. A word's meaning depends on
# its set: "false" is not_entailment beside "true" alone, but contradiction if
# there is also "unknown".
_VOCABULARIES = [
    dict(zip(words.split(","), classes, strict=True))
    for classes, vocabularies in [
        (
            TWO_WAY,
            "true,false yes,no supported,unsupported supported,notsupported",
        ),
        (
            THREE_WAY,
            "e,n,c true,unknown,false true,neither,false yes,unknown,no "
            "yes,maybe,no supports,notenoughinfo,refutes supports,nei,refutes "
            "supported,notenoughinfo,refuted supported,nei,refuted",
        ),
    ]
    for words in vocabularies.split()
]


@dataclasses.dataclass(frozen=True)
class Prediction:
    """The answer for one pair.

    Attributes:
        label: The most probable class.
        probabilities: Each class's probability, in the model's class order.
        truncated: Whether a sentence was cut to the model's maximum length.
    """

    label: str
    probabilities: dict[str, float]
    truncated: bool = False

    @classmethod
    def of(
        cls, class_names: Iterable[str], row: Iterable[float], truncated: bool
    ) -> "Prediction":
        probabilities = dict(zip(class_names, row, strict=True))
        label = max(probabilities, key=probabilities.__getitem__)
        return cls(label, probabilities, truncated)


def canonical_label(text: str) -> str:
    """Maps a known spelling to its standard name and keeps any other label.

    >>> canonical_label("Non-Entailment"), canonical_label(" Spam ")
    ('not_entailment', 'Spam')
    """
    return _BY_SPELLING.get(_spelling(text), text.strip())


def _spelling(text: str) -> str:
    return re.sub(r"[\s_-]+", "", text.casefold())


def usual_meanings(labels: Iterable[str]) -> dict[str, str]:
    """Maps labels to standard ones, if all come from one well-known set.

    >>> usual_meanings(["E", "c"]), usual_meanings(["e", "spam"])
    ({'E': 'entailment', 'c': 'contradiction'}, {})
    """
    spellings = {label: _spelling(label) for label in labels}
    for words in _VOCABULARIES:
        if words.keys() >= set(spellings.values()):
            return {label: words[each] for label, each in spellings.items()}
    return {}


def two_way(label: str) -> str:
    return label if label == ENTAILMENT else NOT_ENTAILMENT


def class_names_of(labels: Iterable[str]) -> tuple[str, ...]:
    """Returns the classes of a model that is trained on these labels.

    The order of the classes does not depend on the order of the data. If the
    labels include `contradiction`, then `not_entailment` is not a class, but
    means "neutral or contradiction". If they do not, `neutral` becomes
    `not_entailment`.

    >>> class_names_of(["neutral", "entailment"])
    ('entailment', 'not_entailment')
    """
    found = set(labels)
    if not found <= set(STANDARD):
        return tuple(sorted(found))
    if found - {NEUTRAL, NOT_ENTAILMENT} == {ENTAILMENT} and len(found) > 1:
        return TWO_WAY
    if {CONTRADICTION, NOT_ENTAILMENT} <= found:
        return THREE_WAY
    return tuple(label for label in STANDARD if label in found)


def classes_meant_by(label: str, class_names: Iterable[str]) -> list[bool]:
    """Says which of a model's classes agree with a gold label.

    >>> classes_meant_by("not_entailment", THREE_WAY)
    [False, True, True]
    >>> classes_meant_by("contradiction", TWO_WAY)
    [False, True]
    """
    names = tuple(class_names)
    others = (NEUTRAL, CONTRADICTION)
    same = [name for name in names if name.casefold() == label.casefold()]
    if same:
        meant = tuple(same)
    elif label == NOT_ENTAILMENT:
        meant = others
    else:
        meant = (NOT_ENTAILMENT,) if label in others else ()
    if not set(meant) & set(names):
        raise ValueError(
            f"The label {label!r} is not one of the model's classes: "
            f"{', '.join(names)}."
        )
    return [name in meant for name in names]


def positive_class(names: Sequence[str], chosen: str | None) -> str | None:
    """Returns the class that means entailment: the chosen or the usual one."""
    if chosen is None:
        return ENTAILMENT if ENTAILMENT in names else None
    if (positive := canonical_label(chosen)) not in names:
        raise ValueError(
            f"Expected `entailment_label` among {', '.join(names)}. "
            f"Received: {positive!r}."
        )
    return positive
