"""Trains the two tables on word pairs, by negative sampling."""

import math

import keras
import numpy as np
import tensorflow as tf

from awe_keras import layers
from awe_keras.awe.awe_tables import AweTables
from awe_keras.training.awe.mining import WordPairs
from awe_keras.training.loop import batching, steps, strategies, training_loop

_BATCH_SIZE = 512
_PASSES = 20
_FEWEST_STEPS = 100
# Over the root of the width, so that scores grow alike at any width.
_LEARNING_RATE = 0.2


def train_tables(
    word_pairs: WordPairs,
    strategy: strategies.Strategy,
    dim: int = 300,
    num_negatives: int = 5,
    seed: int = 0,
) -> AweTables:
    """Returns tables in which the pairs score high and others low.

    A word that occurs on one side only has the unknown row on the other.
    """
    words = sorted({word for pair in word_pairs for word in pair})
    id_of = {word: word_id for word_id, word in enumerate(words, start=1)}
    # A GPU cannot pad int64.
    ids = np.array(
        [[id_of[word] for word in pair] for pair in word_pairs], "int32"
    )
    examples = _sample(ids, num_negatives, np.random.default_rng(seed))

    keras.utils.set_random_seed(seed)
    with strategy.scope():
        embedding = layers.AsymmetricEmbedding(len(words) + 1, dim)
        optimizer = keras.optimizers.Adam(_LEARNING_RATE / math.sqrt(dim))
    loss = layers.NegativeSamplingLoss()

    def row_losses(batch: batching.Batch) -> tf.Tensor:
        # Each side ends with an id past the table, which is the unknown word.
        unknown = [[0, 0], [0, 1]], "CONSTANT", embedding.input_dim
        u, v = embedding(
            tf.pad(batch["premise"], *unknown),
            tf.pad(batch["hypotheses"], *unknown),
        )
        negatives = batch["hypotheses"][:, 1:]
        return loss(
            u[:, 0],
            v[:, 0],
            v[:, 1:-1],
            u[:, -1],
            v[:, -1],
            negatives_mask=negatives != batch["hypotheses"][:, :1],
        )

    training_loop.train(
        steps.TrainStep(strategy, embedding, optimizer, row_losses),
        examples,
        training_loop.Schedule(1, _BATCH_SIZE, seed),
        description="Training AWE",
    )
    return AweTables(
        words,
        _unknown_where_unseen(embedding.premise_table.numpy(), ids[:, 0]),
        _unknown_where_unseen(embedding.hypothesis_table.numpy(), ids[:, 1]),
    )


def _sample(
    ids: np.ndarray, num_negatives: int, random: np.random.Generator
) -> batching.Examples:
    """Repeats the pairs, each time with new negatives.

    Drawing them here makes them the same on any number of replicas.
    """
    passes = max(_PASSES, math.ceil(_FEWEST_STEPS * _BATCH_SIZE / len(ids)))
    repeated = np.tile(ids, (passes, 1))
    negatives = random.choice(ids[:, 1], (len(repeated), num_negatives))
    return batching.Examples(
        {
            "premise": tf.constant(repeated[:, :1]),
            "hypotheses": tf.constant(np.hstack([repeated[:, 1:], negatives])),
        }
    )


def _unknown_where_unseen(table: np.ndarray, seen: np.ndarray) -> np.ndarray:
    rows = np.arange(len(table))
    return table[np.where(np.isin(rows, seen), rows, 0)]
