"""The engine that runs an ONNX model."""

import concurrent.futures
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from awe_keras._utils import console
from awe_keras.inference.engine import SCORES, Alignments
from awe_keras.inference.onnx.onnx_model import PROBABILITIES, OnnxModel
from awe_keras.inference.onnx.session import Session
from awe_keras.text.plain_tokenizer import PlainTokenizer

# Pairs are tokenized in groups, and run in chunks of similar lengths. That
# removes most padding, keeps the work in the CPU's cache and bounds memory.
_GROUP_ROWS = 1024
_CHUNK_ROWS = 32


class OnnxEngine:
    """Threads may share one, and it survives a fork: it keeps no threads."""

    def __init__(self, model: OnnxModel) -> None:
        settings = model.settings
        self.class_names = tuple(settings["class_names"])
        self.entailment_label = settings["entailment_label"]
        self.max_length = settings["max_length"]
        self.vocabulary = model.vocabulary
        self._tokenizer = PlainTokenizer(
            model.vocabulary, self.max_length, settings["tokenizer_version"]
        )
        self._session = Session(model)

    def score(
        self, premises: Sequence[str], hypotheses: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        shape = len(premises), len(self.class_names)
        probabilities = np.empty(shape, "float32")
        truncated = np.empty(len(premises), bool)

        def run(rows: Any, ids: Sequence[np.ndarray]) -> None:
            (probabilities[rows],) = self._session.run([PROBABILITIES], *ids)

        def chunks(start: int) -> Iterator[tuple[Any, list[np.ndarray]]]:
            group = slice(start, start + _GROUP_ROWS)
            first, first_cut = self._encode(premises[group])
            second, second_cut = self._encode(hypotheses[group])
            truncated[group] = first_cut | second_cut
            for rows in _similar_rows(first, second):
                ids = [[side[row] for row in rows] for side in (first, second)]
                yield start + rows, [_padded(each) for each in ids]

        if len(premises) <= _CHUNK_ROWS:
            for chunk in chunks(0):
                run(*chunk)
            return probabilities, truncated
        with concurrent.futures.ThreadPoolExecutor(
            console.usable_cores()
        ) as pool:
            running: list[concurrent.futures.Future] = []
            for start in range(0, len(premises) + _GROUP_ROWS, _GROUP_ROWS):
                # The next group is tokenized while the last one runs.
                queued = [pool.submit(run, *each) for each in chunks(start)]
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
        outputs = self._session.run(names, *ids) if names else []
        scores = [each[0, : len(first), : len(second)] for each in outputs]
        return Alignments(first, second, dict(zip(names, scores, strict=True)))

    def _encode(
        self, texts: Sequence[str]
    ) -> tuple[list[list[int]], np.ndarray]:
        ids, is_cut = {}, {}
        for text in set(texts):
            tokens, is_cut[text] = self._tokenizer.split(text)
            ids[text] = self._tokenizer.look_up(tokens)
        return [ids[t] for t in texts], np.array(
            [is_cut[t] for t in texts], bool
        )


def _similar_rows(
    first: list[list[int]], second: list[list[int]]
) -> list[np.ndarray]:
    """Sorts rows coarsely by one length and finely by the other, in chunks."""
    count = len(first)
    order = np.arange(count)
    if count > _CHUNK_ROWS:
        rank = np.argsort(np.argsort(list(map(len, second)), kind="stable"))
        bands = max(1, round((count / _CHUNK_ROWS / 2) ** 0.5))
        band_rows = -(-count // (bands * _CHUNK_ROWS)) * _CHUNK_ROWS
        order = np.lexsort((list(map(len, first)), rank // band_rows))
    return [order[i : i + _CHUNK_ROWS] for i in range(0, count, _CHUNK_ROWS)]


def _padded(rows: list[list[int]]) -> np.ndarray:
    # Layers need a token to work on, even if every text is empty.
    ids = np.zeros((len(rows), max(1, *map(len, rows))), "int32")
    for target, row in zip(ids, rows, strict=True):
        target[: len(row)] = row
    return ids
