"""Functional models from token ids to class probabilities."""

from awe_keras.models.decomp_att_model import decomp_att
from awe_keras.models.deiste_model import deiste
from awe_keras.models.stacked_model import stacked

__all__ = ["decomp_att", "deiste", "stacked"]
