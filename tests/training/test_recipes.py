import inspect
import json
import pathlib

import numpy as np
import pytest

from awe_keras import presets
from awe_keras.cli import training_flags
from awe_keras.models import registry
from awe_keras.training import recipes


def test_small_data_gets_more_epochs_unless_they_are_given():
    assert recipes.recipe_for().epochs_for(23_596) == 3
    assert recipes.recipe_for().epochs_for(4_500) == 16
    assert recipes.recipe_for(epochs=2).epochs_for(4_500) == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"epochs": 0}, "`epochs` to be a whole number"),
        ({"dropout": 1.0}, "`dropout` to be a number from 0 to below 1"),
        (
            {"learning_rate": float("nan")},
            "`learning_rate` to be a number above 0",
        ),
        ({"learning_rate": "0.1"}, "`learning_rate` to be a number"),
        ({"xla": "no"}, "`xla` to be True or False"),
        ({"epochs": 2.5}, "`epochs` to be a whole number"),
        ({"word_vectors": None}, "`word_vectors` to be a name or a path"),
        ({"units": 3}, "deiste model has no setting `units`"),
        ({"awe": object()}, "`awe` to be True or False"),
        ({"awe_method": "counts", "awe_dim": 8}, "belongs to the paper method"),
        ({"counts_dim": 9}, "`counts_dim` to be an even number"),
        ({"teacher_pairs": 9}, "needs a `teacher`"),
        ({"neighbour_pairs": 9}, "needs a `teacher`"),
        (
            {"teacher": "one", "teacher_share": 1.5},
            "`teacher_share` to be a number from 0 to 1",
        ),
        (
            {"model": "stacked", "recipe": "paper"},
            "among tuned for the stacked",
        ),
        ({"model": "bert"}, "Expected `model` among"),
        ({"awe": False, "awe_vectors": "x"}, "`awe` is off"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        recipes.recipe_for(**settings)


def test_a_methods_own_setting_chooses_it():
    assert recipes.recipe_for().awe_method == "counts"
    assert recipes.recipe_for(positive_threshold=0.5).awe_method == "paper"


def test_numpy_values_become_ones_that_json_can_hold():
    recipe = recipes.recipe_for(epochs=np.int64(2), xla=np.True_, awe=0)
    assert json.dumps([recipe.epochs, recipe.xla, recipe.awe]) == (
        "[2, true, false]"
    )


def test_a_name_is_a_preset_with_its_version_and_a_path_is_a_folder():
    by_name = recipes.recipe_for(init_from="general")
    by_path = recipes.recipe_for(init_from=pathlib.Path("./general"))
    assert by_name.init_from == presets.VERSIONED["general"] != "general"
    assert by_path.init_from == "./general"


@pytest.mark.parametrize("model", registry.MODELS)
def test_an_entry_names_only_arguments_of_its_builder(model):
    entry = registry.entry(model)
    arguments = inspect.signature(entry.builder).parameters.keys()
    for name in entry.recipes:
        architecture = recipes.recipe_for(model, name).architecture
        assert entry.options.keys() <= architecture.keys() <= arguments
    assert entry.options.keys() <= training_flags.of_models(model).keys()
