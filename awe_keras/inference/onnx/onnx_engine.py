"""The engine that runs an ONNX model."""

import concurrent.futures
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from awe_keras._utils import cores
from awe_keras.inference.engine import SCORES, Alignments
from awe_keras.inference.onnx import chunking
from awe_keras.inference.onnx.onnx_model import INPUTS, PROBABILITIES, OnnxModel
from awe_keras.inference.onnx.session import Session
from awe_keras.text.plain_tokenizer import PlainTokenizer

# Pairs that are tokenized at a time, while the group before them runs.
_GROUP_ROWS = 1024

# The rows of a request, with their premises' and hypotheses' ids.
_Chunk = tuple[np.ndarray, np.ndarray, np.ndarray]


class OnnxEngine:
    """Threads may share one, and it survives a fork: it keeps no threads.

    Args:
        threads: The most that one call uses. The default is all usable cores.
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

        def chunks(start: int) -> Iterator[_Chunk]:
            group = slice(start, start + _GROUP_ROWS)
            pairs = [*zip(premises[group], hypotheses[group], strict=True)]
            ids, lengths, truncated[group] = self._encode(pairs)
            for rows in chunking.chunks_of(lengths, threads):
                first, second = (
                    _padded([ids[pairs[row][side]] for row in rows.tolist()])
                    for side in (0, 1)
                )
                yield start + rows, first, second

        def run(rows: np.ndarray, *ids: np.ndarray) -> None:
            (probabilities[rows],) = self._run([PROBABILITIES], ids)

        if threads == 1:
            for start in range(0, len(premises), _GROUP_ROWS):
                for each in chunks(start):
                    run(*each)
            return probabilities, truncated
        first_group = list(chunks(0))
        if len(first_group) == 1 and len(premises) <= _GROUP_ROWS:
            run(*first_group[0])
            return probabilities, truncated
        with concurrent.futures.ThreadPoolExecutor(threads) as pool:
            running = [pool.submit(run, *each) for each in first_group]
            for start in range(0, len(premises), _GROUP_ROWS):
                next_group = chunks(start + _GROUP_ROWS)
                queued = [pool.submit(run, *each) for each in next_group]
                for future in running:
                    future.result()
                running = queued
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

    def _encode(
        self, pairs: list[tuple[str, str]]
    ) -> tuple[dict[str, list[int]], np.ndarray, list[bool]]:
        """Each distinct text's ids, each pair's lengths, and if it was cut."""
        ids, is_cut = {}, {}
        for text in set(itertools.chain.from_iterable(pairs)):
            tokens, is_cut[text] = self._tokenizer.split(text)
            ids[text] = self._tokenizer.look_up(tokens)
        lengths = np.array([(len(ids[p]), len(ids[h])) for p, h in pairs])
        return ids, lengths, [is_cut[p] or is_cut[h] for p, h in pairs]


def _padded(rows: list[list[int]]) -> np.ndarray:
    # Layers need a token to work on, even if every text is empty.
    width = max(1, *map(len, rows))
    padding = [0] * width
    return np.array([row + padding[len(row) :] for row in rows], "int32")
