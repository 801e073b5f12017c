"""The TensorFlow engine: a bundle's serving graph, on Python strings."""

from collections.abc import Sequence

import numpy as np

from awe_keras._utils import precision
from awe_keras.export.signatures import Signatures
from awe_keras.inference.engine import SCORES, Alignments
from awe_keras.models.bundle import Bundle
from awe_keras.text.tokenizer import as_string_tensor

_REQUEST_ROWS = 1024


class Predictor:
    def __init__(self, bundle: Bundle) -> None:
        self.class_names = bundle.class_names
        self.entailment_label = bundle.entailment_label
        self.max_length = bundle.tokenizer.max_length
        self.vocabulary = bundle.tokenizer.vocabulary
        self._tokenizer = bundle.tokenizer
        self._signatures = Signatures(
            bundle.model, bundle.tokenizer, bundle.class_names
        )

    @precision.full_float32()
    def score(
        self, premises: Sequence[str], hypotheses: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        shape = len(premises), len(self.class_names)
        probabilities = np.empty(shape, "float32")
        truncated = np.empty(len(premises), bool)
        for start in range(0, len(premises), _REQUEST_ROWS):
            rows = slice(start, start + _REQUEST_ROWS)
            outputs = self._signatures.text(
                as_string_tensor(premises[rows]),
                as_string_tensor(hypotheses[rows]),
            )
            probabilities[rows] = outputs["probabilities"].numpy()
            truncated[rows] = outputs["truncated"].numpy()
        return probabilities, truncated

    @precision.full_float32()
    def alignments(self, premise: str, hypothesis: str) -> Alignments:
        first, second = self._tokenizer.words([premise, hypothesis])
        if "alignments" not in self._signatures.by_name():
            return Alignments(first, second, {})
        outputs = self._signatures.alignments(
            as_string_tensor([premise]), as_string_tensor([hypothesis])
        )
        scores = {n: outputs[n].numpy()[0] for n in SCORES if n in outputs}
        return Alignments(first, second, scores)
