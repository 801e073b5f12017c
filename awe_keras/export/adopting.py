"""Makes a classifier's model of one that Keras's own `fit` trained."""

from collections.abc import Sequence

import keras

from awe_keras.data import labels
from awe_keras.export import requirements
from awe_keras.models import own_model
from awe_keras.models.bundle import Bundle
from awe_keras.text.tokenizer import Tokenizer


def bundle_of(
    model: keras.Model,
    tokenizer: Tokenizer,
    class_names: Sequence[str],
    entailment_label: str | None,
) -> Bundle:
    model = own_model.as_functional(model)
    requirements.check_interface(model, tokenizer, class_names)
    own_model.check_outputs(model, len(class_names))
    requirements.check_answers(model, tokenizer)
    names = tuple(map(labels.canonical_label, class_names))
    positive = labels.positive_class(names, entailment_label)
    model = own_model.with_head(model)
    return Bundle(model, tokenizer, names, {}, positive)
