"""The checker's network on ONNX Runtime, and the folder that stores it."""

import concurrent.futures
import dataclasses
import enum
import itertools
import json
import math
import pathlib
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from awe_keras import presets
from awe_keras._utils import array_files, forks
from awe_keras.applications.check.calibration import Calibration
from awe_keras.applications.check.signals import Reading
from awe_keras.applications.check.vocabulary import Vocabulary, padded
from awe_keras.inference.onnx import onnx_presets, session

FORMAT_VERSION = 1
FILE_NAME = "checker.npz"
SHIPPED = presets.FOLDER / "checker-1.npz"
GRAPH = presets.FOLDER / "checker-1.onnx"
# The preset whose word vectors and AWE tables the network uses. Training leaves
# them unchanged, so a checker's folder does not store them again.
BASE = "general-2"

INPUTS = ("premise", "hypothesis", "evidence_signals", "claim_signals")
OUTPUTS = ("claim_logits", "word_logits")

# Each run of the network has a fixed cost, and a large one leaves the cache.
_MOST_PARTS_A_GROUP = 8
_CALIBRATION = "calibration"
_shipped: list["Network"] = []
_loading = threading.Lock()


class Judgement(enum.IntEnum):
    """The columns of `claim_logits`. Each holds the log odds of its name."""

    UNSUPPORTED = 0
    CONTRADICTED = 1  # Given that the claim is unsupported.
    TALK = 2


class Output(NamedTuple):
    """What the network says of one part.

    Attributes:
        claim: The log odds of each `Judgement`.
        chances: The probability that each of the part's own ids is wrong.
    """

    claim: list[float]
    chances: np.ndarray

    @property
    def totals(self) -> list[float]:
        """`claim`, and then the expected number of wrong ids."""
        return [*self.claim, sum(self.chances.tolist())]


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Weights:
    """What a checker's folder holds. See docs/formats.md."""

    learned: dict[str, np.ndarray]
    calibration: Calibration

    def write(self, path: pathlib.Path) -> None:
        settings = json.dumps(dataclasses.asdict(self.calibration))
        contents: dict[str, Any] = self.learned | {_CALIBRATION: [settings]}
        array_files.write(path, FORMAT_VERSION, contents)

    @classmethod
    def read(cls, path: pathlib.Path) -> "Weights":
        if not path.is_file():
            raise ValueError(
                "Expected a folder that `Checker.save` or trainers.checker "
                f"wrote. {path.parent} holds no {path.name}."
            )
        learned = array_files.read(path, FORMAT_VERSION)
        try:
            calibration = Calibration(
                **json.loads(learned.pop(_CALIBRATION)[0])
            )
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a checker's file.") from error
        return cls(learned, calibration)


class Network:
    """Scores parts of claims. Any number of threads may share one."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        learned = {k: v.astype("float32") for k, v in weights.learned.items()}
        self.vocabulary = base_vocabulary()
        self._session = session.Session(
            GRAPH.read_bytes(), learned, frozen_tables(), is_tuned=True
        )

    def run(self, readings: Sequence[Reading], threads: int) -> list[Output]:
        """Scores the parts in groups, which the threads share."""
        # Parts of like length need little padding.
        lengths = [len(r.claim_ids) + len(r.evidence_ids) for r in readings]
        order = np.argsort(lengths)
        count = math.ceil(len(order) / _MOST_PARTS_A_GROUP)
        groups = [
            [readings[row] for row in rows]
            for rows in np.array_split(order, count)
        ]
        if threads == 1 or count == 1:
            found = list(map(self._run, groups))
        else:
            with concurrent.futures.ThreadPoolExecutor(threads) as pool:
                found = list(pool.map(self._run, groups))
        outputs = list(itertools.chain.from_iterable(found))
        return [outputs[row] for row in np.argsort(order)]

    def _run(self, readings: Sequence[Reading]) -> list[Output]:
        columns = zip(
            *(reading[: len(INPUTS)] for reading in readings), strict=True
        )
        feed = dict(zip(INPUTS, map(padded, columns), strict=True))
        claims, words = self._session.run(OUTPUTS, feed)
        chances = np.exp(-np.logaddexp(0, -words[:, :, 0]))
        return [
            Output(own, row[: len(each.claim_ids)][-len(each.spans) :])
            for own, row, each in zip(
                claims.tolist(), chances, readings, strict=True
            )
        ]


def base_vocabulary() -> Vocabulary:
    weights, words, _ = onnx_presets.contents(presets.MODELS[BASE])
    return Vocabulary(words, weights["word_vectors.0"])


def frozen_tables() -> dict[str, np.ndarray]:
    weights = onnx_presets.contents(presets.MODELS[BASE]).weights
    return {
        name: values
        for name, values in weights.items()
        if name.startswith(("word_vectors.", "awe_"))
    }


def shipped() -> Network:
    """Returns the package's own network, which a process loads only once."""
    with forks.held_off(), _loading:
        if not _shipped:
            _shipped.append(Network(Weights.read(SHIPPED)))
        return _shipped[0]
