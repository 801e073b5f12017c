"""What a classifier minimises, and with which optimizer."""

import collections
from collections.abc import Sequence

import keras
import tensorflow as tf

from awe_keras.data import batching
from awe_keras.evaluation import answers
from awe_keras.training.recipes import Recipe

_WARM_UP_SHARE = 0.06


def targets(
    gold: Sequence[str], class_names: Sequence[str], balance_classes: bool
) -> dict[str, tf.Tensor]:
    """Returns the columns that `row_losses` reads.

    With `balance_classes`, each label's rows weigh the same in total.
    """
    counts = collections.Counter(gold)
    weights = [
        len(gold) / len(counts) / counts[label] if balance_classes else 1.0
        for label in gold
    ]
    return {
        "is_gold": tf.constant(answers.gold_matrix(gold, class_names)),
        "weight": tf.constant(weights, tf.float32),
    }


def row_losses(logits: tf.Tensor, batch: batching.Batch) -> tf.Tensor:
    """Cross-entropy, where a label may allow several classes.

    That is how `not_entailment` trains P(neutral) + P(contradiction).
    """
    gold_logits = tf.where(batch["is_gold"], logits, tf.float32.min)
    return batch["weight"] * (
        tf.reduce_logsumexp(logits, 1) - tf.reduce_logsumexp(gold_logits, 1)
    )


def optimizer_for(recipe: Recipe, steps: int) -> keras.Optimizer:
    """AdaGrad at a fixed rate, or Adam with warm-up and cosine decay."""
    if recipe.optimizer == "adagrad":
        optimizer = keras.optimizers.Adagrad(
            recipe.learning_rate, initial_accumulator_value=recipe.adagrad_start
        )
    else:
        warm_up = max(1, round(_WARM_UP_SHARE * steps))
        optimizer = keras.optimizers.Adam(
            keras.optimizers.schedules.CosineDecay(
                recipe.learning_rate / warm_up,
                decay_steps=max(1, steps - warm_up),
                warmup_target=recipe.learning_rate,
                warmup_steps=warm_up,
            )
        )
    if recipe.precision == "mixed_float16":
        return keras.optimizers.LossScaleOptimizer(optimizer)
    return optimizer
