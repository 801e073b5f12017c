"""Keeps a model from ignoring a rare class.

Weighting the loss is not enough. A model soon knows the few training pairs of
a rare class by heart. It still scores new pairs of that class above the others,
but hardly ever high enough to predict the class. So the biases of its last
layer are also adjusted on dev.
"""

import collections

import keras
import numpy as np
import scipy.optimize
import scipy.special

from awe_keras._utils import console
from awe_keras.data import labels
from awe_keras.data.pairs import Pairs
from awe_keras.training.recipes import Recipe

# A class is rare if another has this many times its pairs.
_RARE_RATIO = 5
# A class with fewer pairs is too small to learn, and is often a mistyped label.
_FEWEST_PAIRS = 10


def is_wanted(recipe: Recipe, train: Pairs) -> bool:
    """Whether to balance: as the recipe says, or else if a class is rare."""
    if recipe.balance_classes is not None:
        return recipe.balance_classes
    if recipe.adds_labels:  # The given pairs say little about the final mix.
        return False
    counts = collections.Counter(train.labels)
    sizes = [counts[name] for name in labels.class_names_of(counts)]
    is_rare = any(_FEWEST_PAIRS <= n < max(sizes) / _RARE_RATIO for n in sizes)
    if is_rare:
        console.say(
            "A class is rare, so all classes count the same. Pass "
            "`balance_classes=False` to aim at plain accuracy instead."
        )
    return is_rare


class Balancer:
    """Finds biases under which each class of dev counts the same.

    Args:
        is_gold: The `answers.gold_matrix` of the dev pairs.

    Attributes:
        row_weights: A weight for each dev pair. Each class has the same total.
        noise: How far one pair can move the balanced accuracy.
    """

    def __init__(self, model: keras.Model, is_gold: np.ndarray) -> None:
        shares = is_gold / is_gold.sum(axis=1, keepdims=True)
        sizes = shares.sum(axis=0)
        self._is_gold, self._fewest = is_gold, sizes.min()
        self.row_weights = (shares / np.maximum(sizes, 1)).sum(axis=1)
        self.row_weights /= self.row_weights.sum()
        self._biases = [
            weight
            for weight in model.trainable_weights
            if weight.name == "bias" and weight.shape == sizes.shape
        ]
        self._can_shift = bool(self._fewest and self._biases)
        # Checkpoints within this margin count as tied, and the later one wins.
        # The margin is zero if the biases cannot be moved.
        self.noise = float(self.row_weights.max()) * self._can_shift

    def shift(self, logits: np.ndarray) -> np.ndarray:
        """Returns what to add to the logits. It is 0 if dev lacks a class."""
        if not self._can_shift:
            return np.zeros(logits.shape[1])
        # For two classes, this puts the boundary midway between their means.
        centred = -self.row_weights @ logits
        centred -= centred.mean()
        if self._fewest < _FEWEST_PAIRS:  # A finer fit would follow the noise.
            return centred

        def loss(values: np.ndarray) -> float:
            scaled = (logits + values[1:]) * np.exp(values[0])
            logs = scipy.special.log_softmax(scaled, axis=1)
            gold = scipy.special.logsumexp(logs, axis=1, b=self._is_gold)
            return -self.row_weights @ gold

        return scipy.optimize.minimize(loss, np.r_[0, centred]).x[1:]

    def apply(self, logits: np.ndarray) -> None:
        """Moves the biases of the model's last layer by `shift`."""
        for bias in self._biases[-1:]:
            bias.assign(bias.numpy() + self.shift(logits))
