"""Takes an answer from its sources to its report, one step after another."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

from awe_keras.applications.check import (
    claims,
    deciding,
    findings,
    inputs,
    second_opinions,
    streaming,
)
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.judges import Judge
from awe_keras.applications.check.network import Network
from awe_keras.applications.check.verdicts import CheckReport, Verdict
from awe_keras.applications.check.vocabulary import Vocabulary

_REMEMBERED_SOURCES = 3


class Request:
    """Some sources, and how the answers to them are to be checked."""

    def __init__(
        self,
        network: Network,
        judge: Judge | None,
        source: inputs.Sources,
        threshold: float,
        question: Any,
        threads: int = 1,
    ) -> None:
        self._network, self._judge, self._threads = network, judge, threads
        self._threshold = inputs.checked_threshold(threshold)
        self._question = inputs.checked_question(question)
        # Only in a list does a mark such as [2] name a source.
        self._is_numbered = inputs.is_list(source)
        self._sources = inputs.named_sources(source)
        self._texts = {name: each.text for name, each in self._sources.items()}

    @functools.cached_property
    def index(self) -> Index:
        return _index_of(tuple(self._sources.items()), self._network.vocabulary)

    def examined(self, given: inputs.Claims) -> list[findings.Examined]:
        """Returns what the network and the exact facts say of each claim."""
        given = inputs.checked_claims(given)
        vocabulary = self._network.vocabulary
        return self._examine(
            claims.claims_of(given, self._question, vocabulary)
        )

    def report(
        self, given: inputs.Claims, stop_early: bool = False
    ) -> CheckReport:
        verdicts = self._verdicts(self.examined(given), stop_early)
        return CheckReport(
            verdicts, self._texts, self._threshold, self._question or None
        )

    def stream(self, chunks: Iterable[Any]) -> Iterator[Verdict]:
        vocabulary = self._network.vocabulary
        for found in streaming.whole_claims(chunks, self._question, vocabulary):
            yield from self._verdicts(self._examine(found))

    def _examine(self, found: list[claims.Claim]) -> list[findings.Examined]:
        return findings.examine(
            self._network, self.index, found, self._is_numbered, self._threads
        )

    def _verdicts(
        self, examined: list[findings.Examined], stop_early: bool = False
    ) -> list[Verdict]:
        calibration = self._network.weights.calibration
        if self._judge:
            second_opinions.Asking(
                self._judge,
                calibration,
                self.index,
                self._threshold,
                self._question or None,
                self._texts,
            ).revise(examined, stop_early)
        share = calibration.marked_share
        return [
            deciding.verdict_on(each, self.index, self._threshold, share)
            for each in examined
        ]


# A guard asks about the same sources again and again.
@functools.lru_cache(maxsize=_REMEMBERED_SOURCES)
def _index_of(
    sources: tuple[tuple[int | str, inputs.Source], ...], vocabulary: Vocabulary
) -> Index:
    return Index(dict(sources), vocabulary)
