"""Checks a chatbot's answer against its sources."""

import concurrent.futures
import functools
import math
import pathlib
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from awe_keras._utils import console, cores, files
from awe_keras.applications.check import (
    claims,
    deciding,
    findings,
    inputs,
    judges,
    network,
    second_opinions,
    streaming,
)
from awe_keras.applications.check.index import Index
from awe_keras.applications.check.verdicts import CheckReport, Verdict
from awe_keras.applications.check.vocabulary import Vocabulary
from awe_keras.evaluation import thresholds

if TYPE_CHECKING:
    from awe_keras.data.answer_rows import AnswerRow

_CLAIMS_A_BATCH = 256


class Checker:
    """Says of each claim of an answer whether the sources support it.

    Get one from `load`. Threads may share it, and it can be pickled.
    """

    def __init__(
        self,
        weights: network.Weights | None = None,
        judge: judges.Judge | None = None,
        threads: int | None = None,
    ) -> None:
        self._weights, self._judge = weights, judge
        self._threads = cores.checked_threads(threads)
        self._network = network.Network(weights) if weights else network.shipped()

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return type(self), (self._weights, self._judge, self._threads)

    @classmethod
    def load(
        cls,
        source: files.PathLike | None = None,
        second_opinion: Any = None,
        threads: int | None = None,
    ) -> "Checker":
        """Loads the checker that ships with the package, or one of your own.

        Args:
            source: A folder that `save` or `trainers.checker` wrote.
            second_opinion: Who else judges the claims. `True` is a transformer
                that is downloaded once from huggingface.co. It may also be
                another model's name or folder, an `EntailmentClassifier`, a
                `ServingClient`, or a function `judge(evidence, claims)` that
                returns a label, a bool or a probability for each pair. If the
                function has the arguments `question` or `sources`, it gets
                those too.
            threads: The most threads that one call uses. The default is the
                cores that the process may use.
        """
        threads = cores.checked_threads(threads)
        weights = None if source is None else network.Weights.read(pathlib.Path(source))
        return cls(weights, judges.judge_for(second_opinion, threads), threads)

    def check(
        self,
        source: inputs.Sources,
        claims: inputs.Claims,
        threshold: float = inputs.THRESHOLD,
        question: str | None = None,
        stop_early: bool = False,
    ) -> CheckReport:
        """Returns a verdict for each claim. The report is true if all pass.

        Args:
            source: A text in any form, a record (a dict or a list of JSON
                values), a LangChain or LlamaIndex document or message, or a
                list or dict of those. A dict's keys count as headings.
            claims: An answer, in which each sentence is a claim, or a list.
            threshold: The lowest score of a supported claim.
            question: What the user asked. It says what "Yes." and "it" mean,
                and is never evidence.
            stop_early: Once a claim has failed, ask the second opinion about
                no further one. `report.supported` stays the same.
        """
        request = _Request(self, source, threshold, question)
        found = request.claims_of(inputs.checked_claims(claims))
        verdicts: list[Verdict] = []
        for batch in _batches(found):
            verdicts += request.verdicts(batch, stop_early)
        return CheckReport(
            verdicts, request.texts, request.threshold, request.question or None
        )

    def stream(
        self,
        source: inputs.Sources,
        chunks: Iterable[Any],
        question: str | None = None,
        threshold: float = inputs.THRESHOLD,
    ) -> Iterator[Verdict]:
        """Yields each sentence's verdict as soon as the sentence is whole.

        Args:
            chunks: The answer's strings or message chunks, as a language model
                yields them.
        """
        request = _Request(self, source, threshold, question)
        found = streaming.whole_claims(
            chunks, request.question, self._network.vocabulary
        )
        return (each for batch in found for each in request.verdicts(batch))

    def evaluate(
        self, rows: Any, threshold: float = inputs.THRESHOLD
    ) -> thresholds.Separation:
        """Measures how well it tells supported answers from the others.

        Args:
            rows: A file, a DataFrame or a list of dicts, with `source`, `claim`
                and `supported`, and perhaps `question`.
        """
        from awe_keras.data import answer_tables

        labelled = answer_tables.labelled_rows(rows)
        reports = list(check_rows(self, labelled, threshold))
        return separation_of(reports, [bool(row.supported) for row in labelled])

    def fine_tune(
        self,
        rows: Any,
        dev: Any = None,
        output_dir: files.PathLike | None = None,
        **settings: Unpack["Settings"],
    ) -> "Checker":
        """Returns a checker that has learned from your rows. This one stays.

        Args:
            rows: As for `evaluate`. `unsupported_spans` helps where it is known.
            dev: Rows that choose the checkpoint and calibrate the score. The
                default is a seeded part of `rows`.
            output_dir: Where the run is stored. The same call resumes it.
            **settings: `epochs`, `batch_size`, `learning_rate` and `seed`.
        """
        raise NotImplementedError

    def save(self, folder: files.PathLike) -> None:
        """Writes a folder that `load` opens, also in the light install."""
        self._network.weights.save(pathlib.Path(folder))
