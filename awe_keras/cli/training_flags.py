"""The flags of the training commands, made from the recipes' settings."""

from awe_keras._utils.settings import Setting, among, settings_of
from awe_keras.cli import shared_flags
from awe_keras.data import datasets
from awe_keras.models import registry
from awe_keras.training import recipes
from awe_keras.training.checker import settings as checker_settings

# The flags that are arguments of `recipes.recipe_for`.
RECIPE = (
    *("model", "recipe", *recipes.SETTINGS),
    *(name for entry in registry.MODELS.values() for name in entry.options),
)
# The flags that are arguments of `datasets.load_splits`.
DATA = {
    "dataset": Setting(
        list,
        f"The data set to train on: {', '.join(datasets.NAMES)} or tfds:NAME. "
        "Separate several with commas.",
    ),
    "data_dir": Setting(
        str,
        "The folder that data sets are read from and downloaded to. "
        "Default: $AWE_KERAS_DATA, else the user's cache.",
    ),
    "train_file": Setting(
        str, "A file of your own labelled pairs to train on."
    ),
    "dev_file": Setting(
        str,
        "A file for choosing the best checkpoint. Default: a part of "
        "the training data is held out.",
    ),
    "test_file": Setting(str, "A file that is scored once, after training."),
}
_RUN = {
    "strategy": Setting(
        str,
        "How to use several devices. The default, auto, is multi_worker "
        "if TF_CONFIG names a cluster, and mirrored if not.",
        among("auto", "mirrored", "multi_worker"),
    ),
    "output_dir": Setting(
        str, "The run's folder. Default: a folder under runs/."
    ),
    "overwrite": Setting(bool, "Replace the run in --output_dir."),
}
MODEL_RUN = {
    "recipe": Setting(
        str,
        "The settings to start from: tuned (the default) or paper.",
        among(*recipes.RECIPES),
    ),
    "export": Setting(bool, "Write a SavedModel at the end (the default)."),
    "export_dir": Setting(
        str,
        "Where to write the SavedModel. Default: "
        "saved_models/<model>_<dataset>.",
    ),
    "force_export": Setting(
        bool, "Export even if the previous version has other class names."
    ),
}
_CHECKER = {
    "train_file": Setting(
        str,
        "A file with the columns source, claim and supported. It may also have "
        "question and unsupported_spans.",
    ),
    "dev_file": DATA["dev_file"],
    "init_from": Setting(
        str,
        "The folder of the checker to fine-tune. Default: the one that ships "
        "with the package. Give general to train a new checker from that "
        "preset.",
    ),
}
# These are left out of --help, and listed by --helpfull.
RESEARCH = frozenset(
    """
    added_words awe_dim awe_method blocks counts_dim intra_attention kind_pairs
    left_out_pairs negative_threshold neighbour_pairs positive_threshold recipe
    revision rule_pairs teacher_share vector_dropout wordnet
    """.split()
)


def of_tables() -> dict[str, Setting]:
    return _with(settings_of(recipes.WordSettings, recipes.AweSettings))


def of_checker() -> dict[str, Setting]:
    return _CHECKER | _RUN | checker_settings.SETTINGS


def of_models(*models: str) -> dict[str, Setting]:
    settings = MODEL_RUN | recipes.SETTINGS
    for model in models:
        settings |= registry.entry(model).options
    return _with(settings)


def _with(settings: dict[str, Setting]) -> dict[str, Setting]:
    """Adds the flags for data and runs. A setting without help gets none."""
    every = DATA | shared_flags.FILE_FLAGS | _RUN | settings
    return {name: each for name, each in every.items() if each.help}
