"""Gives each training row AWE vectors from tables that never saw that row."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from awe_keras.awe.awe_tables import AweTables
from awe_keras.training.loop import batching

FOLDS = 2


def with_vectors(
    examples: batching.Examples, folds: np.ndarray, tables: Sequence[AweTables]
) -> batching.Examples:
    """Adds `u` and `v` to every batch.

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
