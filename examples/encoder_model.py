"""DeIsTe's layers, with AWE, on a pretrained keras-hub encoder."""

import keras
from keras import ops

from awe_keras import layers


def read_together(backbone, premise_ids, hypothesis_ids):
    """Encodes the pair as one text, so that each word sees both sentences."""
    ids = ops.concatenate([premise_ids, hypothesis_ids], axis=1)
    places = ops.cumsum(ops.sign(ids), axis=1) - 1
    # The padding goes to the end, so that it moves no word's position.
    order = ops.argsort(ops.where(ids > 0, places, 2**20), axis=1)
    segments = ops.concatenate([0 * premise_ids, ops.sign(hypothesis_ids)], 1)
    packed = [ops.take_along_axis(x, order, axis=1) for x in (ids, segments)]
    states = encode(backbone, *packed)

    start = ops.sum(ops.sign(premise_ids), axis=1, keepdims=True)
    return [
        ops.take_along_axis(states, ops.expand_dims(each, 2), axis=1)
        for each in (
            ops.cumsum(ops.sign(premise_ids), axis=1) - 1,
            ops.cumsum(ops.sign(hypothesis_ids), axis=1) - 1 + start,
        )
    ]


def encode(backbone, ids, segments):
    inputs = {
        "token_ids": ids,
        "segment_ids": segments,
        "padding_mask": ops.sign(ids),
    }
    return backbone(inputs)["sequence_output"]


def deiste_head(ids, states, num_classes, awe=None):
    """Returns the probabilities, from both sentences' ids and states."""
    premise, hypothesis = (
        layers.RestoreMask()(each, like=its_ids)
        for each, its_ids in zip(states, ids, strict=True)
    )
    matches = [layers.Interaction()(premise, hypothesis)]
    if awe is not None:
        matches.append(layers.Interaction()(*awe(*ids)))
    swapped = [layers.SwappedInteraction()(each) for each in matches]

    dynamic = layers.DynamicConv(128)
    position_aware = layers.PositionAwareConv(
        128, sharpness=10.0, empty_logit=3.5, match_features=True
    )

    def pooled(sentence, other, matches):
        sequences = [
            dynamic(sentence, layers.Importance()(*matches)),
            position_aware(sentence, other, *matches),
        ]
        pooling = layers.MaskedMaxPooling()
        return keras.layers.concatenate([pooling(x) for x in sequences])

    first = pooled(premise, hypothesis, matches)
    second = pooled(hypothesis, premise, swapped)
    features = keras.layers.concatenate([first, second, first * second])
    features = keras.layers.Dropout(0.2)(features)
    return keras.layers.Dense(num_classes, "softmax", dtype="float32")(features)
