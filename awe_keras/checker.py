"""Checks a chatbot's answer against its sources."""

import pathlib
from collections.abc import Iterable, Iterator
from typing import Any

from awe_keras._utils import cores, files, tensorflow_start
from awe_keras.applications.check import (
    checking,
    inputs,
    judges,
    network,
)
from awe_keras.applications.check.verdicts import CheckReport, Verdict
from awe_keras.evaluation import thresholds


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
        self._weights, self._judge, self._threads = weights, judge, threads
        self._network = (
            network.Network(weights) if weights else network.shipped()
        )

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
            second_opinion: Another model that also judges the claims. `True`
                means a transformer that is downloaded once from huggingface.co.
                It may also be another model's name or folder, an
                `EntailmentClassifier`, a `ServingClient`, or a function
                `judge(evidence, claims)` that returns a label, a bool or a
                probability for each pair. If the function has arguments named
                `question` or `sources`, it gets those too.
            threads: The most threads that one call uses. The default is the
                cores that the process may use.
        """
        threads = cores.checked_threads(threads)
        weights = (
            None if source is None else network.Weights.read(_file_in(source))
        )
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
            claims: An answer, in which each sentence is a claim, or a list of
                claims.
            threshold: The lowest score of a supported claim.
            question: What the user asked. It says what "Yes." and "it" mean,
                and is never evidence.
            stop_early: Whether to stop asking the second opinion once a claim
                has failed. That does not change `report.supported`.
        """
        return self._request(source, threshold, question).report(
            claims, stop_early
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
        return self._request(source, threshold, question).stream(chunks)

    def _request(
        self, source: inputs.Sources, threshold: float, question: str | None
    ) -> checking.Request:
        threads = self._threads or cores.usable_cores()
        return checking.Request(
            self._network, self._judge, source, threshold, question, threads
        )

    def evaluate(
        self, rows: Any, threshold: float = inputs.THRESHOLD
    ) -> thresholds.Separation:
        """Measures how well it tells supported answers from the others.

        Args:
            rows: A file, a DataFrame or a list of dicts, with `source`, `claim`
                and `supported`, and perhaps `question`.
        """
        from awe_keras.applications.check import many_rows
        from awe_keras.data import answer_tables

        labelled = answer_tables.labelled_rows(rows)
        # A user's judge may not be safe to call from several threads.
        threads = 1 if self._judge else self._threads or cores.usable_cores()
        reports = many_rows.reports_on(self.check, labelled, threshold, threads)
        return many_rows.separation_of(
            reports, [row.supported for row in labelled]
        )

    def fine_tune(
        self,
        rows: Any,
        dev: Any = None,
        output_dir: files.PathLike | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        seed: int | None = None,
    ) -> "Checker":
        """Returns a new checker that has also learned from your rows.

        Args:
            rows: The same as `evaluate` takes. A row may also have
                `unsupported_spans`, the ranges of its claim that are wrong.
            dev: Rows that choose the checkpoint and calibrate the score. The
                default is a quarter of `rows`, which `seed` picks.
            output_dir: Where the run is stored. The same call resumes it.
            epochs, batch_size, learning_rate, seed: The same as the flags of
                `trainers.checker`, with the same defaults.
        """
        from awe_keras.data import answer_tables
        from awe_keras.training.checker.settings import CheckerSettings

        chosen = CheckerSettings.of(
            epochs=epochs,
            batch_size=batch_size,
            learning_rate=learning_rate,
            seed=seed,
        )
        train = answer_tables.labelled_rows(rows)
        dev = None if dev is None else answer_tables.labelled_rows(dev)
        tensorflow_start.for_library("Fine-tuning")
        from awe_keras.training.checker import fitting
        from awe_keras.training.loop import strategies

        job = fitting.job_for(train, dev, chosen, self._network.weights)
        strategy = strategies.create("mirrored")
        if output_dir is None:
            weights, _ = fitting.fit(job, strategy)
        else:
            fitting.run(job, strategy, pathlib.Path(output_dir))
            weights = network.Weights.read(_file_in(output_dir))
        return type(self)(weights, self._judge, self._threads)

    def save(self, folder: files.PathLike) -> None:
        """Writes a folder that `load` opens, also in the light install."""
        self._network.weights.write(_file_in(folder))


def _file_in(folder: files.PathLike) -> pathlib.Path:
    return pathlib.Path(folder, network.FILE_NAME)
