"""What our layers add to a pretrained encoder, on SciTail.

    python -m benchmarks.encoder --output_dir=runs/encoder --processes=18

Each run trains its head on the frozen encoder, and then the whole model. After
each stage, the epoch that did best on dev is scored once on test. The program
needs keras-hub, and runs on any of Keras's backends.
"""

import argparse
import collections
import concurrent.futures
import itertools
import json
import math
import multiprocessing
import pathlib
from typing import Any

import keras
import keras_hub
import numpy as np

from awe_keras import layers
from awe_keras._utils import files
from awe_keras.data import datasets, labels
from awe_keras.data.pairs import Pairs
from examples import encoder_model

ENCODER = "hf://sentence-transformers/all-MiniLM-L6-v2"
HEADS = ("mean pooling", "DeIsTe", "DeIsTe with AWE")
# The epochs and the peak learning rate of each stage.
STAGES = {"frozen": (2, 1e-3), "fine-tuned": (3, 1e-4)}

_BATCH_SIZE = 64
# Of the premise and of the hypothesis. Fixed shapes are compiled only once.
_LENGTHS = (64, 32)
_PREDICTED_ROWS = 256

Split = tuple[list[np.ndarray], np.ndarray]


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


def read_apart(backbone: Any, *sentences: Any) -> list[Any]:
    """Encodes each sentence alone."""
    return [
        encoder_model.encode(backbone, ids, keras.ops.zeros_like(ids))
        for ids in sentences
    ]


READERS = {"apart": read_apart, "together": encoder_model.read_together}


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


def head_on(
    ids: list[Any], states: list[Any], head: str, words: list[str], tables: str
) -> Any:
    if head == "mean pooling":
        return mean_pooling_head(ids, states)
    awe = None
    if head == "DeIsTe with AWE":
        awe = layers.AsymmetricEmbedding.from_vectors(tables, words)
    return encoder_model.deiste_head(ids, states, 2, awe)


def compile_for(model: keras.Model, steps: int, rate: float) -> None:
    warm_up = steps // 10
    schedule = keras.optimizers.schedules.CosineDecay(
        0.0, steps - warm_up, warmup_target=rate, warmup_steps=warm_up
    )
    model.compile(
        keras.optimizers.Adam(schedule),
        "sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )


def accuracy(model: keras.Model, split: Split) -> float:
    ids, gold = split
    rows = math.ceil(len(gold) / _PREDICTED_ROWS) * _PREDICTED_ROWS
    filled = [np.resize(side, (rows, side.shape[1])) for side in ids]
    answers = model.predict(filled, _PREDICTED_ROWS, verbose=0)[: len(gold)]
    return float(np.mean(answers.argmax(axis=1) == gold))


def train(
    model: keras.Model, splits: dict[str, Split], epochs: int, rate: float
) -> list[float]:
    """Leaves the model at its best epoch, and returns each one's dev score."""
    ids, gold = splits["train"]
    steps = len(gold) // _BATCH_SIZE
    compile_for(model, epochs * steps, rate)
    scores: list[float] = []
    for _ in range(epochs):
        rows = np.random.permutation(len(gold))[: steps * _BATCH_SIZE]
        inputs = [side[rows] for side in ids]
        model.fit(inputs, gold[rows], _BATCH_SIZE, shuffle=False, verbose=0)
        scores.append(accuracy(model, splits["dev"]))
        if scores[-1] == max(scores):
            best = model.get_weights()
    model.set_weights(best)
    return scores


def run(
    reader: str,
    head: str,
    seed: int,
    splits: dict[str, Split],
    vocabulary: list[str],
    flags: argparse.Namespace,
) -> None:
    keras.utils.set_random_seed(seed)
    keras.config.set_dtype_policy(flags.precision)
    backbone = keras_hub.models.Backbone.from_preset(
        flags.encoder, dtype=flags.precision
    )
    ids = [keras.Input((None,), dtype="int32") for _ in range(2)]
    states = READERS[reader](backbone, *ids)
    outputs = head_on(ids, states, head, vocabulary, flags.awe_vectors)
    model = keras.Model(ids, outputs)
    for stage, (epochs, rate) in STAGES.items():
        backbone.trainable = stage != "frozen"
        # The encoder's summary of a text is not used, so it has no gradient.
        backbone.pooled_dense.trainable = False
        scores = train(model, splits, epochs, rate)
        result = {
            "model": [stage, reader, head],
            "seed": seed,
            "dev": scores,
            "test": accuracy(model, splits["test"]),
        }
        name = "_".join([stage, reader, *head.split(), str(seed)])
        files.write_json(flags.output_dir / f"{name}.json", result)


def report(folder: pathlib.Path) -> None:
    results = collections.defaultdict(list)
    for path in sorted(folder.glob("*.json")):
        result = json.loads(path.read_bytes())
        results[tuple(result["model"])].append(result)
    print("| Encoder | Reads | Head | Dev | Test | Test, by seed |")
    print("|---|---|---|--:|--:|---|")
    for model, runs in results.items():
        dev = 100 * np.mean([max(each["dev"]) for each in runs])
        tests = [100 * each["test"] for each in runs]
        by_seed = ", ".join(f"{each:.1f}" for each in tests)
        cells = [*model, f"{dev:.1f}", f"{np.mean(tests):.1f}", by_seed]
        print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--output_dir", type=pathlib.Path, required=True)
    parser.add_argument("--dataset", default="scitail")
    parser.add_argument("--data_dir")
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--awe_vectors", default="general")
    parser.add_argument("--precision", default="mixed_bfloat16")
    parser.add_argument("--readers", nargs="+", default=READERS)
    parser.add_argument("--heads", nargs="+", default=HEADS)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--processes", type=int, default=1)
    flags = parser.parse_args()

    tokenizer = keras_hub.tokenizers.Tokenizer.from_preset(
        flags.encoder, strip_accents=True
    )
    loaded = datasets.load_splits([flags.dataset], data_dir=flags.data_dir)
    splits = {
        name: tokenized(getattr(loaded, name), tokenizer)
        for name in ("train", "dev", "test")
    }
    shared = splits, list(tokenizer.get_vocabulary()), flags
    with concurrent.futures.ProcessPoolExecutor(
        flags.processes, multiprocessing.get_context("spawn")
    ) as pool:
        runs = itertools.product(flags.readers, flags.heads, flags.seeds)
        for started in [pool.submit(run, *each, *shared) for each in runs]:
            started.result()
    report(flags.output_dir)


if __name__ == "__main__":
    main()
