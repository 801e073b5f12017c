"""The recipe and the first weights of a model that is being fine-tuned."""

from typing import Any

import keras
import numpy as np

from awe_keras._utils import console
from awe_keras.awe.awe_tables import AweTables
from awe_keras.models import own_copies, parts
from awe_keras.models.bundle import Bundle
from awe_keras.training import recipes, vocabulary
from awe_keras.training.classes import Classes

_TABLE_SETTINGS = [n for names in recipes.AWE_METHODS.values() for n in names]
# A user's model is fine-tuned without its builder, so these cannot change.
_FIXED_IN_OWN_MODELS = [
    *("model", "precision", "word_vectors", "added_words"),
    *("awe", "awe_method", "awe_vectors", "relearn_awe", *_TABLE_SETTINGS),
]


def recipe_for(start: Bundle, **settings: Any) -> recipes.Recipe:
    """Like `recipes.recipe_for`, with the shape and vectors of `start`."""
    settings.setdefault("max_length", start.tokenizer.max_length)
    if start.is_own:
        for name in settings.keys() & _FIXED_IN_OWN_MODELS:
            raise ValueError(
                "Fine-tuning keeps the layers, words and tables of your own "
                f"model, so it takes no `{name}`."
            )
        builder = own_copies.CopyBuilder(start.model)
        return recipes.recipe_for(builder, awe=False, **settings)
    fixed: dict[str, Any] = {
        name: value
        for name, value in start.architecture.items()
        if not name.endswith("dropout")
    } | {
        "model": start.model.name,
        "awe": start.has_awe,
        "awe_method": "counts" if start.has_relations else "paper",
        "word_vectors": vocabulary.BUILTIN,
    }
    # Revision 1 may move up, because revision 2 only adds weights. A file of
    # the first release names no revision.
    if start.model.name == "stacked" and fixed.get("revision", 1) == 1:
        fixed["revision"] = settings.get("revision", 1)
    for name, value in fixed.items():
        if settings.get(name, value) != value:
            raise ValueError(
                "Fine-tuning keeps the model's shape and vectors, so "
                f"`{name}` cannot be {settings[name]!r}. It is {value!r}."
            )
    if not settings.get("relearn_awe"):
        for name in settings.keys() & _TABLE_SETTINGS:
            raise ValueError(
                f"Fine-tuning keeps the AWE tables, so `{name}` needs "
                "`relearn_awe`."
            )
    recipe = recipes.recipe_for(**settings | fixed)
    if recipe.awe_vectors and not (
        start.has_relations
        and AweTables.load(recipe.awe_vectors).has_contradiction
    ):
        raise ValueError(
            "Fine-tuning can take other `awe_vectors` only if they and the "
            "model's are of the counts method."
        )
    return recipe


def copy_weights(start: Bundle, model: keras.Model, classes: Classes) -> None:
    """Copies the learned weights of `start` into `model`.

    The last layer is copied only if the new classes correspond to the old ones.
    """
    # A copy of a user's model already has all weights but the last layer's.
    for old in [] if start.is_own else start.model.layers:
        if old.trainable_weights and old.name != parts.LOGITS:
            layer = model.get_layer(old.name)
            for weight, value in zip(
                layer.weights, old.get_weights(), strict=True
            ):
                if weight.name == "match_kernel":
                    value = _widened(value, weight.shape[0], layer.kernel_size)
                weight.assign(value)
    old_classes = Classes(start.class_names, start.entailment_label)
    meant = old_classes.matched_with(classes)
    if meant is None:
        console.say(
            "The last layer is trained from scratch, for the new classes: "
            f"{', '.join(classes.names)}."
        )
        return
    # Classes that are merged get the mean of their logits. A class that is
    # split shares its probability evenly between the new ones.
    _, kernel, bias = own_copies.split_at_head(start.model)
    means = meant / meant.sum(axis=0)
    shares = meant / np.maximum(meant.sum(axis=1, keepdims=True), 1)
    model.get_layer(parts.LOGITS).set_weights(
        [kernel @ means, bias @ means + np.log(shares.sum(axis=0))]
    )


def _widened(kernel: np.ndarray, rows: int, offsets: int) -> np.ndarray:
    """Gives the features that a later revision adds a weight of zero."""
    by_offset = kernel.reshape(offsets, -1, kernel.shape[1])
    added = (rows - len(kernel)) // offsets
    return np.pad(by_offset, [(0, 0), (0, added), (0, 0)]).reshape(rows, -1)
