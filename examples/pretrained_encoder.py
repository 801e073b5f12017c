"""Trains DeIsTe's layers on MiniLM, and exports a SavedModel for raw text.

Example: python -m examples.pretrained_encoder scitail saved_models/encoder/1
"""

import sys

import keras
import keras_hub
import tensorflow as tf

from awe_keras import layers
from awe_keras.data.datasets import load_splits

ENCODER = "hf://sentence-transformers/all-MiniLM-L6-v2"
CLASS_NAMES = ["entailment", "not_entailment"]
MAX_LENGTH = 128


def to_ids(tokenizer, texts):
    """Returns padded ids, and whether each text was cut."""
    # A server must not fail on one row that is huge, or is not UTF-8.
    start = tf.strings.substr(texts, 0, 32 * MAX_LENGTH)
    pieces = tokenizer(tf.strings.unicode_transcode(start, "UTF-8", "UTF-8"))
    is_cut = (pieces.row_lengths() > MAX_LENGTH) | (start != texts)
    column = tf.ones((tf.size(texts), 1), "int32")
    first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
    ids = tf.concat([first * column, pieces[:, :MAX_LENGTH], last * column], 1)
    return ids.to_tensor(), is_cut


def batches(pairs, tokenizer, batch_size=64):
    def tokenized(premises, hypotheses, classes):
        ids = to_ids(tokenizer, premises)[0], to_ids(tokenizer, hypotheses)[0]
        return ids, classes

    classes = [int(label != "entailment") for label in pairs.labels]
    rows = tf.data.Dataset.from_tensor_slices(
        (pairs.premises, pairs.hypotheses, classes)
    ).shuffle(len(classes))
    # On several devices, `fit` weights a smaller last batch wrongly.
    return rows.batch(batch_size, drop_remainder=True).map(tokenized)


def encode(backbone, ids):
    inputs = {
        "token_ids": ids,
        "segment_ids": keras.ops.zeros_like(ids),
        "padding_mask": keras.ops.sign(ids),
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

    dropout = keras.layers.SpatialDropout1D(0.3)
    premise, hypothesis = dropout(premise), dropout(hypothesis)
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


def build(backbone, tokenizer):
    ids = [keras.Input((None,), dtype="int32") for _ in range(2)]
    awe = layers.AsymmetricEmbedding.from_vectors(
        "general", tokenizer.get_vocabulary()
    )
    states = [encode(backbone, each) for each in ids]
    return keras.Model(ids, deiste_head(ids, states, len(CLASS_NAMES), awe))


def fit(model, train, dev, epochs, learning_rate):
    steps = epochs * len(train)
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, 0.9 * steps, warmup_target=learning_rate, warmup_steps=0.1 * steps
    )
    model.compile(
        keras.optimizers.Adam(schedule),
        "sparse_categorical_crossentropy",
        metrics=["accuracy"],
        jit_compile=False,  # XLA would compile each new length again.
    )
    keep_the_best = keras.callbacks.EarlyStopping(
        "val_accuracy", patience=epochs, restore_best_weights=True
    )
    return model.fit(
        train,
        validation_data=dev,
        epochs=epochs,
        callbacks=[keep_the_best],
        shuffle=False,
    )


def export(model, tokenizer, folder):
    @tf.function(input_signature=[tf.TensorSpec([None], "string")] * 2)
    def answer(premise, hypothesis):
        premise_ids, premise_is_cut = to_ids(tokenizer, premise)
        hypothesis_ids, hypothesis_is_cut = to_ids(tokenizer, hypothesis)
        probabilities = model([premise_ids, hypothesis_ids], training=False)
        return {
            "label": tf.gather(CLASS_NAMES, tf.argmax(probabilities, axis=1)),
            "probabilities": probabilities,
            "class_names": tf.tile([CLASS_NAMES], [tf.size(premise), 1]),
            "truncated": premise_is_cut | hypothesis_is_cut,
        }

    root = tf.Module()
    root.weights = [variable.value for variable in model.variables]
    tf.saved_model.save(root, folder, signatures=answer)


def main(dataset, folder):
    splits = load_splits([dataset])
    tokenizer = keras_hub.tokenizers.Tokenizer.from_preset(
        ENCODER, strip_accents=True
    )
    data = batches(splits.train, tokenizer), batches(splits.dev, tokenizer)
    with tf.distribute.MirroredStrategy().scope():
        backbone = keras_hub.models.Backbone.from_preset(ENCODER, dropout=0.0)
        backbone.trainable = False
        model = build(backbone, tokenizer)
        fit(model, *data, epochs=2, learning_rate=2e-3)
    export(model, tokenizer, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
