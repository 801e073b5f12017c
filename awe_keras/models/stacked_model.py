"""Residual blocks of convolution, alignment and fusion (Yang et al. 2019)."""

import dataclasses
from collections.abc import Sequence

import keras

from awe_keras import layers
from awe_keras.awe.awe_tables import AweTables
from awe_keras.layers.masking import Tensor
from awe_keras.models import parts
from awe_keras.text.vectors.word_vectors import WordVectors

# Makes the sums about as large as the maxima.
_SUM_SCALE = 1 / 3


def stacked(
    vectors: WordVectors,
    num_classes: int = 2,
    awe: AweTables | None = None,
    units: int = 128,
    blocks: int = 2,
    dropout: float = 0.0,
    vector_dropout: float = 0.0,
    revision: int = 1,
) -> keras.Model:
    """Builds a model from `[premise_ids, hypothesis_ids]` to probabilities.

    Args:
        vectors: Frozen word vectors. Ids are those of
            `Tokenizer(vectors.words, version=revision)`.
        num_classes: Width of the output.
        awe: Asymmetric vectors, which steer every alignment.
        units: Width of every block.
        blocks: How often the sentences are convolved, aligned and fused.
        dropout: Rate after the first convolution, and before the classifier.
        vector_dropout: Rate on the word vectors, after they are matched. It
            keeps small data from being learned word by word.
        revision: 1, or 2 to also compare numbers, match whole phrases, weigh
            how rare a word is, and read words beyond a convolution's window.
    """
    if revision not in (1, 2):
        raise ValueError(f"Expected `revision` 1 or 2. Received: {revision!r}.")
    premise, hypothesis = parts.embedded_inputs(vectors, awe, revision > 1)
    sentences, interactions = first_states(
        premise,
        hypothesis,
        len(vectors.words),
        awe,
        units,
        vector_dropout,
        revision,
    )
    if dropout:
        sentences = list(map(keras.layers.Dropout(dropout), sentences))
    sentences = aligned_states(sentences, interactions, units, blocks, revision)

    highest = [layers.MaskedMaxPooling()(each) for each in sentences]
    sums = [layers.MaskedSumPooling(0.5)(each) for each in sentences]
    features = keras.layers.concatenate(
        [
            *highest,
            keras.layers.multiply(highest),
            keras.layers.Rescaling(_SUM_SCALE)(keras.layers.concatenate(sums)),
        ]
    )
    if dropout:
        features = keras.layers.Dropout(dropout)(features)
    features = keras.layers.Dense(units, "relu", name="aggregate")(features)
    return parts.classifier(
        premise, hypothesis, features, num_classes, "stacked"
    )


def first_states(
    premise: parts.Sentence,
    hypothesis: parts.Sentence,
    known_words: int,
    awe: AweTables | None,
    units: int,
    vector_dropout: float,
    revision: int,
) -> tuple[list[Tensor], list[Tensor]]:
    """Returns each sentence's first states, and what guides its alignments."""
    cosines = guide = parts.cosines_of(premise, hypothesis)
    added: list[Sequence[Tensor | None]] = []
    if revision > 1:
        cosines, *numbers = layers.NumberRelations(name=parts.NUMBERS)(
            premise.ids, hypothesis.ids, cosines
        )
        guide, *phrases = layers.SharedPhrases()(cosines)
        rarity = layers.Rarity(known_words)
        added = [
            numbers,
            phrases,
            [rarity(premise.ids), rarity(hypothesis.ids)],
        ]
    matches, relations = parts.word_matches(premise, hypothesis, awe, cosines)
    if vector_dropout:
        # Under `reusing_words`, a repeated word keeps its first use's noise.
        drop = keras.layers.Dropout(vector_dropout)
        premise, hypothesis = (
            dataclasses.replace(each, words=drop(each.words))
            for each in (premise, hypothesis)
        )
    sentences = _first_convolution(
        premise, hypothesis, matches, [relations, *added], units
    )
    return sentences, [guide, *matches[1:]]


def aligned_states(
    sentences: list[Tensor],
    interactions: list[Tensor],
    units: int,
    blocks: int,
    revision: int,
) -> list[Tensor]:
    """Convolves, aligns and fuses the states of the two sentences."""
    for block in range(blocks):
        if block:
            convolve = layers.DynamicConv(
                units,
                activation="relu",
                residual=True,
                name=f"convolve_{block}",
            )
            sentences = list(map(convolve, sentences))
        if revision > 1:
            surround = layers.Surroundings(
                max(1, units // 8), name=f"surround_{block}"
            )
            sentences = list(map(surround, sentences))
        align = layers.Alignment(max(1, units // 2), name=f"align_{block}")
        # Entailment has a direction, so each side has its own fusion.
        sentences = [
            layers.Fusion(units, name=f"fuse_{side}_{block}")(each, aligned)
            for side, each, aligned in zip(
                ("premise", "hypothesis"),
                sentences,
                align(*sentences, *interactions),
                strict=True,
            )
        ]
    return sentences


def _first_convolution(
    premise: parts.Sentence,
    hypothesis: parts.Sentence,
    matches: list[Tensor],
    more_features: list[Sequence[Tensor | None]],
    units: int,
) -> list[Tensor]:
    """DeIsTe's convolution, which sees each word's best match and its place."""
    convolve = layers.PositionAwareConv(
        units,
        sharpness=10.0,
        empty_logit=3.5,
        match_features=True,
        activation="relu",
        name="position_aware",
    )
    sides = zip(layers.Crossings()(matches[0]), *more_features, strict=True)
    features = [
        keras.layers.concatenate(found) if len(found) > 1 else found[0]
        for found in ([f for f in side if f is not None] for side in sides)
    ]
    swapped = [layers.SwappedInteraction()(each) for each in matches]
    return [
        convolve(
            sentence.words,
            other.words,
            *interactions,
            features=extra,
            ids=sentence.rows,
            other_ids=other.rows,
        )
        for sentence, other, interactions, extra in (
            (premise, hypothesis, matches, features[0]),
            (hypothesis, premise, swapped, features[1]),
        )
    ]
