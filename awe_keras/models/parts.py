"""The inputs and the head that all models share, and their layers' names."""

import dataclasses

import keras

from awe_keras import layers
from awe_keras.awe_tables import AweTables
from awe_keras.layers.masking import Tensor
from awe_keras.text.word_vectors import WordVectors

WORD_VECTORS = "word_vectors"
AWE = "awe"
SIMILARITY = "word_similarity"
AWE_SIMILARITY = "awe_similarity"
ATTENTION = "attention"
LOGITS = "logits"
PROBABILITIES = "probabilities"


@dataclasses.dataclass(frozen=True)
class Sentence:
    ids: Tensor
    words: Tensor
    awe: Tensor | None


def embedded_inputs(
    vectors: WordVectors, awe: AweTables | None
) -> tuple[Sentence, Sentence]:
    """Returns the premise and the hypothesis, with their frozen vectors."""
    premise = keras.Input((None,), dtype="int32", name="premise")
    hypothesis = keras.Input((None,), dtype="int32", name="hypothesis")
    embedding = layers.FrozenEmbedding(
        len(vectors.words) + 1, vectors.dim, name=WORD_VECTORS
    )
    embedding.set_table(vectors.codes, vectors.scales)
    u = v = None
    if awe is not None:
        u, v = layers.AsymmetricEmbedding.from_vectors(
            awe, ["", *vectors.words], name=AWE
        )(premise, hypothesis)
    return (
        Sentence(premise, embedding(premise), u),
        Sentence(hypothesis, embedding(hypothesis), v),
    )


def classifier(
    premise: Sentence,
    hypothesis: Sentence,
    features: Tensor,
    num_classes: int,
    name: str,
) -> keras.Model:
    if num_classes < 2:
        raise ValueError(
            f"Expected `num_classes` of 2 or more. Received: {num_classes}."
        )
    logits = keras.layers.Dense(num_classes, name=LOGITS)(features)
    probabilities = layers.CalibratedSoftmax(name=PROBABILITIES)(logits)
    return keras.Model([premise.ids, hypothesis.ids], probabilities, name=name)


def logits_model(model: keras.Model) -> keras.Model:
    """The same layers, ending before the softmax."""
    return keras.Model(model.inputs, model.get_layer(LOGITS).output)
