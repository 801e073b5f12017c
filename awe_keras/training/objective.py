"""What a classifier minimises, and with which optimizer."""

import collections
from collections.abc import Mapping, Sequence

import keras
import numpy as np
import tensorflow as tf

from awe_keras.evaluation import answers
from awe_keras.training.loop import batching
from awe_keras.training.muon import Muon
from awe_keras.training.recipes import Recipe

_WARM_UP_SHARE = 0.06
_MUON_WEIGHT_DECAY = 0.05


class Objective:
    """Cross-entropy, where a label may allow several classes.

    In a three-way model, the label `not_entailment` raises the sum of the
    probabilities of neutral and contradiction.

    Args:
        soft_labels: For some rows, a weight for each label. These are used in
            place of the row's `gold` label.
        balance_classes: Makes each gold label's rows weigh the same in total.

    Attributes:
        columns: What `row_losses` reads from a batch.
    """

    def __init__(
        self,
        gold: Sequence[str],
        soft_labels: Mapping[int, Mapping[str, float]],
        class_names: Sequence[str],
        balance_classes: bool,
    ) -> None:
        counts = collections.Counter(gold)
        names = sorted(set(counts).union(*soft_labels.values()))
        weights = np.zeros((len(gold), len(names)), "float32")
        for row, label in enumerate(gold):
            scale = (
                len(gold) / len(counts) / counts[label]
                if balance_classes
                else 1
            )
            for name, weight in soft_labels.get(row, {label: 1}).items():
                weights[row, names.index(name)] = scale * weight
        self.columns = {"label_weights": tf.constant(weights)}
        self._allowed = answers.gold_matrix(names, class_names)

    def row_losses(self, logits: tf.Tensor, batch: batching.Batch) -> tf.Tensor:
        logs = tf.nn.log_softmax(logits)[:, None]
        by_label = tf.reduce_logsumexp(
            tf.where(self._allowed, logs, tf.float32.min), axis=2
        )
        return -tf.reduce_sum(batch["label_weights"] * by_label, axis=1)


def optimizer_for(
    recipe: Recipe, steps: int, is_steered: bool = False
) -> keras.Optimizer:
    """Returns the recipe's optimizer, with its schedule of learning rates.

    AdaGrad keeps one rate. The others warm up, and then decay along a cosine.

    Args:
        is_steered: Whether a callback sets the rate, in place of that schedule.
    """
    warm_up = max(1, round(_WARM_UP_SHARE * steps))
    rates = keras.optimizers.schedules.CosineDecay(
        recipe.learning_rate / warm_up,
        decay_steps=max(1, steps - warm_up),
        warmup_target=recipe.learning_rate,
        warmup_steps=warm_up,
    )
    if is_steered:
        rates = recipe.learning_rate
    if recipe.optimizer == "adagrad":
        optimizer = keras.optimizers.Adagrad(
            recipe.learning_rate, initial_accumulator_value=recipe.adagrad_start
        )
    elif recipe.optimizer == "muon":
        optimizer = Muon(
            rates, weight_decay=_MUON_WEIGHT_DECAY, adam_weight_decay=None
        )
    else:
        optimizer = keras.optimizers.Adam(rates)
    if recipe.precision == "mixed_float16":
        return keras.optimizers.LossScaleOptimizer(optimizer)
    return optimizer
