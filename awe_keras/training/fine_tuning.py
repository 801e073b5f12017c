"""Starting from a trained model."""

import dataclasses

import keras

from awe_keras import console
from awe_keras.bundle import Bundle
from awe_keras.models import parts
from awe_keras.text import vocabulary
from awe_keras.training.recipes import Recipe


def adopt_architecture(recipe: Recipe, start: Bundle) -> Recipe:
    """The weights decide the model's shape; only its dropout may change."""
    if start.model.name != recipe.model:
        raise ValueError(
            f"`init_from` is a {start.model.name} model, which cannot start "
            f"a {recipe.model} model."
        )
    fixed = {
        "word_vectors": recipe.word_vectors != vocabulary.BUILTIN,
        "awe_vectors": recipe.awe_vectors is not None,
        "awe": not recipe.awe and start.awe_tables() is not None,
    }
    if changed := [name for name, is_changed in fixed.items() if is_changed]:
        raise ValueError(
            f"Fine-tuning keeps the model's own vectors, so `{changed[0]}` "
            "cannot be changed."
        )
    dropout = {"dropout": recipe.architecture["dropout"]}
    return dataclasses.replace(
        recipe, architecture=start.architecture | dropout
    )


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
