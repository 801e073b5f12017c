"""What `check` returns."""

import dataclasses
import pathlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from awe_keras._utils import files
from awe_keras.applications.check import report_html
from awe_keras.data.labels import Prediction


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

    def to_json(self) -> dict[str, Any]:
        """The fields, with each passage as a dict."""
        passages = [passage._asdict() for passage in self.passages]
        return vars(self) | {"passages": passages}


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
        if not is_page(path):
            raise ValueError(
                f"Expected the report's name to end in .html. Received: {path}."
            )
        files.write_text(path, report_html.page([self]))


def with_support(
    shares: Mapping[str, float], positive: str, score: float
) -> Prediction:
    """Gives `positive` the score, and divides the rest as `shares` does."""
    rest = {name: shares[name] + 1e-12 for name in shares if name != positive}
    scale = (1 - score) / (sum(rest.values()) or 1)
    row = [score if name == positive else rest[name] * scale for name in shares]
    return Prediction.of(shares, row, truncated=False)


def is_page(path: files.PathLike) -> bool:
    return pathlib.Path(path).suffix.lower() in (".html", ".htm")
