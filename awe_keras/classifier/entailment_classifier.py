"""The package's main class, which takes text and gives named labels."""

import pathlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np

from awe_keras import presets
from awe_keras._utils import files, tensorflow_start
from awe_keras.applications import ranking
from awe_keras.applications.check import inputs
from awe_keras.classifier import loading
from awe_keras.data.labels import Prediction
from awe_keras.inference.engine import Engine
from awe_keras.text import texts

if TYPE_CHECKING:
    import keras

    from awe_keras.applications.check.verdicts import CheckReport
    from awe_keras.applications.explain.explanations import Explanation
    from awe_keras.evaluation import reports
    from awe_keras.models.bundle import Bundle
    from awe_keras.setting_types import FileSettings, TrainSettings
    from awe_keras.text.tokenizer import Tokenizer


class EntailmentClassifier:
    """Says whether a premise implies a hypothesis.

    Get one from `load`, `train` or `from_model`. Wherever labelled pairs are
    wanted, they may be a file, a DataFrame, a `tf.data.Dataset`, or
    `(premise, hypothesis, label)` rows.
    """

    def __init__(self, model: "Bundle | loading.LoadedModel") -> None:
        if not isinstance(model, loading.LoadedModel):
            if not hasattr(model, "class_names"):
                raise ValueError(
                    "Use `EntailmentClassifier.load(source)` for a preset or a "
                    "file, and `EntailmentClassifier.from_model(model, "
                    "tokenizer, class_names)` for a Keras model. "
                    f"Received: {type(model).__name__}."
                )
            model = loading.LoadedModel(loading.TENSORFLOW, bundle=model)
        self._loaded = model
        # Starting the engine now reports a bad file at once, and lets forked
        # processes share it.
        _ = self._engine

    @classmethod
    def load(
        cls,
        source: files.PathLike = presets.GENERAL,
        engine: str | None = None,
        trusted: bool = False,
        threads: int | None = None,
    ) -> "EntailmentClassifier":
        """Loads a preset, a run folder, a `.keras` file or an ONNX folder.

        Args:
            engine: `"onnx"` or `"tensorflow"`. By default, presets and ONNX
                folders run on ONNX Runtime, and the others on TensorFlow.
            trusted: Lets a `.keras` file name classes other than this
                package's and Keras's plain layers. That can run its code.
            threads: The most threads that one call uses on ONNX Runtime. The
                default is the cores that the process may use, within its
                container's limit.
        """
        return cls(loading.load(source, engine, trusted, threads))

    @classmethod
    def from_model(
        cls,
        model: "keras.Model",
        tokenizer: "Tokenizer",
        class_names: Sequence[str],
        entailment_label: str | None = None,
    ) -> "EntailmentClassifier":
        """Makes a classifier of a model that Keras's own `fit` trained.

        The classifier shares its weights with `model`. `fine_tune` trains a
        copy of them.

        Args:
            model: From `[premise_ids, hypothesis_ids]`, of any length and
                padded with 0, to one probability a class.
            tokenizer: The one that gave the model its training ids.
            class_names: In the order of the model's outputs.
            entailment_label: The class that `rank` and `check` take to mean
                entailment, if none is called so.
        """
        tensorflow_start.for_library("A Keras model")
        from awe_keras.export import requirements

        return cls(
            requirements.adopt(model, tokenizer, class_names, entailment_label)
        )

    @classmethod
    def train(
        cls, pairs: Any, dev: Any = None, **settings: Unpack["TrainSettings"]
    ) -> "EntailmentClassifier":
        """Trains a model, with the code that the trainers use.

        Args:
            pairs: Labelled pairs.
            dev: Pairs that choose the checkpoint and the temperature. The
                default is a seeded part of `pairs`.
            **settings: The trainers' flags by name, such as `epochs`, `seed`,
                `recipe` and `label_column`. `model` is `"deiste"`,
                `"decomp_att"`, `"stacked"` or a function `build(vectors,
                num_classes, awe)` that returns a Keras model. `callbacks` is a
                list of Keras callbacks. With `output_dir`, the run is stored
                there, and the same call resumes it.
        """
        tensorflow_start.for_library("Training")
        from awe_keras.training import from_python

        return cls(from_python.train(pairs, dev, {**settings}))

    def fine_tune(
        self, pairs: Any, dev: Any = None, **settings: Unpack["TrainSettings"]
    ) -> "EntailmentClassifier":
        """Like `train`, but starts from this model, which stays as it is.

        If your class names do not correspond to the model's, the last layer is
        trained from scratch. The package's own models also add your data's new
        words to their vocabulary.
        """
        start = self._loaded.bundle("Fine-tuning")
        from awe_keras.training import from_python

        return type(self)(from_python.train(pairs, dev, {**settings}, start))

    @property
    def model(self) -> "keras.Model":
        """The Keras model, from `[premise_ids, hypothesis_ids]`.

        After you read this attribute, the classifier answers with that Keras
        model, so any change to its weights changes the answers.
        """
        return self._loaded.editable_bundle().model

    @property
    def tokenizer(self) -> "Tokenizer":
        """Turns texts into the ids that `model` takes."""
        return self._loaded.bundle("The tokenizer").tokenizer

    @property
    def _engine(self) -> Engine:
        return self._loaded.engine

    @property
    def class_names(self) -> tuple[str, ...]:
        return self._engine.class_names

    @property
    def entailment_label(self) -> str | None:
        """The class that means entailment, if one does."""
        return self._engine.entailment_label

    @property
    def max_length(self) -> int:
        """The most tokens that are read of a text. The rest is cut off."""
        return self._engine.max_length

    @overload
    def predict(self, premise: str, hypothesis: str) -> Prediction: ...  # type: ignore[overload-overlap]

    @overload
    def predict(
        self, premise: Iterable[str], hypothesis: Iterable[str]
    ) -> list[Prediction]: ...

    def predict(
        self, premise: str | Iterable[str], hypothesis: str | Iterable[str]
    ) -> Prediction | list[Prediction]:
        """Answers for two strings, or for two lists of them, pair by pair."""
        premises, hypotheses = texts.as_pairs(premise, hypothesis)
        probabilities, truncated = self._engine.score(premises, hypotheses)
        predictions = [
            Prediction.of(self.class_names, row, is_cut)
            for row, is_cut in zip(
                probabilities.tolist(), truncated.tolist(), strict=True
            )
        ]
        return predictions[0] if isinstance(premise, str) else predictions

    def probabilities(
        self, premises: Iterable[str], hypotheses: Iterable[str]
    ) -> np.ndarray:
        """Returns a row for each pair, in the order of `class_names`."""
        return self._engine.score(*texts.as_pairs(premises, hypotheses))[0]

    def evaluate(
        self, pairs: Any, **file_options: Unpack["FileSettings"]
    ) -> "reports.Report":
        """Scores labelled pairs. Print the result, or read its attributes."""
        # A first prediction should not wait for the readers of files.
        from awe_keras.data import tables
        from awe_keras.data.pair_files import FileOptions
        from awe_keras.evaluation import reports

        options: dict[str, Any] = {**file_options}
        pairs = tables.pairs_from(pairs, FileOptions(**options))
        scores = self._engine.score(pairs.premises, pairs.hypotheses)
        return reports.report(pairs, self.class_names, *scores)

    def explain(self, premise: str, hypothesis: str) -> "Explanation":
        """Shows how the words were aligned, and which drove the answer."""
        from awe_keras.applications.explain import explanations

        return explanations.explain(premise, hypothesis, self._engine)

    def rank(
        self,
        premise: str | Iterable[str],
        hypothesis: str | Iterable[str],
        relation: str = ranking.ENTAILMENT,
    ) -> list[ranking.Ranked]:
        """Orders candidates by the probability of entailment, best first.

        Give one premise and a list of hypotheses, such as answers, or a list
        of premises, such as passages, and one hypothesis.

        Args:
            relation: With `"answers"` the hypothesis is a question, and the
                score is the probability that the premise answers it.
        """
        return ranking.rank(premise, hypothesis, self._engine, relation)

    def check(
        self,
        source: inputs.Sources,
        claims: inputs.Claims,
        threshold: float = inputs.THRESHOLD,
        question: str | None = None,
    ) -> "CheckReport":
        """Calls `Checker.check`, with this model as the second opinion.

        `general-2` is not asked, because the checker was trained from it.
        """
        from awe_keras.applications.check import network
        from awe_keras.checker import Checker

        judge = None if self._loaded.preset == network.BASE else self
        checker = Checker.load(None, judge, self._loaded.threads)
        return checker.check(source, claims, threshold, question)

    def save(self, path: files.PathLike) -> None:
        """Writes a `.keras` file that needs no other."""
        self._loaded.bundle("Saving").save(path)

    def export(
        self,
        export_dir: files.PathLike,
        force: bool = False,
        format: str = "saved_model",
        int8: bool = False,
    ) -> pathlib.Path:
        """Writes the next numbered version in `export_dir`, and returns it.

        Args:
            force: Export even if the last version has other class names.
            format: `"saved_model"` for TF Serving, or `"onnx"`.
            int8: For ONNX only. 8-bit integers are faster, but less exact.
        """
        bundle = self._loaded.bundle("Exporting")
        from awe_keras.export import exporting

        return exporting.export_bundle(bundle, export_dir, force, format, int8)
