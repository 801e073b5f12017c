"""Tries a user's builder before training, and fine-tunes a user's model."""

from typing import Any

import keras
import numpy as np

from awe_keras.awe.awe_tables import AweTables
from awe_keras.data import labels
from awe_keras.data.pairs import Splits
from awe_keras.export import requirements
from awe_keras.models import own_model, registry
from awe_keras.models.bundle import Bundle
from awe_keras.models.own_copies import CopyBuilder
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.training import preparation, recipes

# What a model without its builder has to keep, besides the settings of AWE.
_KEPT_IN_FINE_TUNING = (
    *("model", "precision", "word_vectors", "added_words"),
    *("awe", "awe_method", "awe_vectors", "relearn_awe"),
)


def checked_fingerprint(splits: Splits, recipe: recipes.Recipe) -> str:
    """Builds and tests the user's model, and returns a hash of its layers."""
    if isinstance(recipe.model, CopyBuilder):
        return own_model.fingerprint(recipe.model.model)
    vectors, _ = preparation.vectors_for(splits.train.take([0]), recipe)
    if recipe.adds_labels:  # The classes are not known yet.
        classes = preparation.Classes(labels.THREE_WAY, labels.ENTAILMENT)
    else:
        classes = preparation.classes_for(splits, recipe)
    tables = None
    if recipe.awe_vectors:
        tables = AweTables.load(recipe.awe_vectors)
    elif recipe.awe and classes.entailment_label:
        is_counts = recipe.awe_method == "counts"
        rows = np.ones((2, recipe.counts_dim if is_counts else recipe.awe_dim))
        rows = rows.astype("float32")
        tables = AweTables(vectors.words[:1], rows, rows, is_counts)
    builder = registry.entry(recipe.model).builder
    model = builder(vectors, len(classes.names), tables)
    own_model.check_trainable(model)
    tokenizer = Tokenizer(vectors.words, version=recipe.tokenizer_version)
    _check_as_if_trained(own_model.without_head(model), tokenizer)
    return own_model.fingerprint(model)


def _check_as_if_trained(model: keras.Model, tokenizer: Tokenizer) -> None:
    """A new model's biases are zero, which can hide that it reads padding."""
    random = np.random.default_rng(0)
    zeros = [w for w in model.trainable_weights if not np.any(w)]
    for weight in zeros:
        weight.assign(random.normal(0, 0.1, tuple(weight.shape)))
    try:
        requirements.check_answers(model, tokenizer)
    finally:
        for weight in zeros:
            weight.assign(np.zeros(tuple(weight.shape)))


def recipe_to_fine_tune(start: Bundle, **settings: Any) -> recipes.Recipe:
    """Like `recipes.recipe_for`, for a model that the package cannot build."""
    of_awe = [name for each in recipes.AWE_METHODS.values() for name in each]
    for name in settings.keys() & {*_KEPT_IN_FINE_TUNING, *of_awe}:
        raise ValueError(
            "Fine-tuning keeps the layers, words and tables of your own "
            f"model, so it takes no `{name}`."
        )
    settings.setdefault("max_length", start.tokenizer.max_length)
    return recipes.recipe_for(CopyBuilder(start.model), awe=False, **settings)
