"""Every setting that decides what a run learns, grouped by the step it is for.

A field that has a help text gets a flag. The others are set only by recipes and
experiments. The defaults here are the `tuned` recipe; `models.registry` lists
what each model and the `paper` recipe change. A new field also needs a line in
`run_folder._ADDED_SETTINGS`, with the value that earlier runs had.
"""

import dataclasses
import math
import os
from collections.abc import Mapping
from typing import Any

from awe_keras import presets
from awe_keras._utils import settings
from awe_keras._utils.settings import (
    POSITIVE,
    RATE,
    WIDTH,
    Limit,
    among,
    between,
    setting,
    whole,
)
from awe_keras.models import registry

RECIPES = ("tuned", "paper")
# Each method, with the settings that only it reads.
AWE_METHODS = {
    "paper": ("awe_dim", "positive_threshold", "negative_threshold"),
    "counts": ("counts_dim", "wordnet", "left_out_pairs"),
}
PRECISIONS = ("float32", "mixed_float16", "mixed_bfloat16")
# The settings that may name a preset.
PRESET_SETTINGS = ("init_from", "awe_vectors")
_MOST_EPOCHS_FOR_SMALL_DATA = 30
# T+ for the built-in vectors, chosen on SciTail's dev set. The paper's 0.7 is
# for GloVe.
_BUILTIN_THRESHOLD = 0.55
_COSINE = between(-1, 1)
_COUNT = whole(0, 10_000_000)
_EVEN_WIDTH = Limit(
    "to be an even number from 8 to 1,024", range(8, 1025, 2).__contains__
)
_NOT_TABLES = Limit("to be True or False; give saved tables as `awe_vectors`")


@dataclasses.dataclass(frozen=True)
class WordSettings:
    """How text becomes ids and vectors."""

    # From Python, it may also be a `WordVectors`.
    word_vectors: str = setting(
        "builtin",
        "builtin (the default), a vector file, or a name like glove.840B.300d.",
    )
    # The vectors are scaled to this median length, unless it is None.
    vector_length: float | None = setting(2.5, limit=POSITIVE)
    # Whether every vector gets that length, and not only the median one.
    equal_lengths: bool = setting(False)
    max_length: int = setting(
        128,
        "The most tokens to read of a sentence. The rest is cut off.",
        WIDTH,
    )
    added_words: int = setting(
        10_000,
        "The most words of the training data to add to the vocabulary.",
        _COUNT,
    )


@dataclasses.dataclass(frozen=True)
class AweSettings:
    """How word pairs are mined, and how AWE tables are trained on them."""

    entailment_label: str | None = setting(
        None, "Which of your own labels means entailment."
    )
    awe_method: str = setting(
        "counts",
        "How the asymmetric word embeddings (AWE) are learned.",
        among(*AWE_METHODS),
    )
    # For control experiments: shuffle the second words of the mined pairs.
    awe_shuffled: bool = setting(False)
    awe_dim: int = setting(
        128, "The width of the AWE vectors under the paper method.", WIDTH
    )
    # These tables are narrower, because they have a row for every word. Half
    # of a row scores "entails", and half "contradicts".
    counts_dim: int = setting(
        64, "The width of the AWE vectors under the counts method.", _EVEN_WIDTH
    )
    wordnet: str | None = setting(
        None, "A folder of WordNet 3.0, whose word pairs AWE also learns."
    )
    left_out_pairs: str | None = setting(
        None, "A file of word pairs that the tables must not learn."
    )
    positive_threshold: float = setting(
        0.7,
        "In entailments, word pairs above this cosine are mined (T+).",
        _COSINE,
    )
    negative_threshold: float = setting(
        0.9,
        "In neutral pairs, word pairs above this cosine are excluded (T-).",
        _COSINE,
    )
    seed: int = setting(
        0, "The same seed gives the same result.", whole(0, 2**31 - 1)
    )


@dataclasses.dataclass(frozen=True)
class StartSettings:
    """What the model starts from."""

    awe: bool = setting(
        True,
        "Use asymmetric word embeddings (AWE). They are on by default.",
        _NOT_TABLES,
    )
    awe_vectors: str | None = setting(
        None, "Use existing AWE tables: general, or another run's folder."
    )
    init_from: str | None = setting(
        None, "The model to fine-tune: a preset, a run folder or a .keras file."
    )
    relearn_awe: bool = setting(
        False, "When fine-tuning, learn new AWE tables from your data."
    )


@dataclasses.dataclass(frozen=True)
class TeachingSettings:
    """Which labels and pairs are added to the training data."""

    teacher: str | None = setting(
        None, "A Hugging Face model that labels the training pairs."
    )
    teacher_int8: bool = setting(
        False, "Run the teacher in 8-bit integers, which is faster on a CPU."
    )
    teacher_share: float = setting(
        0.5,
        "How much the teacher's label counts in a pair that has a gold label.",
        between(0, 1),
    )
    teacher_pairs: int = setting(
        0,
        "How many pairs to make by changing words, for the teacher to label.",
        _COUNT,
    )
    neighbour_pairs: int = setting(
        0,
        "How many pairs to make with a similar premise, for the teacher.",
        _COUNT,
    )
    rule_pairs: int = setting(
        0, "How many extra pairs to make by rules such as negation.", _COUNT
    )
    kind_pairs: int = setting(
        0, "How many extra pairs to make by swapping in a related word.", _COUNT
    )

    @property
    def adds_labels(self) -> bool:
        """Whether training may see labels that the user's data lacks."""
        return bool(self.teacher or self.rule_pairs or self.kind_pairs)


@dataclasses.dataclass(frozen=True)
class LoopSettings:
    """How the model's weights are fitted."""

    epochs: int = setting(3, "Passes over the training data.", whole(1, 10_000))
    batch_size: int = setting(
        50,
        "The pairs in one training step, summed over all devices.",
        whole(1, 65_536),
    )
    learning_rate: float = setting(
        0.001, "The highest learning rate of the schedule.", POSITIVE
    )
    optimizer: str = setting("adam", limit=among("adam", "adagrad", "muon"))
    # The value that AdaGrad's sums of squared gradients start from.
    adagrad_start: float = setting(0.1)
    # Small data gets more epochs, to reach this many steps.
    fewest_steps: int = setting(1400)
    # Dev scores a moving average of the weights with this decay, if above 0.
    average_decay: float = setting(0.99, limit=RATE)
    balance_classes: bool | None = setting(
        None,
        "Make each class count the same. Default: only if a class is rare.",
    )
    precision: str = setting(
        "float32",
        "The precision to train in. Saved models are always float32.",
        among(*PRECISIONS),
    )
    xla: bool = setting(False, "Compile training with XLA.")

    def epochs_for(self, rows: int) -> int:
        steps_per_epoch = math.ceil(rows / self.batch_size)
        wanted = math.ceil(self.fewest_steps / steps_per_epoch)
        return max(self.epochs, min(wanted, _MOST_EPOCHS_FOR_SMALL_DATA))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe(
    LoopSettings, TeachingSettings, StartSettings, AweSettings, WordSettings
):
    """The settings of a run, checked by `recipe_for`.

    Attributes:
        architecture: The arguments of the model's builder.
    """

    model: registry.NameOrBuilder
    architecture: Mapping[str, Any]

    @property
    def has_own_builder(self) -> bool:
        return registry.entry(self.model).own_builder is not None

    @property
    def tokenizer_version(self) -> int:
        return self.architecture.get("revision", 1)


SETTINGS = settings.settings_of(Recipe)


def recipe_for(
    model: registry.NameOrBuilder = "deiste",
    recipe: str = "tuned",
    **given: Any,
) -> Recipe:
    """Returns a named recipe, with some settings or model options changed."""
    entry, model_name = registry.entry(model), registry.name_of(model)
    if recipe not in entry.recipes:
        raise ValueError(
            f"Expected `recipe` among {', '.join(entry.recipes)} for the "
            f"{model_name} model. Received: {recipe!r}."
        )
    values = dict(entry.recipes[recipe])
    declared = SETTINGS | entry.options
    for name, value in given.items():
        if name == "word_vectors" and hasattr(value, "codes"):
            pass  # It is a `WordVectors`. Importing that would slow `--help`.
        elif name in declared:
            value = declared[name].checked(name, _as_stored(name, value))
        elif name not in values:
            raise ValueError(f"The {model_name} model has no setting `{name}`.")
        values[name] = value
    _check_together(given)
    values = values | _implied(given, recipe)
    return Recipe(
        model=model if entry.own_builder else model_name,
        architecture={k: v for k, v in values.items() if k not in SETTINGS},
        **{k: v for k, v in values.items() if k in SETTINGS},
    )


def _as_stored(name: str, value: Any) -> Any:
    """Adds a preset's version, and keeps a path from looking like a preset."""
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
        is_a_name = value in presets.VERSIONED or value == "builtin"
        return os.path.join(os.curdir, value) if is_a_name else value
    if name in PRESET_SETTINGS and isinstance(value, str):
        return presets.VERSIONED.get(value, value)
    return value


def _check_together(given: dict[str, Any]) -> None:
    for name in (
        "teacher_int8",
        "teacher_share",
        "teacher_pairs",
        "neighbour_pairs",
    ):
        if given.get(name) and not given.get("teacher"):
            raise ValueError(f"`{name}` needs a `teacher`.")
    if given.get("awe_vectors") and not given.get("awe", True):
        raise ValueError("`awe_vectors` is given, but `awe` is off.")


def _implied(given: dict[str, Any], recipe: str) -> dict[str, Any]:
    """Returns what the given settings say about those that were not given."""
    implied: dict[str, Any] = {"fewest_steps": 0} if "epochs" in given else {}
    for method, names in AWE_METHODS.items():
        for name in given.keys() & names:
            chosen = given.get("awe_method", implied.get("awe_method", method))
            if chosen != method:
                raise ValueError(
                    f"`{name}` belongs to the {method} method, but "
                    f"`awe_method` is {chosen}."
                )
            implied["awe_method"] = method
    if recipe == "tuned" and given.get("word_vectors", "builtin") == "builtin":
        implied["positive_threshold"] = _BUILTIN_THRESHOLD
    return {name: implied[name] for name in implied.keys() - given.keys()}
