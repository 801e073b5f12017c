"""The predictors that are timed. Each takes raw strings."""

import pathlib
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from awe_keras._utils import console
from benchmarks import workers

REQUEST_ROWS = 256

Texts = Sequence[str]


class Contender:
    """A loaded model.

    Attributes:
        files: What a deployment has to ship.
        library_megabytes: Memory after the imports, before the model.
    """

    files: list[pathlib.Path]
    library_megabytes: float
    request_rows = REQUEST_ROWS

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        """Returns P(entailment) for each pair."""
        raise NotImplementedError

    def timed(
        self, premises: Texts, hypotheses: Texts, rows: int | None = None
    ) -> tuple[np.ndarray, list[float]]:
        """Returns the answers, and the seconds that each request took."""
        rows = rows or self.request_rows
        answers, seconds = [], []
        for start in range(0, len(premises), rows):
            request = slice(start, start + rows)
            began = time.perf_counter()
            answers.append(
                self.entailment(premises[request], hypotheses[request])
            )
            seconds.append(time.perf_counter() - began)
        return np.concatenate(answers), seconds

    def footprint(self) -> tuple[float, float]:
        """Megabytes on disk, and of memory before the model was loaded."""
        size = sum(path.stat().st_size for path in self.files if path.is_file())
        return size / 1e6, self.library_megabytes

    def _start_tensorflow(self) -> Any:
        console.start_tensorflow()
        import tensorflow as tf
        import tensorflow_text  # noqa: F401 - registers its ops

        self.library_megabytes = workers.megabytes()
        return tf


class Export(Contender):
    def __init__(self, version: pathlib.Path) -> None:
        self._tf = self._start_tensorflow()
        self.files = list(version.rglob("*"))
        self._loaded = self._tf.saved_model.load(str(version))

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        outputs = self._loaded.signatures["serving_default"](
            premise=self._tf.constant(premises),
            hypothesis=self._tf.constant(hypotheses),
        )
        return outputs["probabilities"].numpy()[:, 0]


class Classifier(Contender):
    def __init__(self, model: pathlib.Path) -> None:
        self._start_tensorflow()
        from awe_keras import EntailmentClassifier

        self.files = [model]
        self._classifier = EntailmentClassifier.load(model)

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        answers = self._classifier.predict(premises, hypotheses)
        return np.array([each.probabilities["entailment"] for each in answers])


class Untuned(Contender):
    """The same weights, token by token, padded to a request's longest row."""

    def __init__(self, model: pathlib.Path) -> None:
        tf = self._start_tensorflow()
        from awe_keras.models.bundle import Bundle

        self.files = [model]
        bundle = Bundle.load(model)
        self._function = tf.function(
            lambda *texts: bundle.model(list(map(bundle.tokenizer, texts))),
            input_signature=[tf.TensorSpec([None], tf.string)] * 2,
            autograph=False,
        )

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        return self._function(premises, hypotheses).numpy()[:, 0]
