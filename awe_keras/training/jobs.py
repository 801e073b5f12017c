"""From the settings that a user gave to what is trained, and where."""

import contextlib
import dataclasses
import functools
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

    A run that the same command began in an earlier release goes on as it
    began: with that release's presets, and without the settings added since.
    """
    config = run_folder.describe(job.name, splits, job.recipe, job.start)

    @functools.cache
    def keeping(*kept: tuple[str, Any]) -> tuple[Job, Config]:
        if not kept:
            return job, config
        start = None if job.recipe.init_from else job.start
        old = job_for(job.given | dict(kept), start, job.name)
        old = dataclasses.replace(old, callbacks=job.callbacks)
        return old, run_folder.describe(old.name, splits, old.recipe, old.start)

    in_use = run_folder.default_paths_in_use(job.name, data_name)
    for folder in [output_dir] if output_dir else in_use:
        for place in (folder / run_folder.NEXT, folder):
            # `run_folder.workplace` reports the faults of the chosen folder.
            with contextlib.suppress(ValueError, OSError):
                if not (stored := Config.load(place)):
                    continue
                old, described = keeping(*_kept(job, config, stored).items())
                if not described.differences(stored):
                    is_finished = (place / run_folder.METRICS).exists()
                    return job if overwrite and is_finished else old, folder
    return job, output_dir or run_folder.default_path(data_name, config)


def _kept(job: Job, config: Config, stored: Config) -> dict[str, Any]:
    """The stored run's values, where only the release chose other ones."""
    kept = {
        name: value
        for name, value in config.unstored.items()
        if name not in stored.settings | job.given
        and value != config.settings[name]
    }
    for name in recipes.PRESET_SETTINGS:
        version = stored.settings.get(name)
        if (
            version in presets.VERSIONED
            and version != config.settings[name]
            and version.rpartition("-")[0] == job.given.get(name)
        ):
            kept[name] = version
    return kept
