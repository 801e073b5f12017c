"""What our layers add to a frozen encoder, on SciTail. It suits a CPU.

    python -m benchmarks.frozen_encoder --output_dir=runs/frozen_encoder

Each sentence is encoded alone, and only once. Each head then trains on those
states, and the epoch that did best on dev is scored once on test.
"""

import argparse
import pathlib
from collections.abc import Iterator
from typing import Any

import keras
import keras_hub
import numpy as np
import tensorflow as tf

from awe_keras._utils import files
from awe_keras.data import datasets
from benchmarks import encoder

_BATCH_SIZE = 64
# Rows are sorted by length within groups of this many, to spare padding.
_SORTED_ROWS = 50 * _BATCH_SIZE

States = dict[bytes, np.ndarray]


def states_of(backbone: Any, splits: dict[str, encoder.Split]) -> States:
    """Returns each distinct sentence's states, by the bytes of its ids."""
    rows = {
        row.tobytes(): row
        for ids, _ in splits.values()
        for side in ids
        for row in side
    }
    keys = sorted(rows, key=lambda key: np.count_nonzero(rows[key]))
    ids = keras.Input((None,), dtype="int32")
    model = keras.Model(ids, encoder.read_apart(backbone, ids)[0])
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


def batches(split: encoder.Split, states: States) -> tf.data.Dataset:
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


def run(
    model: keras.Model, splits: dict[str, encoder.Split], states: States
) -> dict[str, Any]:
    train, dev, test = (batches(each, states) for each in splits.values())
    epochs, rate = encoder.STAGES["frozen"]
    encoder.compile_for(model, epochs * len(train), rate)
    keep_the_best = keras.callbacks.EarlyStopping(
        "val_accuracy", patience=epochs, restore_best_weights=True
    )
    history = model.fit(
        train,
        validation_data=dev,
        epochs=epochs,
        callbacks=[keep_the_best],
        shuffle=False,
        verbose=2,
    ).history
    _, accuracy = model.evaluate(test, verbose=0)
    return {"dev": history["val_accuracy"], "test": accuracy}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--output_dir", type=pathlib.Path, required=True)
    parser.add_argument("--data_dir")
    flags = parser.parse_args()

    tokenizer = keras_hub.tokenizers.Tokenizer.from_preset(
        encoder.ENCODER, strip_accents=True
    )
    loaded = datasets.load_splits(["scitail"], data_dir=flags.data_dir)
    splits = {
        name: encoder.tokenized(getattr(loaded, name), tokenizer)
        for name in ("train", "dev", "test")
    }
    backbone = keras_hub.models.Backbone.from_preset(encoder.ENCODER)
    states = states_of(backbone, splits)
    for seed in range(3):
        for head in encoder.HEADS:
            keras.utils.set_random_seed(seed)
            ids = [keras.Input((None,), dtype="int32") for _ in range(2)]
            inputs = [keras.Input((None, backbone.hidden_dim)) for _ in ids]
            outputs = encoder.head_on(
                ids, inputs, head, tokenizer.get_vocabulary(), "general"
            )
            result = run(keras.Model(ids + inputs, outputs), splits, states)
            files.write_json(
                flags.output_dir / f"{head} {seed}.json",
                result | {"model": ["frozen", "apart", head], "seed": seed},
            )
    encoder.report(flags.output_dir)


if __name__ == "__main__":
    main()
