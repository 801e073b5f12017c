"""Trains a checker on labelled answers, and calibrates its score."""

import dataclasses
import hashlib
import pathlib
import random
from collections.abc import Sequence

import numpy as np

from awe_keras._utils import console
from awe_keras.applications.check import network
from awe_keras.applications.check.calibration import Calibration
from awe_keras.applications.check.network import Weights
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.evaluation import calibration, thresholds
from awe_keras.training import run_folder, runs
from awe_keras.training.checker import examples, task
from awe_keras.training.checker.examples import UNKNOWN, Example, Parts
from awe_keras.training.checker.settings import CheckerSettings
from awe_keras.training.loop import strategies, training_loop
from awe_keras.training.run_folder import Metrics

_DEV_SHARE, _MOST_DEV_ROWS = 0.25, 2000
_FEWEST_ROWS_A_CLASS = 4
# How many dev rows the start's calibration counts for.
_WEIGHT_OF_THE_START = 2.0


@dataclasses.dataclass(frozen=True)
class Job:
    """What to train.

    Attributes:
        start: The checker to fine-tune, or None to start from `general-2`.
    """

    train: Sequence[AnswerRow]
    dev: Sequence[AnswerRow]
    settings: CheckerSettings
    start: Weights | None

    def describe(self) -> run_folder.Config:
        start = self.start and [
            each.tobytes() for each in self.start.learned.values()
        ]
        return run_folder.Config(
            {"job": run_folder.CHECKER} | dataclasses.asdict(self.settings),
            {
                "train data": _digest(self.train),
                "dev data": _digest(self.dev),
                "starting weights": start and _digest(start),
            },
        )


def job_for(
    rows: Sequence[AnswerRow],
    dev: Sequence[AnswerRow] | None,
    settings: CheckerSettings,
    start: Weights | None,
) -> Job:
    """Holds out some of `rows` if there is no `dev`."""
    supported = sum(bool(row.supported) for row in rows)
    if min(supported, len(rows) - supported) < _FEWEST_ROWS_A_CLASS:
        raise ValueError(
            f"Expected at least {_FEWEST_ROWS_A_CLASS} supported rows and as "
            f"many unsupported ones. Received {supported:,} and "
            f"{len(rows) - supported:,}."
        )
    if dev is None:
        rows, dev = _held_out(rows, settings.seed)
    if not _has_both_classes(dev):
        raise ValueError("Expected both supported and unsupported dev rows.")
    return Job(rows, dev, settings, start)


def run(
    job: Job,
    strategy: strategies.Strategy,
    folder: pathlib.Path,
    overwrite: bool = False,
) -> Metrics | None:
    """Trains in a run folder, and returns the metrics on the chief."""
    is_chief = strategies.is_chief(strategy)
    with runs.claimed(folder, job.describe(), strategy, overwrite) as place:
        if place:
            weights, metrics = fit(job, strategy, place / run_folder.CHECKPOINT)
            if is_chief:
                weights.write(place / network.FILE_NAME)
                run_folder.finish(folder, place, metrics)
        return run_folder.metrics_in(folder) if is_chief else None


def fit(
    job: Job,
    strategy: strategies.Strategy,
    checkpoint: pathlib.Path | None = None,
) -> tuple[Weights, Metrics]:
    """Returns the weights that did best on dev, with their metrics."""
    vocabulary = network.base_vocabulary()
    train, dev = (
        examples.parts_of(r, vocabulary) for r in (job.train, job.dev)
    )
    if not (train.examples and dev.examples):
        raise ValueError("The rows have no claim that can be read.")
    longest = max(
        len(each.word_targets) for each in train.examples + dev.examples
    )
    learned = job.start.learned if job.start else None
    own = task.Task(job.settings, strategy, learned, longest)
    learned_from = _with_guessed_faults(train, own if job.start else None)
    console.say(f"Training on {len(learned_from):,} distinct sentences.")
    dev_outputs = own.forward_pass(dev.examples)
    gold = np.array([bool(row.supported) for row in job.dev])

    start = job.start.calibration if job.start else Calibration()
    readings = [each.reading for each in dev.examples]

    def worst_of_each_row() -> np.ndarray:
        totals = [each.totals for each in dev_outputs()]
        odds = np.array([*map(start.against, readings, totals)])
        return np.array(
            [odds[row].max(initial=odds.min()) for row in dev.of_rows]
        )

    step, schedule = own.step_and_schedule(len(learned_from))
    outcome = training_loop.train(
        step,
        task.columns_of(learned_from),
        schedule,
        lambda: {
            "dev_auc": thresholds.separation(-worst_of_each_row(), gold).auc
        },
        checkpoint,
        choose_by="dev_auc",
        may_keep_start=job.start is not None,
    )
    worst = worst_of_each_row()
    factor, shift = _rescaling(worst, gold)
    fitted = start.rescaled(factor, shift)
    found = thresholds.separation(-(factor * worst + shift), gold, 0)
    metrics = {
        "dev": {
            "rows": len(gold),
            "auc": found.auc,
            "passed": found.passed,
            "blocked": found.blocked,
        },
        "train": {"rows": len(job.train), "sentences": len(learned_from)},
        "resumed_from_step": outcome.resumed_from_step,
        "history": outcome.history,
    }
    return Weights(task.learned_weights(own.model), fitted), metrics


def _with_guessed_faults(
    parts: Parts, start: task.Task | None
) -> list[Example]:
    """Shares the blame among the sentences of a failing row without spans.

    Each gets the chance, by the starting checker, that it is wrong given that
    at least one of them is. With no checker to ask, they are left out.
    """
    found = list(parts.examples)
    unknown = [n for n, each in enumerate(found) if each.targets[0] == UNKNOWN]
    if start and unknown:
        outputs = start.forward_pass([found[each] for each in unknown])()
        column = network.Judgement.UNSUPPORTED
        logits = np.array([each.claim[column] for each in outputs], "float32")
        chances = np.zeros(len(found))
        chances[unknown] = 1 / (1 + np.exp(-logits.clip(-10, 10)))
        for row in parts.of_rows:
            any_is_wrong = 1 - np.prod(1 - chances[row])
            for number in filter(chances.__getitem__, row):
                blame = min(chances[number] / any_is_wrong, 1.0)
                targets = (blame, *found[number].targets[1:])
                found[number] = found[number]._replace(targets=targets)
    return [each for each in found if each.targets[0] != UNKNOWN]


def _rescaling(worst: np.ndarray, gold: np.ndarray) -> tuple[float, float]:
    """Makes 0.5 the score at which both kinds of mistake weigh the same."""
    factor, shift = calibration.fit_log_odds(
        worst[:, None], ~gold, [1, 0], _WEIGHT_OF_THE_START
    )
    # On dev rows that it gets backwards, a negative factor would fit best.
    return (float(factor), float(shift)) if factor > 0 else (1, 0)


def _held_out(
    rows: Sequence[AnswerRow], seed: int
) -> tuple[list[AnswerRow], list[AnswerRow]]:
    """Keeps the rows of one source together, if there are enough sources."""
    by_source: dict[tuple, list[AnswerRow]] = {}
    for row in rows:
        by_source.setdefault(examples.source_key(row), []).append(row)
    groups = list(by_source.values())
    generator = random.Random(seed)
    generator.shuffle(groups)
    wanted = min(_DEV_SHARE * len(rows), _MOST_DEV_ROWS)
    dev: list[AnswerRow] = []
    while len(dev) < wanted:
        dev += groups.pop()
    train = [row for group in groups for row in group]
    if len(train) >= len(dev) and all(map(_has_both_classes, (train, dev))):
        return train, dev
    shuffled = generator.sample(rows, len(rows))
    shuffled.sort(key=lambda row: bool(row.supported))
    every = round(len(rows) / wanted)
    return [r for n, r in enumerate(shuffled) if n % every], shuffled[::every]


def _has_both_classes(rows: Sequence[AnswerRow]) -> bool:
    return len({bool(row.supported) for row in rows}) == 2


def _digest(items: Sequence[object]) -> str:
    digest = hashlib.sha256()
    for each in items:
        digest.update(each if isinstance(each, bytes) else ascii(each).encode())
    return digest.hexdigest()
