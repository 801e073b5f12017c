"""Turns a user's settings and data into a checked job, ready to be trained."""

import dataclasses
import functools
import hashlib
import pathlib
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np

from awe_keras import presets
from awe_keras._utils import files
from awe_keras.awe import awe_tables
from awe_keras.data.pairs import Splits
from awe_keras.inference.teacher import Teacher
from awe_keras.models import bundle, registry
from awe_keras.models.bundle import Bundle
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training import (
    balancing,
    fine_tuning,
    own_builders,
    recipes,
    run_folder,
    vocabulary,
)
from awe_keras.training.classes import Classes
from awe_keras.training.recipes import Recipe

# Vector files run to gigabytes, so only this much of a file is hashed.
_HASHED_BYTES = 64 * 2**20


@dataclasses.dataclass(frozen=True)
class Job:
    """What to train, and on which data.

    Attributes:
        name: The model's name, or `awe` to train only the AWE tables.
        start: The model to fine-tune.
        layers_hash: Identifies the design of a user's own model.
    """

    name: str
    recipe: Recipe
    splits: Splits
    start: Bundle | None = None
    callbacks: Sequence[keras.callbacks.Callback] = ()
    layers_hash: str | None = None

    @functools.cached_property
    def config(self) -> run_folder.Config:
        """The settings, and a hash of each input, which identify the run."""
        recipe, splits = self.recipe, self.splits
        settings: dict[str, Any] = {"job": self.name} | vars(recipe)
        settings["model"] = registry.name_of(recipe.model)
        settings |= settings.pop("architecture")
        data = {
            "train data": splits.train.fingerprint(),
            "dev data": splits.dev.fingerprint(),
            "test data": splits.test and splits.test.fingerprint(),
        }
        # Files are compared by their contents, because a model or a table may
        # have been trained again under the same name.
        if recipe.init_from:
            data["init_from file"] = _hash_of(bundle.locate(recipe.init_from))
        elif self.start is not None:
            weights = map(np.asarray, self.start.model.trainable_weights)
            digest = hashlib.sha256(b"".join(map(np.ndarray.tobytes, weights)))
            data["starting weights"] = digest.hexdigest()
        elif isinstance(recipe.word_vectors, WordVectors):
            settings["word_vectors"] = recipe.word_vectors.fingerprint()
        else:
            path = vocabulary.file_of(recipe.word_vectors)
            data["word_vectors file"] = _hash_of(path)
        if recipe.awe_vectors:
            path = awe_tables.locate(recipe.awe_vectors)
            data["awe_vectors file"] = _hash_of(path)
        if self.layers_hash:
            data["layers"] = self.layers_hash
        if recipe.teacher:
            teacher = Teacher(recipe.teacher)
            data["teacher file"] = teacher.fingerprint
            data["teacher revision"] = teacher.revision
        return run_folder.Config(settings, data)


def recipe_and_start(
    given: dict[str, Any],
    start: Bundle | None = None,
    output_dir: files.PathLike | None = None,
    overwrite: bool = False,
) -> tuple[Recipe, Bundle | None]:
    """Returns the recipe for a user's settings, and any model to fine-tune.

    Args:
        given: The arguments of `recipes.recipe_for`.
        output_dir: If it holds a run that began with `general-1`, the name
            `general` still means that version, so that the run can resume.
    """
    if output_dir and not overwrite:
        given = given | _stored_versions(pathlib.Path(output_dir), given)
    if start is None and given.get("init_from"):
        start = Bundle.load(given["init_from"])
    if start is None:
        return recipes.recipe_for(**given), None
    return fine_tuning.recipe_for(start, **given), start


def for_model(
    recipe: Recipe,
    splits: Splits,
    start: Bundle | None = None,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> Job:
    """Checks the labels and a user's builder, before any slow work starts."""
    classes = layers_hash = None
    if not recipe.adds_labels:
        classes = Classes.of(splits, recipe.entailment_label)
    if recipe.has_own_builder:
        layers_hash = own_builders.checked_fingerprint(recipe, classes)
    is_balanced = balancing.is_wanted(recipe, splits.train)
    recipe = dataclasses.replace(recipe, balance_classes=is_balanced)
    name = registry.name_of(recipe.model)
    return Job(name, recipe, splits, start, callbacks, layers_hash)


def for_tables(recipe: Recipe, splits: Splits) -> Job:
    """Returns a job that trains the AWE tables, and no model."""
    recipe = dataclasses.replace(recipe, balance_classes=False)
    return Job("awe", recipe, splits)


def _stored_versions(folder: pathlib.Path, given: dict[str, Any]) -> dict:
    """Returns the folder's versions of presets that were given without one."""
    stored = run_folder.Config.load(folder)
    return {
        name: version
        for name in recipes.PRESET_SETTINGS
        if stored
        and (version := stored.settings.get(name)) in presets.VERSIONED
        and version.rpartition("-")[0] == given.get(name)
    }


def _hash_of(path: pathlib.Path) -> str:
    # A release may lay a preset's file out anew without changing its weights.
    # Stored runs know the preset by the hash that it was first released with.
    first_hashes = run_folder.read_json(presets.FOLDER / "first_hashes.json")
    if path.parent == presets.FOLDER and path.name in first_hashes:
        return first_hashes[path.name]
    with open(path, "rb") as stream:
        digest = hashlib.sha256(stream.read(_HASHED_BYTES)).hexdigest()
    return f"{digest}, {path.stat().st_size} bytes"
