"""Keras layers for entailment. They run on TensorFlow, JAX and PyTorch.

Importing this package lets Keras load any model that is built from them.
"""

# ruff: noqa: E402
from awe_keras._utils import installs

installs.require_full("A Keras layer", "keras")

from awe_keras.layers.alignment import Alignment
from awe_keras.layers.asymmetric_embedding import AsymmetricEmbedding
from awe_keras.layers.calibrated_softmax import CalibratedSoftmax
from awe_keras.layers.comparison import Comparison
from awe_keras.layers.crossings import Crossings
from awe_keras.layers.decomp_attention import AweDecompAttention
from awe_keras.layers.dynamic_conv import DynamicConv
from awe_keras.layers.frozen_embedding import FrozenEmbedding
from awe_keras.layers.fusion import Fusion
from awe_keras.layers.interaction import (
    Importance,
    Interaction,
    SwappedInteraction,
)
from awe_keras.layers.intra_attention import IntraAttention
from awe_keras.layers.negative_sampling import NegativeSamplingLoss
from awe_keras.layers.numbers import NumberRelations
from awe_keras.layers.pooling import MaskedMaxPooling, MaskedSumPooling
from awe_keras.layers.position_aware_conv import PositionAwareConv
from awe_keras.layers.rarity import Rarity
from awe_keras.layers.restore_mask import RestoreMask
from awe_keras.layers.shared_phrases import SharedPhrases
from awe_keras.layers.short_cuts import reusing_words
from awe_keras.layers.surroundings import Surroundings
from awe_keras.layers.word_relations import WordRelations

__all__ = [
    "Alignment",
    "AsymmetricEmbedding",
    "AweDecompAttention",
    "CalibratedSoftmax",
    "Comparison",
    "Crossings",
    "DynamicConv",
    "FrozenEmbedding",
    "Fusion",
    "Importance",
    "Interaction",
    "IntraAttention",
    "MaskedMaxPooling",
    "MaskedSumPooling",
    "NegativeSamplingLoss",
    "NumberRelations",
    "PositionAwareConv",
    "Rarity",
    "RestoreMask",
    "SharedPhrases",
    "Surroundings",
    "SwappedInteraction",
    "WordRelations",
    "reusing_words",
]
