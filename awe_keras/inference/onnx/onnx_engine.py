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
from awe_keras.inference.onnx.onnx_model import (
    INPUTS,
    PLACES,
    PROBABILITIES,
    WORDS,
    OnnxModel,
)
from awe_keras.inference.onnx.session import Session
from awe_keras.text.plain_tokenizer import Encoded, PlainTokenizer

# Pairs that are tokenized at a time, while the chunks before them run. The
# first group is small, because the other cores wait for it.
_FIRST_GROUP_ROWS, _GROUP_ROWS = 256, 1024
# A group is halved if it has more distinct words than this, because the word
# graph needs about 8 kB for each.
_MOST_WORDS = 6000
# Chunks that wait for a thread: about one group's, which keeps memory flat.
_CHUNKS_AHEAD = 32


class _Chunk(NamedTuple):
    """Pairs of like length, which go through the graph together."""

    rows: np.ndarray
    inputs: dict[str, np.ndarray]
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
        self._session, self._word_session = _sessions_of(model)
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
            (found,) = self._session.run([PROBABILITIES], chunk.inputs)
            probabilities[chunk.rows] = found
            truncated[chunk.rows] = chunk.is_cut

        chunks = self._chunks(premises, hypotheses, threads)
        _run_all(run, chunks, threads)
        return probabilities, truncated

    def alignments(self, premise: str, hypothesis: str) -> Alignments:
        first, second = (
            self._tokenizer.split(text)[0] for text in (premise, hypothesis)
        )
        (chunk,) = self._chunks([premise], [hypothesis], threads=1)
        names = [name for name in SCORES if name in self._session.outputs]
        outputs = self._session.run(names, chunk.inputs) if names else []
        scores = [each[0, : len(first), : len(second)] for each in outputs]
        return Alignments(first, second, dict(zip(names, scores, strict=True)))

    def _chunks(
        self, premises: Sequence[str], hypotheses: Sequence[str], threads: int
    ) -> Iterator[_Chunk]:
        for start, group in self._groups(premises, hypotheses, threads):
            tables = self._word_tables(group.words)
            # The group has all its premises, and then all its hypotheses.
            places = group.places.reshape(2, -1, group.places.shape[1])
            lengths = group.lengths.reshape(2, -1).T
            is_cut = np.logical_or(*group.is_cut.reshape(2, -1))
            for rows in chunking.chunks_of(lengths, threads):
                inputs = dict(tables)
                for side, width in enumerate(lengths[rows].max(0).tolist()):
                    own = places[side, rows, : max(width, 1)]
                    inputs[INPUTS[side]] = group.words[own]
                    if tables:
                        inputs[PLACES[side]] = own
                yield _Chunk(start + rows, inputs, is_cut[rows])

    def _groups(
        self, premises: Sequence[str], hypotheses: Sequence[str], threads: int
    ) -> Iterator[tuple[int, Encoded]]:
        """Yields the first row of each group of pairs, and its tokens."""
        start, size = 0, _FIRST_GROUP_ROWS if threads > 1 else _GROUP_ROWS
        while start < len(premises):
            size = min(size, len(premises) - start)
            rows = slice(start, start + size)
            group = self._tokenizer.encode([*premises[rows], *hypotheses[rows]])
            words = len(group.words) if self._word_session else 0
            if words > _MOST_WORDS and size > 1:
                size //= 2
                continue
            yield start, group
            start += size
            if words < _MOST_WORDS / 2:
                size = min(4 * size, _GROUP_ROWS)

    def _word_tables(self, words: np.ndarray) -> dict[str, np.ndarray]:
        """Runs a preset's word graph, once for all the chunks of a group."""
        if self._word_session is None:
            return {}
        names = list(self._word_session.outputs)
        tables = self._word_session.run(names, {WORDS: words[None]})
        return dict(zip(names, tables, strict=True))


def _sessions_of(model: OnnxModel) -> tuple[Session, Session | None]:
    """Loads the graph, and the word graph if there is one."""
    if model.word_graph is None:
        return Session(model.graph, model.weights), None
    words = Session(model.word_graph, {}, model.weights, is_tuned=True)
    others = {k: v for k, v in model.weights.items() if k not in words.inputs}
    return Session(model.graph, others, is_tuned=True), words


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
