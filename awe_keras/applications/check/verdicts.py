"""What `check` returns."""

import dataclasses
import pathlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from awe_keras._utils import files


class Passage(NamedTuple):
    """A place in a source, which is named by its index or its key."""

    source: int | str
    start: int
    end: int


@dataclasses.dataclass(frozen=True)
class Verdict:
    """What the sources say of one claim.

    Attributes:
        claim: As it was given, or as it stands in the answer.
        label: The most probable class.
        score: The probability that the sources support the claim.
        probabilities: `score` for entailment. The other classes share the rest
            as the model does.
        evidence: The text of `passages`, on one line. It supports the claim,
            or speaks against it.
        weakest_part: For a claim of several sentences, or an over-long one,
            the part that has the lowest score. Otherwise None.
        supported: Whether `score` reaches the threshold.
        unsupported: `(start, end)` ranges of `claim` that nothing backs.
        start: Where `claim` starts in the answer; 0 for a claim of a list.
        asserts: False for a greeting, a question and the like, which has no
            evidence and the score 1.
        passed_on: Whether a cascade's fallback gave the score.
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


class CheckReport(list[Verdict]):
    """A list with a verdict for each claim, and the verdict on them all.

    Attributes:
        sources: Each source's text, by its index or its name.
    """

    def __init__(
        self,
        verdicts: Iterable[Verdict] = (),
        sources: Mapping[int | str, str] | None = None,
        threshold: float = 0.5,
    ) -> None:
        super().__init__(verdicts)
        self.sources = dict(sources or {})
        self.threshold = threshold

    @property
    def score(self) -> float:
        """The lowest score: an answer holds only as far as all of it does."""
        return min((verdict.score for verdict in self), default=1.0)

    @property
    def supported(self) -> bool:
        return self.score >= self.threshold

    def save(self, path: files.PathLike) -> None:
        """Writes an HTML page that needs no other file."""
        from awe_keras.applications.check import report_html

        check_page_name(path)
        files.write_text(path, report_html.page([self]))


def check_page_name(path: files.PathLike) -> None:
    if pathlib.Path(path).suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"Expected the report's name to end in .html. Received: {path}."
        )
