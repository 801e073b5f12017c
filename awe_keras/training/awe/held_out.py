"""Gives each training row AWE vectors from tables that never saw that row."""

import collections
from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from awe_keras import layers
from awe_keras.awe.awe_tables import AweTables
from awe_keras.data.pairs import Pairs
from awe_keras.layers import masking
from awe_keras.models import parts
from awe_keras.training.loop import batching

FOLDS = 2
_COMPARED_WORDS = 50


def folds_of(pairs: Pairs, count: int, seed: int) -> np.ndarray:
    """Splits the pairs into `count` folds, and returns each pair's fold.

    Pairs that share a sentence stay in one fold. If both sentences of a pair
    recur, the one that recurs more often decides.
    """
    repeats = collections.Counter(pairs.premises + pairs.hypotheses)
    groups = [
        max(sentences, key=repeats.__getitem__)
        for sentences in zip(pairs.premises, pairs.hypotheses, strict=True)
    ]
    distinct = dict.fromkeys(groups)
    places = np.random.default_rng(seed).permutation(len(distinct))
    fold_of = dict(zip(distinct, places % count, strict=True))
    return np.array([fold_of[group] for group in groups])


def with_vectors(
    examples: batching.Examples, folds: np.ndarray, tables: Sequence[AweTables]
) -> batching.Examples:
    """Adds the AWE vectors `u` (premise) and `v` (hypothesis) to batches.

    Args:
        tables: One for each fold, with the tokenizer's ids as its rows.
    """
    rows = len(tables[0].premise_table)
    sides = {
        "u": ("premise", [each.premise_table for each in tables]),
        "v": ("hypothesis", [each.hypothesis_table for each in tables]),
    }
    joined = {
        name: (role, tf.concat(parts, axis=0))
        for name, (role, parts) in sides.items()
    }

    def look_up(batch: batching.Batch) -> batching.Batch:
        first_row = rows * batch["fold"][:, None]
        return {
            name: tf.gather(
                table, first_row + tf.where(batch[role] < rows, batch[role], 0)
            )
            for name, (role, table) in joined.items()
        }

    columns = examples.columns | {"fold": tf.constant(folds, tf.int32)}
    return batching.Examples(columns, look_up)


class HeldOutModel:
    """Gives a model's logits from the AWE vectors that come with the batch."""

    def __init__(self, model: keras.Model, tables: AweTables) -> None:
        looked_up = _looked_up(model, tables)
        self._widths = [each.shape[-1] for each in looked_up]
        self.model = parts.logits_model(model, *looked_up)
        # A user's model may need the masks of `u` and `v`. Ours use the masks
        # of the word vectors.
        self.model.supports_masking = model.name == parts.OWN_MODEL

    def inputs(self, batch: batching.Batch) -> list[tf.Tensor]:
        inputs = [batch["premise"], batch["hypothesis"]]
        for name, ids, width in zip("uv", inputs, self._widths, strict=False):
            vectors = batch[name][..., :width]
            if self.model.supports_masking:
                vectors = masking.with_mask(vectors, ids != 0)
            inputs.append(vectors)
        return inputs


def _looked_up(model: keras.Model, tables: AweTables) -> list[masking.Tensor]:
    """Finds the tensors `u` and `v` that a model looks up in `tables`.

    In a user's model, we look for a frozen `AsymmetricEmbedding` that holds
    these tables. If it has none, the result is empty.
    """
    by_name = {layer.name: layer for layer in model.layers}
    if parts.RELATION_TABLES[0] in by_name:
        return [by_name[name].output for name in parts.RELATION_TABLES]
    ids = np.arange(1, min(len(tables.words), _COMPARED_WORDS) + 1)[None]
    expected = tables.premise_table[ids, : tables.entailment_dim]
    for layer in model.layers:
        if (
            isinstance(layer, layers.AsymmetricEmbedding)
            and not layer.trainable
        ):
            u = np.asarray(layer(ids, ids)[0], "float32")
            if u.shape == expected.shape and np.allclose(u, expected, 0.01):
                return list(layer.output)
    return []
