"""The front door: text in, named labels out."""

import pathlib
from collections.abc import Iterable
from typing import Any, overload

from awe_keras import presets
from awe_keras._utils import console, files
from awe_keras.applications import ranking
from awe_keras.applications.check import checking, windows
from awe_keras.applications.explain import explanations
from awe_keras.data import datasets, tables
from awe_keras.data.labels import Prediction
from awe_keras.data.pair_files import FileOptions
from awe_keras.evaluation import reports
from awe_keras.export import exporting
from awe_keras.export.predictor import Predictor
from awe_keras.models.bundle import Bundle
from awe_keras.text import texts
from awe_keras.training import fine_tuning, fitting, recipes
from awe_keras.training.distillation import teaching
from awe_keras.training.loop import strategies


class EntailmentClassifier:
    """Says whether a premise implies a hypothesis.

    Get one from `load` or `train`. Wherever labelled pairs are wanted, they
    may be a file, a DataFrame, or `(premise, hypothesis, label)` rows.
    """

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._predictor = Predictor(bundle)

    @classmethod
    def load(
        cls, source: files.PathLike = presets.GENERAL
    ) -> "EntailmentClassifier":
        """Loads `"general"`, `"scitail"`, a run folder or a `.keras` file."""
        return cls(Bundle.load(source))

    @classmethod
    def train(
        cls, pairs: Any, dev: Any = None, **settings: Any
    ) -> "EntailmentClassifier":
        """Trains a model, with the code that the trainers use.

        Args:
            pairs: Labelled pairs.
            dev: Pairs that choose the checkpoint and the temperature. The
                default is a seeded part of `pairs`.
            **settings: The trainers' flags by name, such as `epochs`, `seed`,
                `recipe` and `label_column`, and `model="decomp_att"`.
        """
        source = settings.get("init_from")
        return cls._fit(
            pairs, dev, settings, Bundle.load(source) if source else None
        )

    def fine_tune(
        self, pairs: Any, dev: Any = None, **settings: Any
    ) -> "EntailmentClassifier":
        """Like `train`, but starts from this model, which stays as it is.

        New words are added, and unrelated class names get a new head.
        """
        return self._fit(pairs, dev, settings, self._bundle)

    @classmethod
    def _fit(
        cls,
        pairs: Any,
        dev: Any,
        settings: dict[str, Any],
        start: Bundle | None,
    ) -> "EntailmentClassifier":
        options = tables.take_options(settings)
        if start is None:
            recipe = recipes.recipe_for(**settings)
        else:
            recipe = fine_tuning.recipe_for(start, **settings)
        splits = datasets.splits_from(pairs, dev, options, recipe.seed)
        splits = teaching.enriched(splits, recipe)
        for note in splits.notes:
            console.warn(note)
        strategy = strategies.create("mirrored")
        return cls(fitting.fit(splits, recipe, strategy, start=start)[0])

    @property
    def class_names(self) -> tuple[str, ...]:
        return self._bundle.class_names

    @property
    def entailment_label(self) -> str | None:
        """The class that means entailment, if one does."""
        return self._bundle.entailment_label

    @property
    def max_length(self) -> int:
        """Tokens read from each text. `truncated` tells if there were more."""
        return self._bundle.tokenizer.max_length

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
        probabilities, truncated = self._predictor.score(premises, hypotheses)
        predictions = [
            Prediction.of(self.class_names, row, is_cut)
            for row, is_cut in zip(
                probabilities.tolist(), truncated.tolist(), strict=True
            )
        ]
        return predictions[0] if isinstance(premise, str) else predictions

    def evaluate(self, pairs: Any, **file_options: Any) -> reports.Report:
        """Scores labelled pairs. Print the result, or read its attributes."""
        pairs = tables.pairs_from(pairs, FileOptions(**file_options))
        scores = self._predictor.score(pairs.premises, pairs.hypotheses)
        return reports.report(pairs, self.class_names, *scores)

    def explain(
        self, premise: str, hypothesis: str
    ) -> explanations.Explanation:
        """Shows how the words were aligned, and which drove the answer."""
        return explanations.explain(
            premise, hypothesis, self._predictor, self.class_names
        )

    def rank(
        self, premise: str | Iterable[str], hypothesis: str | Iterable[str]
    ) -> list[ranking.Ranked]:
        """Orders candidates by the probability of entailment, best first.

        Give one premise and a list of hypotheses, such as answers, or a list
        of premises, such as passages, and one hypothesis.
        """
        return ranking.rank(
            premise, hypothesis, self.predict, self.entailment_label
        )

    def check(
        self, source: str, claims: str | Iterable[str]
    ) -> list[checking.Verdict]:
        """Gives each claim a verdict and its best sentence in `source`.

        Args:
            source: A document. Long text is split, so nothing is cut off.
            claims: A text in which each sentence is a claim, or a list.
        """
        return checking.check(
            source,
            claims,
            self.predict,
            self.entailment_label,
            lambda each: windows.windows_of(each, self._bundle.tokenizer),
        )

    def save(self, path: files.PathLike) -> None:
        """Writes a `.keras` file that needs no other."""
        self._bundle.save(path)

    def export(
        self, export_dir: files.PathLike, force: bool = False
    ) -> pathlib.Path:
        """Writes the next version for TF Serving, and returns its folder.

        Args:
            force: Export even if the last version has other class names.
        """
        bundle = self._bundle
        return exporting.export_model(
            bundle.model,
            bundle.tokenizer,
            bundle.class_names,
            export_dir,
            force,
        )
