"""The inputs and the head that all models share, and their layers' names."""

import dataclasses

import keras
import numpy as np

from awe_keras import layers
from awe_keras._utils import array_files
from awe_keras.awe.awe_tables import LEVELS, AweTables
from awe_keras.layers.masking import Tensor
from awe_keras.models import number_words
from awe_keras.text.vectors.word_vectors import WordVectors

WORD_VECTORS = "word_vectors"
AWE = "awe"
RELATION_TABLES = ("awe_premise", "awe_hypothesis")
RELATIONS = "word_relations"
NUMBERS = "number_relations"
SIMILARITY = "word_similarity"
AWE_SIMILARITY = "awe_similarity"
ATTENTION = "attention"
LOGITS = "logits"
PROBABILITIES = "probabilities"
# The name of a model from a user's builder.
OWN_MODEL = "own"


@dataclasses.dataclass(frozen=True)
class Sentence:
    """One of a model's two inputs, with its vectors.

    Attributes:
        ids: The ids that the model is given.
        words: The word vectors.
        awe: The asymmetric vectors, if the model has them.
        rows: The ids that the vectors were looked up by. They differ from
            `ids` at numbers, which take the vector of a word for their size.
    """

    ids: Tensor
    words: Tensor
    awe: Tensor | None
    rows: Tensor


def embedded_inputs(
    vectors: WordVectors, awe: AweTables | None, reads_numbers: bool = False
) -> tuple[Sentence, Sentence]:
    """Returns the premise and the hypothesis, with their frozen vectors."""
    if not isinstance(vectors, WordVectors):
        raise ValueError(
            "Expected `vectors` to be `WordVectors`, such as "
            f"`WordVectors.builtin()`. Received: {type(vectors).__name__}."
        )
    if not isinstance(awe, AweTables | None):
        raise ValueError(
            "Expected `awe` to be None or `AsymmetricVectors`, such as "
            '`AsymmetricVectors.load("general")`. '
            f"Received: {type(awe).__name__}."
        )
    premise, hypothesis = inputs = [
        keras.Input((None,), dtype="int32", name=name)
        for name in ("premise", "hypothesis")
    ]
    if reads_numbers:
        premise, hypothesis = map(number_words.layer_for(vectors.words), inputs)
    embedding = layers.FrozenEmbedding(
        len(vectors.words) + 1, vectors.dim, name=WORD_VECTORS
    )
    embedding.set_table(vectors.codes, vectors.scales)
    u = v = None
    if awe is not None and awe.has_contradiction:
        rows = awe.rows_of(vectors.words)
        u = _int8_table(awe.premise_table[rows], RELATION_TABLES[0])(premise)
        v = _int8_table(awe.hypothesis_table[rows], RELATION_TABLES[1])(
            hypothesis
        )
    elif awe is not None:
        u, v = layers.AsymmetricEmbedding.from_vectors(
            awe, ["", *vectors.words], name=AWE
        )(premise, hypothesis)
    return (
        Sentence(inputs[0], embedding(premise), u, premise),
        Sentence(inputs[1], embedding(hypothesis), v, hypothesis),
    )


def cosines_of(premise: Sentence, hypothesis: Sentence) -> Tensor:
    return layers.Interaction(name=SIMILARITY)(premise.words, hypothesis.words)


def word_matches(
    premise: Sentence,
    hypothesis: Sentence,
    awe: AweTables | None,
    cosines: Tensor | None = None,
) -> tuple[list[Tensor], list[Tensor | None]]:
    """Scores each premise word against each hypothesis word.

    Args:
        cosines: The words' cosines, if the caller has computed or changed them.

    Returns:
        Two lists. The first holds the cosines and, with AWE, the AWE scores.
        The second holds each sentence's features from `WordRelations`, which
        are None unless the tables also score contradiction.
    """
    if cosines is None:
        cosines = cosines_of(premise, hypothesis)
    if awe is None:
        return [cosines], [None, None]
    if not awe.has_contradiction:
        similarity = layers.Interaction(name=AWE_SIMILARITY)
        return [cosines, similarity(premise.awe, hypothesis.awe)], [None, None]
    relations = layers.WordRelations(name=RELATIONS)
    entails, *features = relations(premise.awe, hypothesis.awe, cosines)
    return [cosines, entails], features


def _int8_table(rows: np.ndarray, name: str) -> layers.FrozenEmbedding:
    # In float32, a row for every word would be most of the model's size.
    table = layers.FrozenEmbedding(
        len(rows) + 1, rows.shape[1], hash_unknown=False, name=name
    )
    table.set_table(*array_files.quantize(rows, LEVELS))
    return table


def awe_tables_of(model: keras.Model, words: list[str]) -> AweTables | None:
    """Reads the tables back from a model whose vocabulary is `words`."""
    by_name = {layer.name: layer for layer in model.layers}
    if RELATION_TABLES[0] in by_name:
        tables = [by_name[name].get_table() for name in RELATION_TABLES]
        u, v = (codes * scales[:, None] for codes, scales in tables)
        return AweTables.of_relations(words, u, v)
    if AWE not in by_name:
        return None
    return by_name[AWE].tables_of(["", *words])


def classifier(
    premise: Sentence,
    hypothesis: Sentence,
    features: Tensor,
    num_classes: int,
    name: str,
) -> keras.Model:
    return with_head([premise.ids, hypothesis.ids], features, num_classes, name)


def with_head(
    ids: list[Tensor], features: Tensor, num_classes: int, name: str
) -> keras.Model:
    if num_classes < 2:
        raise ValueError(
            f"Expected `num_classes` of 2 or more. Received: {num_classes}."
        )
    logits = keras.layers.Dense(num_classes, name=LOGITS)(features)
    probabilities = layers.CalibratedSoftmax(name=PROBABILITIES)(logits)
    return keras.Model(ids, probabilities, name=name)


def logits_model(model: keras.Model, *more_inputs: Tensor) -> keras.Model:
    """The same layers, ending before the softmax.

    Args:
        more_inputs: Tensors within the model that are to be given instead.
    """
    inputs = [*model.inputs, *more_inputs]
    return keras.Model(inputs, model.get_layer(LOGITS).output)
