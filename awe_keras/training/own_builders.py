"""Tries a user's builder, so that a mistake in it shows before training."""

import collections

import keras
import numpy as np

from awe_keras.awe.awe_tables import AweTables
from awe_keras.data import labels
from awe_keras.export import requirements
from awe_keras.models import own_model, registry
from awe_keras.models.own_copies import CopyBuilder
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.training import vocabulary
from awe_keras.training.classes import Classes
from awe_keras.training.recipes import Recipe


def checked_fingerprint(recipe: Recipe, classes: Classes | None) -> str:
    """Builds and tests the user's model, and returns a hash of its layers.

    Args:
        classes: None if they are not known yet. The standard three stand in.
    """
    if isinstance(recipe.model, CopyBuilder):
        return own_model.fingerprint(recipe.model.model)
    classes = classes or Classes(labels.THREE_WAY, labels.ENTAILMENT)
    words = vocabulary.for_new_model(collections.Counter(), recipe)
    tables = None
    if recipe.awe_vectors:
        tables = AweTables.load(recipe.awe_vectors)
    elif recipe.awe and classes.entailment_label:
        # The real tables are not trained yet, so these only have their width.
        is_counts = recipe.awe_method == "counts"
        width = recipe.counts_dim if is_counts else recipe.awe_dim
        rows = np.ones((2, width), "float32")
        tables = AweTables(words.vectors.words[:1], rows, rows, is_counts)
    builder = registry.entry(recipe.model).builder
    model = builder(words.vectors, len(classes.names), tables)
    own_model.check_trainable(model)
    _check_as_if_trained(own_model.without_head(model), words.tokenizer)
    return own_model.fingerprint(model)


def _check_as_if_trained(model: keras.Model, tokenizer: Tokenizer) -> None:
    """Checks the model's answers while its zero weights have random values.

    A new model's biases are zero, which can hide that it reads the padding.
    """
    random = np.random.default_rng(0)
    zeros = [w for w in model.trainable_weights if not np.any(w)]
    for weight in zeros:
        weight.assign(random.normal(0, 0.1, tuple(weight.shape)))
    try:
        requirements.check_answers(model, tokenizer)
    finally:
        for weight in zeros:
            weight.assign(np.zeros(tuple(weight.shape)))
