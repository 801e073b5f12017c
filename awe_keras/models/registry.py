"""The models that the package can build by name. It needs no TensorFlow."""

import dataclasses
import pkgutil
from collections.abc import Callable
from typing import Any

from awe_keras._utils.settings import RATE, WIDTH, Setting, whole


@dataclasses.dataclass(frozen=True)
class Entry:
    """A model's builder, and how to train it.

    Attributes:
        builder_path: `module:function`, imported when it is needed.
        options: The builder's arguments that have a flag or a range.
        recipes: Values for those, for its other arguments and for `Recipe`.
    """

    builder_path: str
    options: dict[str, Setting]
    recipes: dict[str, dict[str, Any]]

    @property
    def builder(self) -> Callable[..., Any]:
        return pkgutil.resolve_name(self.builder_path)


_DROPOUT = Setting(float, "The dropout rate.", RATE)
_UNITS = Setting(int, "Width of the hidden layers.", WIDTH)
_TUNED = {
    "fewest_steps": 1400,
    "average_decay": 0.99,
    "awe_method": "counts",
    "awe_dim": 128,
    "vector_length": 2.5,
}

MODELS = {
    "deiste": Entry(
        "awe_keras.models.deiste_model:deiste",
        options={
            "filters": Setting(int, "Width of both convolutions.", WIDTH),
            "dropout": _DROPOUT,
        },
        recipes={
            "tuned": {
                **_TUNED,
                "filters": 64,
                "both_directions": True,
                "sharpness": 10.0,
                "empty_logit": 3.5,
                "match_features": True,
                "dropout": 0.0,
                "learning_rate": 0.003,
            },
            "paper": {
                "filters": 300,
                "both_directions": False,
                "sharpness": None,
                "empty_logit": None,
                "match_features": False,
                "dropout": 0.0,
                # The paper says Adam, but its rates are those of AdaGrad.
                "optimizer": "adagrad",
                "learning_rate": 0.01,
                # At this rate, sums from 0.1 would all but stop learning.
                "adagrad_start": 1e-6,
            },
        },
    ),
    "decomp_att": Entry(
        "awe_keras.models.decomp_att_model:decomp_att",
        options={
            "units": _UNITS,
            "intra_attention": Setting(bool, "Attend within sentences too."),
            "dropout": _DROPOUT,
        },
        recipes={
            "tuned": {
                **_TUNED,
                "units": 128,
                "intra_attention": False,
                "match_features": True,
                "dropout": 0.0,
                "vector_length": 5.0,
            },
            "paper": {
                "units": 200,
                "intra_attention": False,
                "match_features": False,
                "dropout": 0.2,
                "batch_size": 4,
                "optimizer": "adagrad",
                "learning_rate": 0.05,
                "vector_length": 1.0,
                "equal_lengths": True,
            },
        },
    ),
    "stacked": Entry(
        "awe_keras.models.stacked_model:stacked",
        options={
            "units": _UNITS,
            "blocks": Setting(int, "Rounds of alignment.", whole(1, 16)),
            "dropout": _DROPOUT,
            "vector_dropout": Setting(float, "Dropout on word vectors.", RATE),
        },
        recipes={
            "tuned": {
                **_TUNED,
                "units": 128,
                "blocks": 2,
                "dropout": 0.15,
                "vector_dropout": 0.4,
                "epochs": 4,
                "batch_size": 64,
                "optimizer": "muon",
                "learning_rate": 0.002,
                "fewest_steps": 1000,
            },
        },
    ),
}


def entry(model: str) -> Entry:
    if model not in MODELS:
        raise ValueError(
            f"Expected `model` among {', '.join(MODELS)}. Received: {model!r}."
        )
    return MODELS[model]
