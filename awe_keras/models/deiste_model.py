"""DeIsTe (Yin et al. 2018), with or without asymmetric embeddings."""

import keras

from awe_keras import layers
from awe_keras.awe.awe_tables import AweTables
from awe_keras.layers.masking import Tensor
from awe_keras.models import parts
from awe_keras.text.vectors.word_vectors import WordVectors


def deiste(
    vectors: WordVectors,
    num_classes: int = 2,
    awe: AweTables | None = None,
    filters: int = 64,
    both_directions: bool = True,
    sharpness: float | None = 10.0,
    empty_logit: float | None = 3.5,
    match_features: bool = True,
    dropout: float = 0.0,
) -> keras.Model:
    """Builds a model from `[premise_ids, hypothesis_ids]` to probabilities.

    Args:
        vectors: Frozen word vectors. Ids are those of
            `Tokenizer(vectors.words)`.
        num_classes: Width of the output.
        awe: Asymmetric vectors for the interaction and the importance.
        filters: Width of both convolutions.
        both_directions: Whether the hypothesis is convolved too, with the same
            weights, as in the DeIsTe authors' code. The papers convolve only
            the premise.
        sharpness, empty_logit, match_features: See `PositionAwareConv`. The
            papers have none of them.
        dropout: Rate before the classifier.
    """
    premise, hypothesis = parts.embedded_inputs(vectors, awe)
    cosines, features = parts.word_matches(premise, hypothesis, awe)

    # tanh commutes with the maximum, so it is applied once, after pooling.
    dynamic = layers.DynamicConv(filters, activation=None, name="dynamic")
    position_aware = layers.PositionAwareConv(
        filters,
        sharpness=sharpness,
        empty_logit=empty_logit,
        match_features=match_features,
        activation=None,
        name="position_aware",
    )

    def encode(
        sentence: parts.Sentence,
        other: parts.Sentence,
        cosines: list[Tensor],
        features: Tensor | None,
    ) -> Tensor:
        importance = layers.Importance()(*cosines)
        convolved = [
            dynamic(sentence.words, importance, ids=sentence.ids),
            position_aware(
                sentence.words,
                other.words,
                *cosines,
                features=features,
                ids=sentence.ids,
                other_ids=other.ids,
            ),
        ]
        pooled = [layers.MaskedMaxPooling()(each) for each in convolved]
        return keras.layers.Activation("tanh")(keras.layers.concatenate(pooled))

    encoded = encode(premise, hypothesis, cosines, features[0])
    if both_directions:
        swapped = [layers.SwappedInteraction()(each) for each in cosines]
        both = [encoded, encode(hypothesis, premise, swapped, features[1])]
        encoded = keras.layers.concatenate([*both, keras.layers.multiply(both)])
    if dropout:
        encoded = keras.layers.Dropout(dropout)(encoded)
    return parts.classifier(premise, hypothesis, encoded, num_classes, "deiste")
