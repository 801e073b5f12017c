"""What `check` returns."""

import dataclasses
import enum
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from awe_keras._utils import files
from awe_keras.applications.check import report_html


class Reason(enum.StrEnum):
    """Why a claim passed or failed. Each member equals its name as a string."""

    SUPPORTED = enum.auto()
    TALK = enum.auto()
    NOT_FOUND = enum.auto()
    CONTRADICTED = enum.auto()
    EXACT_FACT = enum.auto()
    LINK = enum.auto()
    CITATION = enum.auto()
    NO_SOURCE = enum.auto()
    LANGUAGE = enum.auto()
    UNREADABLE = enum.auto()
    SECOND_OPINION = enum.auto()

    @property
    def explanation(self) -> str:
        """A sentence for people."""
        return _EXPLANATIONS[self]


_EXPLANATIONS = {
    Reason.SUPPORTED: "The sources support it.",
    Reason.TALK: "It asserts nothing that needs a source.",
    Reason.NOT_FOUND: "The sources do not say this.",
    Reason.CONTRADICTED: "The sources say otherwise.",
    Reason.EXACT_FACT: "A figure, a date or a code differs from the source's.",
    Reason.LINK: "It gives an address that the sources do not have.",
    Reason.CITATION: "Its citation names no source that supports it.",
    Reason.NO_SOURCE: "There is no source to check it against.",
    Reason.LANGUAGE: "It is not in English, so it was not checked.",
    Reason.UNREADABLE: "It has no statement, or answers an unknown question.",
    Reason.SECOND_OPINION: "The second opinion rejected it.",
}


class Passage(NamedTuple):
    """A place in a source, which is named by its index or its key."""

    source: int | str
    start: int
    end: int


@dataclasses.dataclass(frozen=True)
class Verdict:
    """What the sources say of one claim. It is true if it is `supported`.

    Attributes:
        claim: As it was given, or as it stands in the answer.
        label: The most probable of entailment, neutral and contradiction.
        score: From 0 to 1. It is high if the sources support the claim.
        probabilities: The probability of each of those three labels. That of
            entailment equals `score`.
        evidence: The text of `passages`, on one line. It supports the claim,
            or speaks against it.
        weakest_part: For a claim of several sentences, or an over-long one,
            the part that has the lowest score. Otherwise None.
        supported: Whether `score` reaches the threshold. A claim that was not
            read, or that has a wrong exact fact, fails at any threshold.
        passages: Where the evidence stands in the sources.
        unsupported: `(start, end)` ranges of `claim` that nothing backs.
        start: Where `claim` starts in the answer; 0 for a claim of a list.
        asserts: False for a greeting, a refusal and the like, which has no
            evidence and the score 1.
        passed_on: Whether a second opinion was asked.
        reason: Why it passed or failed.
        statements: For each of `passages`, its words as they were read:
            without markup, and after their headings, keys or speaker.
    """

    claim: str
    label: str
    score: float
    probabilities: dict[str, float]
    evidence: str
    weakest_part: str | None
    supported: bool
    passages: list[Passage]
    unsupported: list[tuple[int, int]]
    start: int = 0
    asserts: bool = True
    passed_on: bool = False
    reason: Reason = Reason.SUPPORTED
    statements: list[str] = dataclasses.field(default_factory=list)

    def __bool__(self) -> bool:
        return self.supported

    def to_json(self) -> dict[str, Any]:
        """The fields, as values that `json.dumps` takes."""
        passages = [passage._asdict() for passage in self.passages]
        return vars(self) | {"passages": passages, "reason": str(self.reason)}


class CheckReport(list[Verdict]):
    """A list with a verdict for each claim. It is true if it is `supported`.

    Attributes:
        sources: Each source's text, by its index or its name. A record that
            was given as a Python value is here as its JSON text.
    """

    def __init__(
        self,
        verdicts: Iterable[Verdict] = (),
        sources: Mapping[int | str, str] | None = None,
        threshold: float = 0.5,
        question: str | None = None,
    ) -> None:
        super().__init__(verdicts)
        self.sources = dict(sources or {})
        self.threshold = threshold
        self.question = question

    def __bool__(self) -> bool:
        return self.supported

    @property
    def score(self) -> float:
        """The lowest score of any claim."""
        return min((verdict.score for verdict in self), default=0.0)

    @property
    def supported(self) -> bool:
        """Whether there are claims, and every one of them is supported."""
        return len(self) > 0 and all(self)

    def to_json(self) -> dict[str, Any]:
        """The whole report, as values that `json.dumps` takes."""
        return {
            "supported": self.supported,
            "score": self.score,
            "threshold": self.threshold,
            "question": self.question,
            "verdicts": [verdict.to_json() for verdict in self],
            "sources": [
                {"source": name, "text": text}
                for name, text in self.sources.items()
            ],
        }

    def save(self, path: files.PathLike) -> None:
        """Writes an HTML page that needs no other file."""
        report_html.write(path, self)
