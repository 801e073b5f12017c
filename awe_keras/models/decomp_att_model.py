"""Decomposable attention (Parikh et al. 2016), with or without AWE."""

import keras

from awe_keras import layers
from awe_keras.awe.awe_tables import AweTables
from awe_keras.layers.masking import Tensor
from awe_keras.models import parts
from awe_keras.text.vectors.word_vectors import WordVectors


def decomp_att(
    vectors: WordVectors,
    num_classes: int = 2,
    awe: AweTables | None = None,
    units: int = 128,
    intra_attention: bool = False,
    match_features: bool = True,
    dropout: float = 0.0,
) -> keras.Model:
    """Builds a model from `[premise_ids, hypothesis_ids]` to probabilities.

    Args:
        vectors: Frozen word vectors. Ids are those of
            `Tokenizer(vectors.words)`.
        num_classes: Width of the output.
        awe: Asymmetric vectors for a second alignment.
        units: Width of the projection and of every hidden layer.
        intra_attention: Whether each sentence first attends to itself.
        match_features: See `Comparison`. The papers have none.
        dropout: Rate before each hidden layer.
    """
    premise, hypothesis = parts.embedded_inputs(vectors, awe)
    projection = keras.layers.Dense(units, use_bias=False, name="projection")
    sentences = [projection(premise.words), projection(hypothesis.words)]
    if intra_attention:
        intra = layers.IntraAttention(units, dropout=dropout, name="intra")
        sentences = [intra(sentence) for sentence in sentences]

    attention = layers.AweDecompAttention(
        units, dropout, null_token=True, name=parts.ATTENTION
    )
    aligned = attention(*sentences, premise.awe, hypothesis.awe)
    word_features: list[Tensor | None] = [None, None]
    if awe is not None and awe.has_contradiction:
        _, word_features = parts.word_matches(premise, hypothesis, awe)
    compare = layers.Comparison(units, dropout, match_features, name="compare")
    features = keras.layers.concatenate(
        [
            layers.MaskedSumPooling()(compare(*side))
            for side in zip(sentences, aligned, word_features, strict=True)
        ]
    )
    for name in ("aggregate_1", "aggregate_2"):
        features = keras.layers.Dropout(dropout)(features)
        features = keras.layers.Dense(units, "relu", name=name)(features)
    return parts.classifier(
        premise, hypothesis, features, num_classes, "decomp_att"
    )
