"""The engine that runs an ONNX model."""

import collections
import concurrent.futures
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from awe_keras._utils import cores
from awe_keras.inference.engine import SCORES, Alignments
from awe_keras.inference.onnx import chunking
from awe_keras.inference.onnx.onnx_model import INPUTS, PROBABILITIES, OnnxModel
from awe_keras.inference.onnx.session import Session
from awe_keras.text.plain_tokenizer import PlainTokenizer

# Pairs that are tokenized at a time, while the chunks before them run. The
# first group is small, because the other cores wait for it.
_FIRST_GROUP_ROWS, _GROUP_ROWS = 256, 1024
# Chunks that wait for a thread: about one group's, which keeps memory flat.
_CHUNKS_AHEAD = 32


class _Chunk(NamedTuple):
    """Pairs of like length, which go through the graph together."""

    rows: np.ndarray
    ids: list[np.ndarray]
    is_cut: np.ndarray


class OnnxEngine:
    """Runs an `OnnxModel` on raw strings.

    Threads may share an engine. It keeps no threads of its own between calls,
    so it also works after a fork.

    Args:
        threads: The most threads that one call uses. The default is one for
            each usable core.
    """

    def __init__(self, model: OnnxModel, threads: int | None = None) -> None:
        self._threads = threads
        settings = model.settings
        self.class_names = tuple(settings["class_names"])
        self.entailment_label = settings["entailment_label"]
        self.max_length = settings["max_length"]
        self.vocabulary = model.vocabulary
        self._tokenizer = PlainTokenizer(
            model.vocabulary, self.max_length, settings["tokenizer_version"]
        )
        self._session = Session(model.graph, model.weights, model.fed)
        classes = self._session.outputs[PROBABILITIES][1]
        if classes != len(self.class_names):
            raise ValueError(
                f"The ONNX model has {classes} classes, but its `class_names` "
                f"are {', '.join(self.class_names)}."
            )

    def score(
        self, premises: Sequence[str], hypotheses: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        shape = len(premises), len(self.class_names)
        probabilities = np.empty(shape, "float32")
        truncated = np.empty(len(premises), bool)
        threads = self._threads or cores.usable_cores()

        def run(chunk: _Chunk) -> None:
            (probabilities[chunk.rows],) = self._run([PROBABILITIES], chunk.ids)
            truncated[chunk.rows] = chunk.is_cut

        chunks = self._chunks(premises, hypotheses, threads)
        _run_all(run, chunks, threads)
        return probabilities, truncated

    def alignments(self, premise: str, hypothesis: str) -> Alignments:
        first, second = (
            self._tokenizer.split(text)[0] for text in (premise, hypothesis)
        )
        ids = [_padded([self._tokenizer.look_up(t)]) for t in (first, second)]
        names = [name for name in SCORES if name in self._session.outputs]
        outputs = self._run(names, ids) if names else []
        scores = [each[0, : len(first), : len(second)] for each in outputs]
        return Alignments(first, second, dict(zip(names, scores, strict=True)))

    def _run(
        self, names: list[str], ids: Sequence[np.ndarray]
    ) -> list[np.ndarray]:
        return self._session.run(names, dict(zip(INPUTS, ids, strict=True)))

    def _chunks(
        self, premises: Sequence[str], hypotheses: Sequence[str], threads: int
    ) -> Iterator[_Chunk]:
        start, size = 0, _FIRST_GROUP_ROWS if threads > 1 else _GROUP_ROWS
        while start < len(premises):
            sides = [
                texts[start : start + size] for texts in (premises, hypotheses)
            ]
            ids, is_cut = self._encode(sides)
            lengths = np.array([list(map(len, side)) for side in ids]).T
            for rows in chunking.chunks_of(lengths, threads):
                padded = [
                    _padded([side[row] for row in rows.tolist()])
                    for side in ids
                ]
                yield _Chunk(start + rows, padded, is_cut[rows])
            start, size = start + size, _GROUP_ROWS

    def _encode(
        self, sides: list[Sequence[str]]
    ) -> tuple[list[list[list[int]]], np.ndarray]:
        """Returns the ids of each side's texts, and which pairs were cut."""
        ids, is_cut = {}, {}
        for text in set(itertools.chain(*sides)):
            tokens, is_cut[text] = self._tokenizer.split(text)
            ids[text] = self._tokenizer.look_up(tokens)
        return (
            [[ids[text] for text in side] for side in sides],
            np.any([[is_cut[text] for text in side] for side in sides], axis=0),
        )


def _run_all(
    run: Callable[[_Chunk], None], chunks: Iterator[_Chunk], threads: int
) -> None:
    """Runs chunks on `threads` threads, while this one makes the next ones."""
    first = list(itertools.islice(chunks, 2))
    chunks = itertools.chain(first, chunks)
    if threads == 1 or len(first) == 1:
        for chunk in chunks:
            run(chunk)
        return
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        pending: collections.deque[concurrent.futures.Future] = (
            collections.deque()
        )
        for chunk in chunks:
            pending.append(pool.submit(run, chunk))
            if len(pending) > _CHUNKS_AHEAD + threads:
                pending.popleft().result()
        for future in pending:
            future.result()


def _padded(rows: list[list[int]]) -> np.ndarray:
    # Layers need a token to work on, even if every text is empty.
    width = max(1, *map(len, rows))
    padding = [0] * width
    return np.array([row + padding[len(row) :] for row in rows], "int32")
