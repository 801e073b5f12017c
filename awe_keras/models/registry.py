"""The models that the package can build by name. It needs no TensorFlow."""

import dataclasses
import functools
import pkgutil
from collections.abc import Callable
from typing import Any

from awe_keras._utils import installs
from awe_keras._utils.settings import RATE, WIDTH, Setting, whole

NameOrBuilder = str | Callable[..., Any]


@dataclasses.dataclass(frozen=True)
class Entry:
    """A model's builder, and how to train it.

    Attributes:
        builder_path: `module:function`, imported when it is needed.
        options: The builder's arguments that get a flag.
        recipes: By recipe name, values for the builder's arguments and for the
            fields of `Recipe`.
        own_builder: A user's builder, or its path. It becomes the first
            argument of the function at `builder_path`.
    """

    builder_path: str
    options: dict[str, Setting]
    recipes: dict[str, dict[str, Any]]
    own_builder: NameOrBuilder | None = None

    @property
    def builder(self) -> Callable[..., Any]:
        installs.require_full("A Keras model", "keras")
        builder = pkgutil.resolve_name(self.builder_path)
        if self.own_builder is None:
            return builder
        return functools.partial(builder, _imported(self.own_builder))


_DROPOUT = Setting(float, "The dropout rate.", RATE)
_UNITS = Setting(int, "The width of the hidden layers.", WIDTH)
_PAPER = {
    "fewest_steps": 0,
    "average_decay": 0.0,
    "awe_method": "paper",
    "awe_dim": 300,
    "vector_length": None,
}

MODELS = {
    "deiste": Entry(
        "awe_keras.models.deiste_model:deiste",
        options={
            "filters": Setting(int, "The width of both convolutions.", WIDTH),
            "dropout": _DROPOUT,
        },
        recipes={
            "tuned": {
                "filters": 64,
                "both_directions": True,
                "sharpness": 10.0,
                "empty_logit": 3.5,
                "match_features": True,
                "dropout": 0.0,
                "learning_rate": 0.003,
            },
            "paper": {
                **_PAPER,
                "filters": 300,
                "both_directions": False,
                "sharpness": None,
                "empty_logit": None,
                "match_features": False,
                "dropout": 0.0,
                # The paper says Adam, but its rates are those of AdaGrad.
                "optimizer": "adagrad",
                "learning_rate": 0.01,
                # With the usual 0.1, the model would hardly learn at this rate.
                "adagrad_start": 1e-6,
            },
        },
    ),
    "decomp_att": Entry(
        "awe_keras.models.decomp_att_model:decomp_att",
        options={
            "units": _UNITS,
            "intra_attention": Setting(
                bool, "Let each sentence attend to itself."
            ),
            "dropout": _DROPOUT,
        },
        recipes={
            "tuned": {
                "units": 128,
                "intra_attention": False,
                "match_features": True,
                "dropout": 0.0,
                "vector_length": 5.0,
            },
            "paper": {
                **_PAPER,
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
            "blocks": Setting(
                int, "How many times to align the sentences.", whole(1, 16)
            ),
            "dropout": _DROPOUT,
            "vector_dropout": Setting(
                float, "The dropout rate of the word vectors.", RATE
            ),
            "revision": Setting(
                int,
                "1, or 2 to also compare numbers and match whole phrases.",
                whole(1, 2),
            ),
        },
        recipes={
            "tuned": {
                "units": 128,
                "blocks": 2,
                "dropout": 0.15,
                "vector_dropout": 0.4,
                "revision": 1,
                "epochs": 4,
                "batch_size": 64,
                "optimizer": "muon",
                "learning_rate": 0.002,
                "fewest_steps": 1000,
            },
        },
    ),
}


def entry(model: NameOrBuilder) -> Entry:
    """Returns the entry for a model's name, a builder or `module:builder`."""
    if callable(model) and hasattr(model, "layers"):
        raise ValueError(
            "Expected `model` to be a function `build(vectors, num_classes, "
            "awe)` that returns the Keras model, and not the model itself. "
            "`from_model` takes a model that is already trained."
        )
    if name_of(model) in MODELS:
        return MODELS[name_of(model)]
    if not (callable(model) or ":" in str(model)):
        raise ValueError(
            f"Expected `model` among {', '.join(MODELS)}, or a builder of your "
            f"own, such as my_module:build. Received: {model!r}."
        )
    recipes = {"tuned": {"learning_rate": 0.003}}
    return Entry("awe_keras.models.own_model:build", {}, recipes, model)


def name_of(model: NameOrBuilder) -> str:
    """Returns the name under which a run folder stores the model."""
    if not callable(model):
        return str(model)
    named = getattr(model, "func", model)  # It may be a `functools.partial`.
    if not hasattr(named, "__qualname__"):
        named = type(named)
    path = f"{named.__module__}:{named.__qualname__}"
    ours = (name for name in MODELS if MODELS[name].builder_path == path)
    return next(ours, path) if named is model else f"partial:{path}"


def _imported(builder: NameOrBuilder) -> Callable[..., Any]:
    if callable(builder):
        return builder
    try:
        return pkgutil.resolve_name(builder)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"Could not import {builder}: {error}.") from error
