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
# This is divided by the square root of the tables' width, so that scores grow
# equally fast at any width.
_LEARNING_RATE = 0.2


def train_tables(
    word_pairs: WordPairs,
    strategy: strategies.Strategy,
    dim: int = 300,
    num_negatives: int = 5,
    seed: int = 0,
    are_exact: bool = False,
) -> AweTables:
    """Returns tables in which the pairs score high and others low.

    A word that is never first in a pair gets the unknown row in the premise
    table. A word that is never second gets it in the hypothesis table.

    Args:
        are_exact: Whether the pairs are known to be true, and not just mined.
            Then, unlike in the paper, a given pair is never used as a negative.
            Otherwise a word that many others entail would often be drawn as
            their negative, and score low with them all.
    """
    words = sorted({word for pair in word_pairs for word in pair})
    id_of = {word: word_id for word_id, word in enumerate(words, start=1)}
    # A GPU cannot pad int64.
    ids = np.array(
        [[id_of[word] for word in pair] for pair in word_pairs], "int32"
    )
    examples = _sample(
        ids, num_negatives, np.random.default_rng(seed), are_exact
    )

    keras.utils.set_random_seed(seed)
    with strategy.scope():
        embedding = layers.AsymmetricEmbedding(len(words) + 1, dim)
        optimizer = keras.optimizers.Adam(_LEARNING_RATE / math.sqrt(dim))
    loss = layers.NegativeSamplingLoss()

    def row_losses(batch: batching.Batch) -> tf.Tensor:
        u, v = embedding(batch["premise"], batch["hypotheses"])
        negatives = batch["hypotheses"][:, 1:]
        return loss(
            u[:, 0],
            v[:, 0],
            v[:, 1:],
            *embedding.unknown_vectors(),
            negatives_mask=negatives != batch["hypotheses"][:, :1],
        )

    training_loop.train(
        steps.TrainStep(strategy, embedding, optimizer, row_losses),
        examples,
        training_loop.Schedule(1, _BATCH_SIZE, seed),
        description="Training AWE",
    )
    return embedding.tables_of(["", *words]).seen_in(word_pairs)


def _sample(
    ids: np.ndarray,
    num_negatives: int,
    random: np.random.Generator,
    are_exact: bool,
) -> batching.Examples:
    """Repeats the pairs, each time with new negatives.

    The negatives are drawn before training, so that they are the same on any
    number of replicas.
    """
    passes = max(_PASSES, math.ceil(_FEWEST_STEPS * _BATCH_SIZE / len(ids)))
    repeated = np.tile(ids, (passes, 1))
    negatives = random.choice(ids[:, 1], (len(repeated), num_negatives))
    if are_exact:
        size = np.int64(ids.max() + 1)
        is_true = np.isin(repeated[:, :1] * size + negatives, ids @ [size, 1])
        # The loss ignores a negative that equals the pair's second word.
        negatives = np.where(is_true, repeated[:, 1:], negatives)
    return batching.Examples(
        {
            "premise": tf.constant(repeated[:, :1]),
            "hypotheses": tf.constant(np.hstack([repeated[:, 1:], negatives])),
        }
    )
