"""Builders as a user would write them."""

import keras
from keras import ops

from awe_keras import layers


class Gate(keras.layers.Layer):
    """Not registered with Keras, and without a `get_config`."""

    def build(self, shape):
        self.gate = self.add_weight(shape=shape[-1:], initializer="zeros")
        self.unused = self.add_weight(shape=(2,))

    def call(self, inputs):
        return inputs * ops.sigmoid(self.gate)


def gated(vectors, num_classes, awe, units=8):
    hypothesis = keras.Input((None,), dtype="int32", name="hypothesis_ids")
    premise = keras.Input((None,), dtype="int32", name="premise_ids")
    embed = layers.FrozenEmbedding(len(vectors.words) + 1, vectors.dim)
    embed.set_table(vectors.codes, vectors.scales)
    u, v = layers.AsymmetricEmbedding.from_vectors(awe, ["", *vectors.words])(
        premise, hypothesis
    )
    words = embed(hypothesis)
    _, aligned = layers.Alignment(units)(
        embed(premise),
        words,
        layers.Interaction()(embed(premise), words),
        layers.Interaction()(u, v),
    )
    compared = layers.Comparison(units, match_features=True)(words, aligned)
    pooled = Gate()(layers.MaskedMaxPooling()(compared))
    pooled = keras.layers.BatchNormalization(momentum=0.5)(pooled)
    answer = keras.layers.Dense(
        num_classes, "softmax", kernel_regularizer="l2", name="logits"
    )(pooled)
    return keras.Model([hypothesis, premise], answer)


def averaged(vectors, num_classes, awe, length=None, embed=None, head=None):
    ids = [keras.Input((length,), dtype="int32") for _ in range(2)]
    embed = embed or layers.FrozenEmbedding(len(vectors.words) + 1, 4)
    pooled = [layers.MaskedSumPooling(1)(embed(each)) for each in ids]
    head = head or keras.layers.Dense(num_classes, "softmax")
    return keras.Model(ids, head(keras.layers.concatenate(pooled)))
