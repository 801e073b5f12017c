"""Tries a user's builder before any time is spent on training."""

import numpy as np

from awe_keras.awe.awe_tables import AweTables
from awe_keras.data import labels
from awe_keras.data.pairs import Splits
from awe_keras.export import requirements
from awe_keras.models import own_model, registry
from awe_keras.text.tokenizer import Tokenizer
from awe_keras.training import preparation
from awe_keras.training.recipes import Recipe


def checked_fingerprint(splits: Splits, recipe: Recipe) -> str:
    """Returns a hash of the model's layers, if it reads and answers rightly."""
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
    tokenizer = Tokenizer(vectors.words, version=recipe.tokenizer_version)
    requirements.check_answers(own_model.without_head(model), tokenizer)
    return own_model.fingerprint(model)
