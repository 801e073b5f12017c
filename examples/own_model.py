"""Trains a model of your own design on pairs.csv, and exports it twice."""

import keras

from awe_keras import EntailmentClassifier, layers


class Gate(keras.layers.Layer):
    def build(self, shape):
        self.opening = self.add_weight(shape=shape[-1:], initializer="ones")

    def call(self, inputs):
        return inputs * keras.ops.sigmoid(self.opening)


def build(vectors, num_classes, awe):
    ids = [keras.Input((None,), dtype="int32") for _ in range(2)]
    embed = layers.FrozenEmbedding(len(vectors.words) + 1, vectors.dim)
    embed.set_table(vectors.codes, vectors.scales)
    words = [embed(each) for each in ids]
    tables = layers.AsymmetricEmbedding.from_vectors(awe, ["", *vectors.words])
    matches = layers.Interaction()(*words), layers.Interaction()(*tables(*ids))
    _, aligned = layers.Alignment(32)(*words, *matches)
    compared = layers.Comparison(64, match_features=True)(words[1], aligned)
    pooled = Gate()(layers.MaskedMaxPooling()(compared))
    return keras.Model(ids, keras.layers.Dense(num_classes, "softmax")(pooled))


mine = EntailmentClassifier.train("pairs.csv", model=build, output_dir="run")
print(mine.export("saved_models/mine"), mine.export("onnx/mine", format="onnx"))
