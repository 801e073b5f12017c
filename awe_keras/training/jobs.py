"""Turns a user's settings into a training job, and chooses its folder."""

import dataclasses
import pathlib
from collections.abc import Sequence
from typing import Any

import keras

from awe_keras import presets
from awe_keras.data.pairs import Splits
from awe_keras.models import registry
from awe_keras.models.bundle import Bundle
from awe_keras.training import fine_tuning, recipes, run_folder
from awe_keras.training.run_folder import Config


@dataclasses.dataclass(frozen=True)
class Job:
    """A recipe, with the settings that it came from.

    Attributes:
        name: The model's, or `awe` for the tables alone.
        start: The model to fine-tune.
    """

    name: str
    given: dict[str, Any]
    recipe: recipes.Recipe
    start: Bundle | None = None
    callbacks: Sequence[keras.callbacks.Callback] = ()


def job_for(
    given: dict[str, Any], start: Bundle | None = None, name: str = ""
) -> Job:
    """Takes the arguments of `recipes.recipe_for`."""
    if start is None and given.get("init_from"):
        start = Bundle.load(given["init_from"])
    if start is None:
        recipe = recipes.recipe_for(**given)
    else:
        recipe = fine_tuning.recipe_for(start, **given)
    return Job(name or registry.name_of(recipe.model), given, recipe, start)


def placed(
    job: Job,
    splits: Splits,
    data_name: str,
    output_dir: pathlib.Path | None = None,
    overwrite: bool = False,
) -> tuple[Job, pathlib.Path]:
    """Returns the job as its run folder knows it, and that folder.

    In an `output_dir` that holds a run, a preset that is named without its
    version means the version that the run began with.
    """
    if output_dir is None:
        config = run_folder.describe(job.name, splits, job.recipe, job.start)
        return job, run_folder.default_path(data_name, config)
    stored = None if overwrite else Config.load(output_dir)
    versions = {
        name: version
        for name in recipes.PRESET_SETTINGS
        if stored
        and (version := stored.settings.get(name)) in presets.VERSIONED
        and version != getattr(job.recipe, name)
        and version.rpartition("-")[0] == job.given.get(name)
    }
    if versions:
        start = None if job.recipe.init_from else job.start
        as_begun = job_for(job.given | versions, start, job.name)
        job = dataclasses.replace(as_begun, callbacks=job.callbacks)
    return job, output_dir
