"""Every setting that decides what a run learns."""

import dataclasses
import math
import os
from collections.abc import Callable, Mapping
from typing import Any

MODELS = ("deiste", "decomp_att", "stacked")
RECIPES = ("tuned", "paper")
# Each method, with the settings that only it reads.
AWE_METHODS = {
    "paper": ("awe_dim", "positive_threshold", "negative_threshold"),
    "counts": ("counts_dim",),
}
PRECISIONS = ("float32", "mixed_float16", "mixed_bfloat16")
_MOST_EPOCHS_FOR_SMALL_DATA = 30
# T+ for the built-in vectors, chosen on SciTail's dev set. The paper's 0.7 is
# for GloVe.
_BUILTIN_THRESHOLD = 0.55


@dataclasses.dataclass(frozen=True)
class Recipe:
    """The settings of a run. docs/training.md explains each."""

    model: str
    architecture: Mapping[str, Any]
    epochs: int
    batch_size: int
    learning_rate: float
    optimizer: str = "adam"
    adagrad_start: float = 0.1
    # Small data gets more epochs, to reach this many steps.
    fewest_steps: int = 0
    average_decay: float = 0.0
    balance_classes: bool = False
    word_vectors: str = "builtin"
    # The median length that the vectors are scaled to; None leaves them.
    vector_length: float | None = None
    equal_lengths: bool = False
    max_length: int = 128
    awe: bool = True
    awe_vectors: str | None = None
    awe_method: str = "paper"
    # The control: tables from word pairs whose second words were shuffled.
    awe_shuffled: bool = False
    awe_dim: int = 300
    # Narrower, as every word has rows. Half is for each of the two scores.
    counts_dim: int = 64
    positive_threshold: float = 0.7
    negative_threshold: float = 0.9
    entailment_label: str | None = None
    init_from: str | None = None
    # Whether fine-tuning learns new AWE tables, in place of the model's.
    relearn_awe: bool = False
    teacher: str | None = None
    # The teacher's weight in a pair that has a gold label.
    teacher_share: float = 0.5
    teacher_pairs: int = 0
    neighbour_pairs: int = 0
    rule_pairs: int = 0
    kind_pairs: int = 0
    precision: str = "float32"
    xla: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        values = vars(self) | dict(self.architecture)
        for name, (expected, is_valid) in _LIMITS.items():
            if name in values and not is_valid(values[name]):
                raise ValueError(
                    f"Expected `{name}` {expected}. "
                    f"Received: {values[name]!r:.60}."
                )
        for name in ("teacher_pairs", "neighbour_pairs"):
            if values[name] and not self.teacher:
                raise ValueError(f"`{name}` needs a `teacher`.")
        if self.awe_vectors and not self.awe:
            raise ValueError("`awe_vectors` is given, but `awe` is off.")

    @property
    def adds_labels(self) -> bool:
        return bool(self.teacher or self.rule_pairs or self.kind_pairs)

    def epochs_for(self, rows: int) -> int:
        wanted = math.ceil(
            self.fewest_steps / math.ceil(rows / self.batch_size)
        )
        return max(self.epochs, min(wanted, _MOST_EPOCHS_FOR_SMALL_DATA))


Limit = tuple[str, Callable[[Any], bool]]


def _whole(lowest: int, highest: int) -> Limit:
    return (
        f"to be a whole number from {lowest} to {highest:,}",
        lambda value: isinstance(value, int) and lowest <= value <= highest,
    )


def _among(*choices: str) -> Limit:
    return f"among {', '.join(choices)}", choices.__contains__


_RATE: Limit = ("from 0 to below 1", lambda value: 0 <= value < 1)
_PATH: Limit = ("to be a path", lambda value: isinstance(value, str | None))
_COSINE: Limit = ("from -1 to 1", lambda value: -1 <= value <= 1)
_LIMITS: dict[str, Limit] = {
    "epochs": _whole(1, 10_000),
    "batch_size": _whole(1, 65_536),
    "max_length": _whole(1, 4096),
    "seed": _whole(0, 2**31 - 1),
    "filters": _whole(1, 4096),
    "blocks": _whole(1, 16),
    "units": _whole(1, 4096),
    "awe_dim": _whole(1, 4096),
    "counts_dim": (
        "to be an even number from 8 to 1,024",
        lambda value: value in range(8, 1025, 2),
    ),
    "learning_rate": ("above 0", lambda value: 0 < value < math.inf),
    "dropout": _RATE,
    "vector_dropout": _RATE,
    "average_decay": _RATE,
    "positive_threshold": _COSINE,
    "negative_threshold": _COSINE,
    "awe": (
        "to be True or False; give saved tables as `awe_vectors`",
        lambda value: isinstance(value, bool),
    ),
    "awe_vectors": _PATH,
    "init_from": _PATH,
    "teacher": _PATH,
    "teacher_share": ("from 0 to 1", lambda value: 0 <= value <= 1),
    "teacher_pairs": _whole(0, 10_000_000),
    "neighbour_pairs": _whole(0, 10_000_000),
    "kind_pairs": _whole(0, 10_000_000),
    "rule_pairs": _whole(0, 10_000_000),
    "word_vectors": _PATH,
    "awe_method": _among(*AWE_METHODS),
    "optimizer": _among("adam", "adagrad", "muon"),
    "precision": _among(*PRECISIONS),
}

_RECIPES = {
    ("deiste", "paper"): Recipe(
        "deiste",
        {
            "filters": 300,
            "both_directions": False,
            "sharpness": None,
            "empty_logit": None,
            "match_features": False,
            "dropout": 0.0,
        },
        epochs=3,
        batch_size=50,
        # The paper says Adam, but its rates are those of AdaGrad.
        optimizer="adagrad",
        learning_rate=0.01,
        # At this rate, sums that start at 0.1 would all but stop learning.
        adagrad_start=1e-6,
    ),
    ("deiste", "tuned"): Recipe(
        "deiste",
        {
            "filters": 64,
            "both_directions": True,
            "sharpness": 10.0,
            "empty_logit": 3.5,
            "match_features": True,
            "dropout": 0.0,
        },
        epochs=3,
        batch_size=50,
        learning_rate=0.003,
        fewest_steps=1400,
        average_decay=0.99,
        awe_method="counts",
        awe_dim=128,
        vector_length=2.5,
    ),
    ("decomp_att", "paper"): Recipe(
        "decomp_att",
        {
            "units": 200,
            "intra_attention": False,
            "match_features": False,
            "dropout": 0.2,
        },
        epochs=3,
        batch_size=4,
        optimizer="adagrad",
        learning_rate=0.05,
        vector_length=1.0,
        equal_lengths=True,
    ),
    ("decomp_att", "tuned"): Recipe(
        "decomp_att",
        {
            "units": 128,
            "intra_attention": False,
            "match_features": True,
            "dropout": 0.0,
        },
        epochs=3,
        batch_size=50,
        learning_rate=0.001,
        fewest_steps=1400,
        average_decay=0.99,
        awe_method="counts",
        awe_dim=128,
        vector_length=5.0,
    ),
    ("stacked", "tuned"): Recipe(
        "stacked",
        {"units": 128, "blocks": 2, "dropout": 0.15, "vector_dropout": 0.4},
        epochs=4,
        batch_size=64,
        optimizer="muon",
        learning_rate=0.002,
        fewest_steps=1000,
        average_decay=0.99,
        awe_method="counts",
        awe_dim=128,
        vector_length=2.5,
    ),
}


def recipe_for(
    model: str = "deiste", recipe: str = "tuned", **overrides: Any
) -> Recipe:
    """Returns a named recipe, with some settings or model options changed."""
    if (model, recipe) == ("stacked", "paper"):
        raise ValueError("The stacked model is not in the paper: use `tuned`.")
    if (model, recipe) not in _RECIPES:
        raise ValueError(
            f"Expected a model among {', '.join(MODELS)} and a recipe among "
            f"{', '.join(RECIPES)}. Received: {model!r} and {recipe!r}."
        )
    base = _RECIPES[model, recipe]
    fields = {field.name for field in dataclasses.fields(base)}
    options = dict(base.architecture)
    settings: dict[str, Any] = (
        {"fewest_steps": 0} if "epochs" in overrides else {}
    )
    for name, value in overrides.items():
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if name in options:
            options[name] = value
        elif name in fields - {"architecture"}:
            settings[name] = value
        else:
            raise ValueError(f"The {model} model has no setting `{name}`.")
    if "teacher_share" in settings and not settings.get("teacher"):
        raise ValueError("`teacher_share` needs a `teacher`.")
    for method, names in AWE_METHODS.items():
        for name in settings.keys() & names:
            if settings.setdefault("awe_method", method) != method:
                raise ValueError(
                    f"`{name}` belongs to the {method} method, but "
                    f"`awe_method` is {settings['awe_method']}."
                )
    uses_builtin = settings.get("word_vectors", "builtin") == "builtin"
    if recipe == "tuned" and uses_builtin:
        settings.setdefault("positive_threshold", _BUILTIN_THRESHOLD)
    return dataclasses.replace(base, architecture=options, **settings)
