import json

import keras
import numpy as np
import pytest

from awe_keras import AsymmetricVectors, layers, models
from awe_keras.models import registry, stored_classes
from awe_keras.text import WordVectors
from awe_keras.training import recipes
from tests import tiny

PREMISES = np.array([[3, 9, 3, 5000, 7], [4, 2, 0, 0, 0], [0, 0, 0, 0, 0]])
HYPOTHESES = np.array([[9, 5000, 0], [8, 1, 6], [2, 0, 0]])


@pytest.fixture(
    scope="module",
    params=[
        (model, recipe, awe)
        for model in registry.MODELS
        for recipe, awe in (
            ("tuned", tiny.STACKED_RUN),
            ("tuned" if model == "stacked" else "paper", tiny.DEISTE_RUN),
            ("tuned", None),
        )
    ],
    ids=lambda param: f"{param[0]}-{param[1]}-{param[2] and param[2].name}",
)
def model(request):
    name, recipe, awe = request.param
    keras.utils.set_random_seed(0)
    return getattr(models, name)(
        tiny.vectors(),
        3,
        AsymmetricVectors.load(awe) if awe else None,
        **tiny.recipe(name, recipe=recipe).architecture,
    )


def test_a_pair_scores_the_same_alone_and_padded(model):
    together = model([PREMISES, HYPOTHESES]).numpy()
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-6)
    for row in range(3):
        alone = [ids[row][ids[row] > 0][None] for ids in (PREMISES, HYPOTHESES)]
        np.testing.assert_allclose(model(alone)[0], together[row], atol=1e-5)


def test_a_models_file_names_only_classes_that_may_be_loaded(model):
    config = json.loads(json.dumps(keras.saving.serialize_keras_object(model)))
    stored_classes.refuse_foreign_code(config)
    config["config"]["layers"][-1] |= {"module": "os", "class_name": "system"}
    with pytest.raises(ValueError, match=r"names os\.system"):
        stored_classes.refuse_foreign_code(config)


def test_reusing_words_changes_no_answer(model):
    expected = model([PREMISES, HYPOTHESES])
    with layers.reusing_words():
        found = model([PREMISES, HYPOTHESES])
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_lists_tuples_and_dicts_keep_the_roles_apart(model):
    expected = model([PREMISES, HYPOTHESES])
    assert not np.allclose(model([HYPOTHESES, PREMISES]), expected)
    by_name = {"hypothesis": HYPOTHESES, "premise": PREMISES}
    for inputs in ((PREMISES, HYPOTHESES), by_name):
        np.testing.assert_array_equal(model(inputs), expected)


@pytest.mark.parametrize("name", registry.MODELS)
@pytest.mark.slow
def test_stock_fit_trains_a_model(name):
    keras.utils.set_random_seed(0)
    model = getattr(models, name)(tiny.vectors())
    model.compile("adam", "sparse_categorical_crossentropy")
    history = model.fit(
        [PREMISES, HYPOTHESES], np.array([0, 1, 1]), epochs=8, verbose=0
    )
    assert history.history["loss"][-1] < history.history["loss"][0] / 2


@pytest.mark.parametrize(
    ("intra_attention", "published"), [(False, 382_000), (True, 582_000)]
)
def test_the_paper_recipe_has_the_published_size(intra_attention, published):
    recipe = recipes.recipe_for(
        "decomp_att", "paper", intra_attention=intra_attention
    )
    vectors = WordVectors.from_floats(["a"], np.ones((1, 300)))
    model = models.decomp_att(vectors, 3, **recipe.architecture)
    size = sum(np.prod(weight.shape) for weight in model.trainable_weights)
    assert size == pytest.approx(published, abs=1000)


@pytest.mark.parametrize(
    ("name", "sees_order"), [("decomp_att", False), ("stacked", True)]
)
def test_word_order_reaches_the_stacked_model(name, sees_order):
    keras.utils.set_random_seed(0)
    model = getattr(models, name)(tiny.vectors())
    same, swapped = model(
        [np.array([[3, 4, 5]] * 2), np.array([[3, 4, 5], [5, 4, 3]])]
    )
    assert np.allclose(same, swapped, atol=1e-5) != sees_order


@pytest.mark.parametrize("name", registry.MODELS)
def test_a_name_in_place_of_vectors_is_explained(name):
    build = getattr(models, name)
    with pytest.raises(ValueError, match=r"WordVectors\.builtin\(\)"):
        build("builtin")
    with pytest.raises(ValueError, match=r"AsymmetricVectors\.load"):
        build(tiny.vectors(), awe="general")
