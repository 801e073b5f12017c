"""The predictors that are timed. Each takes raw strings."""

import pathlib
import time
from collections.abc import Sequence

import numpy as np

from awe_keras import EntailmentClassifier, presets
from awe_keras._utils import tensorflow_start
from awe_keras.inference.onnx import onnx_presets

ALL_ROWS = 10**9

Texts = Sequence[str]


class Contender:
    """A loaded model.

    Attributes:
        files: What a deployment has to ship.
    """

    files: list[pathlib.Path]

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        """Returns P(entailment) for each pair."""
        raise NotImplementedError

    def timed(
        self, premises: Texts, hypotheses: Texts, rows: int = ALL_ROWS
    ) -> tuple[np.ndarray, list[float]]:
        """Returns the answers, and the seconds that each request took."""
        answers, seconds = [], []
        for start in range(0, len(premises), rows):
            request = slice(start, start + rows)
            began = time.perf_counter()
            answers.append(
                self.entailment(premises[request], hypotheses[request])
            )
            seconds.append(time.perf_counter() - began)
        return np.concatenate(answers), seconds

    def disk_megabytes(self) -> float:
        return sum(p.stat().st_size for p in self.files if p.is_file()) / 1e6


class SavedModel(Contender):
    def __init__(self, version: pathlib.Path) -> None:
        tensorflow_start.for_command()
        import tensorflow as tf
        import tensorflow_text  # noqa: F401 - registers its ops

        self._tf = tf
        self.files = list(version.rglob("*"))
        self._loaded = tf.saved_model.load(str(version))

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        outputs = self._loaded.signatures["serving_default"](
            premise=self._tf.constant(premises),
            hypothesis=self._tf.constant(hypotheses),
        )
        return outputs["probabilities"].numpy()[:, 0]


class Classifier(Contender):
    """A preset or an ONNX folder, through `probabilities`."""

    def __init__(self, source: str) -> None:
        self._classifier = EntailmentClassifier.load(source)
        self.files = list(pathlib.Path(source).rglob("*"))
        if source in presets.MODELS:
            self.files = [presets.WORD_VECTORS, presets.MODELS[source]]
            self.files += onnx_presets.graph_files(source)
            if name := onnx_presets.read(source).settings.get("awe_tables"):
                self.files.append(presets.AWE_TABLES[name])

    def entailment(self, premises: Texts, hypotheses: Texts) -> np.ndarray:
        column = self._classifier.class_names.index("entailment")
        return self._classifier.probabilities(premises, hypotheses)[:, column]
