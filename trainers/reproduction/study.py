"""Trains the grid's runs, and keeps each result in a file of its own."""

import dataclasses
import hashlib
import json
import pathlib
from typing import Any

import numpy as np

from awe_keras import presets
from awe_keras._utils import console, files
from awe_keras.awe import awe_tables
from awe_keras.data import datasets
from awe_keras.data.pairs import Splits
from awe_keras.evaluation import answers
from awe_keras.export.predictor import Predictor
from awe_keras.training import fitting, preparation, recipes, vocabulary
from awe_keras.training.loop import strategies
from awe_keras.training.recipes import Recipe
from trainers.reproduction import grid
from trainers.reproduction.results import Result

_SHIPPED_TABLES = "general-1"
_GENERAL_DATA = ",".join(presets.TRAINING_DATA[_SHIPPED_TABLES])
_OTHER_DATA = {grid.SCITAIL: grid.SNLI, grid.SNLI: grid.SCITAIL}
_QUICK_ROWS = 200


@dataclasses.dataclass(frozen=True)
class _Job:
    data: str
    recipe: Recipe
    # The job that trains this job's AWE tables, if they are trained apart.
    tables: "_Job | None" = None


class Study:
    """A folder of results. Processes that run different parts may share it.

    A result is found again by its data and settings. If you change the code or
    the contents of a vector file, use a new folder.

    Args:
        paper_vectors: For the `paper` recipe and the sweeps of T+.
        snli_epochs: Passes over SNLI, but not over its sample.
        quick: Puts a few rows of `sample` in place of every data set.
    """

    def __init__(
        self,
        folder: pathlib.Path,
        data_dir: str | None,
        paper_vectors: str,
        snli_epochs: int,
        quick: bool = False,
    ) -> None:
        self._folder = folder
        self._data_dir = data_dir
        self._paper_vectors = vocabulary.BUILTIN if quick else paper_vectors
        self._snli_epochs = snli_epochs
        self._quick = quick
        self._loaded: dict[str, tuple[Splits, str]] = {}

    def result(self, setup: grid.Setup, seed: int) -> Result | None:
        """Returns the run's result, if it has finished."""
        path = self._path("results", self._job(setup, seed), ".json")
        return Result.load(path) if path.exists() else None

    def run(
        self, setup: grid.Setup, seed: int, strategy: strategies.Strategy
    ) -> Result:
        """Trains the run, from its checkpoint if it has one, and scores it."""
        job = self._job(setup, seed)
        recipe = job.recipe
        if job.tables is not None:
            tables = self._trained_tables(job.tables, strategy)
            recipe = dataclasses.replace(recipe, awe_vectors=str(tables))
        splits, _ = self._data(job.data)
        assert splits.test is not None
        work = self._path("unfinished", job)
        prepared = preparation.prepare(splits, recipe, strategy, work)
        trained, outcome = fitting.fit(prepared, recipe, strategy, work)
        probabilities, _ = Predictor(trained).score(
            splits.test.premises, splits.test.hypotheses
        )
        scored = answers.line_up(
            probabilities, trained.class_names, splits.test.labels
        )
        result = Result(outcome.kept["dev_accuracy"], scored.is_correct)
        result.save(self._path("results", job, ".json"))
        files.remove(work)
        return result

    def _job(self, setup: grid.Setup, seed: int) -> _Job:
        settings: dict[str, Any] = {"seed": seed, "awe_method": grid.PAPER}
        if setup.paper_vectors:
            settings["word_vectors"] = self._paper_vectors
        source = setup.arm.removesuffix(grid.SHUFFLED)
        mining = settings | {"awe_shuffled": source != setup.arm}
        if setup.threshold is not None:
            mining["positive_threshold"] = setup.threshold
        if source in (grid.COUNTS, grid.GENERAL):
            mining["awe_method"] = grid.COUNTS

        tables = None
        if setup.arm == grid.NO_AWE:
            settings["awe"] = False
        elif setup.arm == grid.GENERAL:
            settings["awe_vectors"] = _SHIPPED_TABLES
        elif source == grid.COUNTS:  # It needs its held-out tables too.
            settings = mining
        else:
            data = setup.data
            if source == grid.GENERAL:  # One table, like the shipped one.
                data, mining["seed"] = _GENERAL_DATA, 0
            elif source == grid.TRANSFER:
                data = _OTHER_DATA[data]
            # Both models would mine the same pairs, so they share tables.
            tables = _Job(
                data, recipes.recipe_for("deiste", setup.recipe, **mining)
            )

        if self._quick:
            settings["epochs"] = 1
        elif setup.data == grid.SNLI:
            settings["epochs"] = self._snli_epochs
        recipe = recipes.recipe_for(setup.model, setup.recipe, **settings)
        return _Job(setup.data, recipe, tables)

    def _trained_tables(
        self, job: _Job, strategy: strategies.Strategy
    ) -> pathlib.Path:
        folder = self._path("tables", job)
        if not (folder / awe_tables.FILE_NAME).exists():
            train = self._data(job.data)[0].train
            learned = preparation.learn_awe(train, job.recipe, strategy)
            learned.tables.save(folder)
        return folder

    def _path(self, kind: str, job: _Job, suffix: str = "") -> pathlib.Path:
        identity = json.dumps(self._identity(job), sort_keys=True).encode()
        name = hashlib.sha256(identity).hexdigest()[:16]
        return self._folder / kind / (name + suffix)

    def _identity(self, job: _Job) -> list[Any]:
        settings = {
            field.name: getattr(job.recipe, field.name)
            for field in dataclasses.fields(job.recipe)
            if getattr(job.recipe, field.name) != field.default
            or field.name in ("epochs", "batch_size", "learning_rate")
        }
        if job.recipe.awe_vectors:  # Stored results lack the version.
            settings["awe_vectors"] = presets.GENERAL
        tables = job.tables and self._identity(job.tables)
        return [self._data(job.data)[1], settings, tables]

    def _data(self, name: str) -> tuple[Splits, str]:
        """Returns the splits and their fingerprint."""
        name = datasets.SAMPLE if self._quick else name
        if name not in self._loaded:
            splits = datasets.load_splits(
                name.removesuffix("_sample"), data_dir=self._data_dir
            )
            for note in splits.notes:
                console.say(note)
            rows = _QUICK_ROWS if self._quick else grid.SAMPLE_ROWS.get(name)
            if rows is not None:
                order = np.random.default_rng(0).permutation(len(splits.train))
                train = splits.train.take(order[:rows])
                splits = dataclasses.replace(splits, train=train)
            parts = splits.train, splits.dev, splits.test
            fingerprint = "".join(each.fingerprint() for each in parts if each)
            self._loaded[name] = splits, fingerprint
        return self._loaded[name]
