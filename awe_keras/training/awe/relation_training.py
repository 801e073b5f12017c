"""Trains tables that score "entails" and "contradicts", from label counts."""

import dataclasses

import keras
import numpy as np
import tensorflow as tf

from awe_keras import layers
from awe_keras.awe.awe_tables import GENERALITY_DIM, RELATION_OFFSET, AweTables
from awe_keras.text.vectors.word_vectors import WordVectors
from awe_keras.training.awe.label_counts import LabelCounts
from awe_keras.training.loop import batching, steps, strategies, training_loop

_INPUT_LENGTH = 4.0
_HIDDEN_UNITS = 128
# A training row is a group of mined pairs and random words. Each premise word
# is scored against every hypothesis word of its group, which gives many
# examples for few vectors.
_GROUP_PAIRS = 32
_GROUP_RANDOM_WORDS = 16
# Pairs are drawn by this power of their count, so that common ones do not
# crowd out the rest.
_DAMPING = 0.75
# A word's own pair has a weight of 1 in the loss. These are the weights of its
# pairings with the other words of its group.
_OTHER_PAIRS_WEIGHT = 0.1
_RANDOM_WORDS_WEIGHT = 1.0
# Added to each pair's neutral count, so that one stray sentence says little.
_NEUTRAL_PRIOR = 0.05
_RIDGE = 20.0
_CHUNK_WORDS = 8192
_CHUNK_PAIRS = 20_000


@dataclasses.dataclass(frozen=True)
class _Plan:
    corrected_words: int = 2000
    correction_penalty: float = 0.02
    batch_size: int = 32
    passes: int = 6
    step_range: tuple[int, int] = (30, 3000)
    learning_rate: float = 0.01


# WordNet's pairs are reliable, so many more words get a correction of their
# own, with which the tables can memorise single pairs.
_LEXICON_PLAN = _Plan(30_000, 0.004, 160, 10, (30, 1100), 0.02)


class _Tables(keras.layers.Layer):
    """Computes `u` and `v` from a word's ordinary vector, with two networks.

    The words that were mined most often also get a learned correction each.
    """

    def __init__(self, vector_dim: int, dim: int, corrected_words: int) -> None:
        super().__init__()
        self.networks = [
            keras.Sequential(
                [
                    keras.Input((None, vector_dim)),
                    keras.layers.Dense(_HIDDEN_UNITS, "relu"),
                    keras.layers.Dense(dim),
                ]
            )
            for _ in range(2)
        ]
        self.corrections = layers.AsymmetricEmbedding(corrected_words + 1, dim)
        self.built = True

    def embed(
        self, vectors: list[tf.Tensor], correction_ids: list[tf.Tensor]
    ) -> tuple[list[tf.Tensor], tuple[tf.Tensor, ...]]:
        """Returns `u` and `v`, and the corrections within them."""
        corrections = self.corrections(*correction_ids)
        sides = zip(self.networks, vectors, corrections, strict=True)
        return [net(words) + added for net, words, added in sides], corrections


def train_tables(
    mined: LabelCounts,
    vectors: WordVectors,
    strategy: strategies.Strategy,
    dim: int = 64,
    seed: int = 0,
    has_lexicon: bool = False,
) -> AweTables:
    """Returns tables with a row for every word of `vectors`.

    A word pair has three logits: "entails", a fixed zero for "neutral", and
    "contradicts". Their softmax is fitted to the pair's label counts. Randomly
    paired words are fitted to neutral.
    """
    plan = _LEXICON_PLAN if has_lexicon else _Plan()
    weights = mined.counts.sum(axis=1) ** _DAMPING
    size = len(vectors.words)
    ids = tf.constant(
        _correction_ids(mined, weights, size, plan.corrected_words)
    )
    units = vectors.units()
    inputs = tf.constant(_INPUT_LENGTH * units)
    examples = _sample(mined, weights, size, plan, np.random.default_rng(seed))

    keras.utils.set_random_seed(seed)
    with strategy.scope():
        tables = _Tables(
            vectors.dim, dim - GENERALITY_DIM, plan.corrected_words
        )
        optimizer = keras.optimizers.Adam(
            keras.optimizers.schedules.CosineDecay(
                plan.learning_rate, len(examples) // plan.batch_size
            )
        )

    def embed(*rows: tf.Tensor) -> tuple[list[tf.Tensor], tuple]:
        return tables.embed(
            [tf.gather(inputs, each) for each in rows],
            [tf.gather(ids, each) for each in rows],
        )

    def row_losses(batch: batching.Batch) -> tf.Tensor:
        (u, v), corrections = embed(batch["premises"], batch["hypotheses"])
        sizes = tf.reduce_sum(
            tf.stack(corrections)[:, :, :_GROUP_PAIRS] ** 2, axis=(0, 2, 3)
        )
        losses = _group_losses(u, v, batch["shares"])
        return (losses + plan.correction_penalty * sizes) / _GROUP_PAIRS

    training_loop.train(
        steps.TrainStep(strategy, tables, optimizer, row_losses),
        examples,
        training_loop.Schedule(1, plan.batch_size, seed),
        description="Training AWE",
    )
    chunks = np.array_split(np.arange(size)[None], 1 + size // _CHUNK_WORDS, 1)
    u, v = np.concatenate([embed(rows, rows)[0] for rows in chunks], axis=2)
    # Two more columns raise the score for "entails" by how much more general
    # the hypothesis word is. Had they been there in training, the networks
    # would have learned to cancel them.
    generality, ones = _generality_of(mined, units), np.ones(size, "float32")
    return AweTables.of_relations(
        vectors.words,
        np.column_stack([-generality, ones, u[0]]),
        np.column_stack([ones, generality, v[0]]),
    )


def _group_losses(u: tf.Tensor, v: tf.Tensor, shares: tf.Tensor) -> tf.Tensor:
    """Sums the cross-entropy of all pairings of two words in each group."""
    half = (u.shape[-1] + GENERALITY_DIM) // 2
    entails, contradicts = (
        tf.matmul(u[..., part], v[..., part], transpose_b=True)
        - RELATION_OFFSET
        for part in (slice(-half), slice(-half, None))
    )
    scores = tf.stack([entails, tf.zeros_like(entails), contradicts])
    not_neutral = tf.reduce_logsumexp(scores, axis=0)
    paired = tf.linalg.diag_part(scores) - tf.linalg.diag_part(not_neutral)

    size = _GROUP_PAIRS + _GROUP_RANDOM_WORDS
    weights = np.full((size, size), _RANDOM_WORDS_WEIGHT / size, "float32")
    weights[:_GROUP_PAIRS, :_GROUP_PAIRS] = _OTHER_PAIRS_WEIGHT / _GROUP_PAIRS
    np.fill_diagonal(weights, 0)
    return tf.reduce_sum(not_neutral * weights, (1, 2)) - tf.einsum(
        "bpc,cbp->b", shares, paired[:, :, :_GROUP_PAIRS]
    )


def _correction_ids(
    mined: LabelCounts, weights: np.ndarray, size: int, corrected_words: int
) -> np.ndarray:
    """Numbers the words from 1, the most often mined first."""
    totals = np.bincount(mined.premise_rows, weights, size)
    totals += np.bincount(mined.hypothesis_rows, weights, size)
    ids = 1 + np.argsort(np.argsort(-totals, kind="stable"))
    return np.where(totals > 0, ids, corrected_words + 1)


def _sample(
    mined: LabelCounts,
    weights: np.ndarray,
    num_words: int,
    plan: _Plan,
    random: np.random.Generator,
) -> batching.Examples:
    step_count = plan.passes * len(weights) // (plan.batch_size * _GROUP_PAIRS)
    groups = np.clip(step_count, *plan.step_range) * plan.batch_size
    drawn = random.choice(
        len(weights), (groups, _GROUP_PAIRS), p=weights / weights.sum()
    )

    def with_random_words(rows: np.ndarray) -> tf.Tensor:
        others = random.integers(num_words, size=(groups, _GROUP_RANDOM_WORDS))
        return tf.constant(np.hstack([rows[drawn], others]))

    counts = mined.counts + np.array([0, _NEUTRAL_PRIOR, 0])
    shares = counts / counts.sum(axis=1, keepdims=True)
    return batching.Examples(
        {
            "premises": with_random_words(mined.premise_rows),
            "hypotheses": with_random_words(mined.hypothesis_rows),
            "shares": tf.constant(shares[drawn], tf.float32),
        }
    )


def _generality_of(mined: LabelCounts, units: np.ndarray) -> np.ndarray:
    """Scores every word, so that "animal" scores above "dog".

    A ridge regression makes the hypothesis word of each entailing pair score
    above its premise word. The score is linear in the word's vector, so it also
    works for words that were never mined. It has mean 0 and deviation 1.

    Args:
        units: The word vectors, of length 1.
    """
    moments = _RIDGE * np.eye(units.shape[1])
    target = np.zeros(units.shape[1])
    entailed = np.flatnonzero(mined.counts[:, 0])
    for pairs in np.array_split(entailed, 1 + len(entailed) // _CHUNK_PAIRS):
        steps = (
            units[mined.hypothesis_rows[pairs]]
            - units[mined.premise_rows[pairs]]
        )
        weighted = steps * np.sqrt(mined.counts[pairs, :1], dtype="float32")
        moments += weighted.T @ steps
        target += weighted.sum(axis=0)
    scores = units @ np.linalg.solve(moments, target).astype("float32")
    return (scores - scores.mean()) / max(scores.std(), 1e-12)
