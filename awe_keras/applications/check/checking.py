"""Takes an answer from its sources to its report, one step after another."""

import concurrent.futures
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from awe_keras._utils import console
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
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.evaluation import thresholds

# This bounds the memory that a very long answer takes.
_CLAIMS_A_BATCH = 256
# Only the network runs outside Python's lock, so more threads gain nothing.
_MOST_THREADS = 3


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
        self._is_numbered = inputs.is_numbered(source)
        self._sources = inputs.named_sources(source)
        self._texts = {name: each.text for name, each in self._sources.items()}

    @functools.cached_property
    def index(self) -> Index:
        return _index_of(tuple(self._sources.items()), self._network.vocabulary)

    def examined(self, given: inputs.Claims) -> list[findings.Examined]:
        """Returns what the network and the exact facts say of each claim."""
        given = inputs.checked_claims(given)
        found = claims.claims_of(
            given, self._question, self._network.vocabulary
        )
        return [
            each
            for start in range(0, len(found), _CLAIMS_A_BATCH)
            for each in self._examine(found[start : start + _CLAIMS_A_BATCH])
        ]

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
        return [
            self.verdict_on(each, calibration.marked_share) for each in examined
        ]

    def verdict_on(
        self, examined: findings.Examined, marked_share: float
    ) -> Verdict:
        return deciding.verdict_on(
            examined, self.index, self._texts, self._threshold, marked_share
        )


# A guard asks about the same sources again and again.
@functools.lru_cache(maxsize=_MOST_THREADS)
def _index_of(
    sources: tuple[tuple[int | str, inputs.Source], ...], vocabulary: Vocabulary
) -> Index:
    return Index(dict(sources), vocabulary)


def reports_on(
    check: Callable[..., CheckReport],
    rows: Sequence[AnswerRow],
    threshold: float,
    threads: int = 1,
) -> list[CheckReport]:
    """Checks each row. One without a sentence gets an empty, failing report."""
    reports = [CheckReport(threshold=threshold) for _ in rows]
    # Rows with one source are checked in a run, so that it is indexed once.
    runs: dict[int, list[int]] = {}
    for number, row in enumerate(rows):
        runs.setdefault(hash(repr(row.source)), []).append(number)

    def check_run(numbers: list[int]) -> int:
        for number in numbers:
            source, claim, _, question, *_ = rows[number]
            if inputs.has_sentence(claim):
                reports[number] = check(source, claim, threshold, question)
        return len(numbers)

    pool = concurrent.futures.ThreadPoolExecutor(min(threads, _MOST_THREADS))
    try:
        with console.progress("Checking", len(rows), "row") as bar:
            for count in pool.map(check_run, runs.values()):
                bar.update(count)
    finally:
        pool.shutdown(cancel_futures=True)
    return reports


def separation_of(
    reports: Sequence[CheckReport], supported: Sequence[Any]
) -> thresholds.Separation:
    """Compares reports, all at one threshold, with their rows' labels."""
    scores = [report.score for report in reports]
    return thresholds.separation(scores, supported, reports[0].threshold)
