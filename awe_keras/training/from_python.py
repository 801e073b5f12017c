"""What `EntailmentClassifier.train` and `fine_tune` do."""

import dataclasses
import pathlib
from typing import Any

import keras

from awe_keras._utils import console
from awe_keras.data import datasets, tables
from awe_keras.models.bundle import Bundle
from awe_keras.training import fitting, jobs, own_builders, runs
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
    output_dir = settings.pop("output_dir", None)
    overwrite = settings.pop("overwrite", False)
    job = jobs.job_for(settings, start)
    job = dataclasses.replace(job, callbacks=listeners)
    recipe = job.recipe
    splits = datasets.splits_from(pairs, dev, options, recipe.seed)
    strategy = strategies.create("mirrored")
    if output_dir is not None:
        for note in splits.notes:
            console.warn(note)
        folder = pathlib.Path(output_dir)
        job, _ = jobs.placed(job, splits, "", folder, overwrite)
        runs.train_model(job, splits, strategy, folder, overwrite)
        return Bundle.load(folder, trusted=recipe.has_own_builder)
    if recipe.has_own_builder:
        own_builders.checked_fingerprint(splits, recipe)
    splits = teaching.enriched(splits, recipe)
    for note in splits.notes:
        console.warn(note)
    return fitting.fit(splits, recipe, strategy, None, job.start, listeners)[0]
