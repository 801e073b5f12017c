"""What `EntailmentClassifier.train` and `fine_tune` do."""

import pathlib
from typing import Any

import keras

from awe_keras._utils import console
from awe_keras.data import datasets, tables
from awe_keras.models.bundle import Bundle
from awe_keras.training import fitting, jobs, preparation, runs
from awe_keras.training.distillation import teaching
from awe_keras.training.loop import callbacks, strategies


def train(
    pairs: Any, dev: Any, settings: dict[str, Any], start: Bundle | None = None
) -> Bundle:
    if (backend := keras.backend.backend()) != "tensorflow":
        raise ValueError(
            f"Training needs Keras on TensorFlow, not {backend}. "
            "Set KERAS_BACKEND=tensorflow before Keras is imported."
        )
    options = tables.take_options(settings)
    listeners = callbacks.checked(settings.pop("callbacks", None) or ())
    folder = settings.pop("output_dir", None)
    overwrite = settings.pop("overwrite", False)
    recipe, start = jobs.recipe_and_start(settings, start, folder, overwrite)
    splits = datasets.splits_from(pairs, dev, options, recipe.seed)
    for note in splits.notes:
        console.warn(note)
    job = jobs.for_model(recipe, splits, start, listeners)
    strategy = strategies.create("mirrored")
    if folder is not None:
        runs.train_model(job, strategy, pathlib.Path(folder), overwrite)
        return Bundle.load(pathlib.Path(folder), trusted=recipe.has_own_builder)
    splits = teaching.enriched(splits, job.recipe)
    prepared = preparation.prepare(splits, job.recipe, strategy, start=start)
    trained, _ = fitting.fit(prepared, job.recipe, strategy, None, listeners)
    return trained
