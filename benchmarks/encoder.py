"""What our layers add to a frozen, pretrained encoder, on SciTail.

    python -m benchmarks.encoder

Each distinct sentence is encoded once. Each head then trains on those states,
and the epoch that did best on dev is scored once on test. It needs keras-hub.
The DeIsTe head is imported from the example, so that the figures in
docs/pretrained-encoder.md are those of the code which that guide shows.
"""

import argparse
from collections.abc import Iterator
from typing import Any

import keras
import keras_hub
import numpy as np
import tensorflow as tf

from awe_keras import layers
from awe_keras.data import datasets, labels
from awe_keras.data.pairs import Pairs
from examples import pretrained_encoder as example

HEADS = ("Mean pooling", "DeIsTe", "DeIsTe with AWE")
SEEDS = (0, 1, 2)

_EPOCHS = 2
_LEARNING_RATE = 2e-3
_BATCH_SIZE = 64
# The most tokens of a premise and of a hypothesis.
_LENGTHS = (64, 32)
# Rows are sorted by length within groups of this many, to spare padding.
_SORTED_ROWS = 50 * _BATCH_SIZE

Split = tuple[list[np.ndarray], np.ndarray]
States = dict[bytes, np.ndarray]


def tokenized(pairs: Pairs, tokenizer: Any) -> Split:
    sides = []
    for texts, length in zip(
        (pairs.premises, pairs.hypotheses), _LENGTHS, strict=True
    ):
        ids = np.zeros((len(texts), length), "int32")
        for row, pieces in zip(ids, tokenizer(texts), strict=True):
            kept = list(pieces[: length - 2])
            kept = [tokenizer.cls_token_id, *kept, tokenizer.sep_token_id]
            row[: len(kept)] = kept
        sides.append(ids)
    return sides, (np.array(pairs.labels) != labels.ENTAILMENT).astype("int32")


def states_of(backbone: Any, splits: dict[str, Split]) -> States:
    """Returns each distinct sentence's states, by the bytes of its ids."""
    rows = {
        row.tobytes(): row
        for ids, _ in splits.values()
        for side in ids
        for row in side
    }
    keys = sorted(rows, key=lambda key: np.count_nonzero(rows[key]))
    ids = keras.Input((None,), dtype="int32")
    model = keras.Model(ids, example.encode(backbone, ids))
    encode = tf.function(
        model, input_signature=[tf.TensorSpec((None, None), "int32")]
    )
    states = {}
    for start in range(0, len(keys), _BATCH_SIZE):
        chosen = keys[start : start + _BATCH_SIZE]
        batch = [np.trim_zeros(rows[key], "b") for key in chosen]
        outputs = encode(_padded(batch)).numpy()
        for key, row, output in zip(chosen, batch, outputs, strict=True):
            states[key] = output[: len(row)].copy()
    return states


def batches(split: Split, states: States) -> tf.data.Dataset:
    """A split's ids and states, shuffled into batches of like length."""
    ids, gold = split
    lengths = np.count_nonzero(ids[0], axis=1)
    starts = np.arange(0, len(gold), _BATCH_SIZE)

    def epoch() -> Iterator[tuple]:
        rows = np.random.permutation(len(gold))
        groups = np.arange(len(rows)) // _SORTED_ROWS
        rows = rows[np.lexsort((lengths[rows], groups))]
        for start in np.random.permutation(starts):
            chosen = rows[start : start + _BATCH_SIZE]
            sides = [side[chosen] for side in ids]
            cut = [side[:, side.any(axis=0)] for side in sides]
            found = [[states[row.tobytes()] for row in side] for side in sides]
            yield (*cut, *map(_padded, found)), gold[chosen]

    width = next(iter(states.values())).shape[1]
    inputs = (
        *[tf.TensorSpec((None, None), "int32")] * 2,
        *[tf.TensorSpec((None, None, width))] * 2,
    )
    return tf.data.Dataset.from_generator(
        epoch, output_signature=(inputs, tf.TensorSpec((None,), "int32"))
    ).apply(tf.data.experimental.assert_cardinality(len(starts)))


def _padded(rows: list[np.ndarray]) -> np.ndarray:
    shape = len(rows), max(map(len, rows)), *rows[0].shape[1:]
    batch = np.zeros(shape, rows[0].dtype)
    for target, row in zip(batch, rows, strict=True):
        target[: len(row)] = row
    return batch


def mean_pooling_head(ids: list[Any], states: list[Any]) -> Any:
    first, second = (
        layers.MaskedSumPooling(length_power=1)(layers.RestoreMask()(*each))
        for each in zip(states, ids, strict=True)
    )
    features = keras.layers.concatenate(
        [first, second, keras.ops.abs(first - second), first * second]
    )
    features = keras.layers.Dense(256, "relu")(features)
    features = keras.layers.Dropout(0.2)(features)
    return keras.layers.Dense(2, "softmax", dtype="float32")(features)


def build(head: str, width: int, vocabulary: list[str]) -> keras.Model:
    ids = [keras.Input((None,), dtype="int32") for _ in range(2)]
    states = [keras.Input((None, width)) for _ in range(2)]
    if head == "Mean pooling":
        return keras.Model(ids + states, mean_pooling_head(ids, states))
    awe = None
    if head == "DeIsTe with AWE":
        awe = layers.AsymmetricEmbedding.from_vectors("general", vocabulary)
    return keras.Model(ids + states, example.deiste_head(ids, states, 2, awe))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data_dir")
    loaded = datasets.load_splits(
        ["scitail"], data_dir=parser.parse_args().data_dir
    )
    tokenizer = keras_hub.tokenizers.Tokenizer.from_preset(
        example.ENCODER, strip_accents=True
    )
    splits = {
        name: tokenized(getattr(loaded, name), tokenizer)
        for name in ("train", "dev", "test")
    }
    backbone = keras_hub.models.Backbone.from_preset(example.ENCODER)
    states = states_of(backbone, splits)
    train, dev, test = (batches(each, states) for each in splits.values())

    keras.config.disable_interactive_logging()
    print("| Head | Dev, mean | Test, mean | Test, by seed |")
    for head in HEADS:
        scores = []
        for seed in SEEDS:
            keras.utils.set_random_seed(seed)
            model = build(head, backbone.hidden_dim, tokenizer.get_vocabulary())
            log = example.fit(model, train, dev, _EPOCHS, _LEARNING_RATE)
            best = max(log.history["val_accuracy"])
            scores.append([100 * best, 100 * model.evaluate(test)[1]])
        means = " | ".join(f"{each:.1f}" for each in np.mean(scores, axis=0))
        by_seed = ", ".join(f"{each:.1f}" for _, each in scores)
        print(f"| {head} | {means} | {by_seed} |", flush=True)


if __name__ == "__main__":
    main()
