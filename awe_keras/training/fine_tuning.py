"""Starting from a trained model."""

import itertools
from typing import Any

import keras

from awe_keras import console
from awe_keras.bundle import Bundle
from awe_keras.models import parts
from awe_keras.text import vocabulary
from awe_keras.training import recipes


def recipe_for(start: Bundle, **settings: Any) -> recipes.Recipe:
    """Like `recipes.recipe_for`, with the shape and vectors of `start`."""
    fixed: dict[str, Any] = start.architecture | {
        "model": start.model.name,
        "awe": start.has_awe,
        "awe_method": "counts" if start.has_relations else "paper",
        "awe_vectors": None,
        "word_vectors": vocabulary.BUILTIN,
    }
    fixed = {k: v for k, v in fixed.items() if not k.endswith("dropout")}
    for name, value in fixed.items():
        if settings.get(name, value) != value:
            raise ValueError(
                "Fine-tuning keeps the model's shape and vectors, so "
                f"`{name}` cannot be {settings[name]!r}. It is {value!r}."
            )
    if not settings.get("relearn_awe"):
        for name in itertools.chain(*recipes.AWE_METHODS.values()):
            if name in settings:
                raise ValueError(
                    f"Fine-tuning keeps the AWE tables, so `{name}` needs "
                    "`relearn_awe`."
                )
    defaults: dict[str, Any] = {"max_length": start.tokenizer.max_length}
    return recipes.recipe_for(**defaults | settings | fixed)


def copy_weights(
    start: Bundle, model: keras.Model, class_names: tuple[str, ...]
) -> None:
    """Copies what was learned. Other class names get a new head."""
    keep_head = class_names == start.class_names
    if not keep_head:
        console.say(f"New classes, so a new head: {', '.join(class_names)}.")
    for layer in model.layers:
        if layer.trainable_weights and (
            keep_head or layer.name != parts.LOGITS
        ):
            layer.set_weights(start.model.get_layer(layer.name).get_weights())
