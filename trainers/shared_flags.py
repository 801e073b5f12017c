"""The flags that trainers share, and what they stand for.

A setting whose flag is not given keeps its recipe's value.
"""

import dataclasses
import pathlib
import sys
from collections.abc import Callable
from typing import Any

from absl import app, flags

from awe_keras._utils import console
from awe_keras.data import datasets
from awe_keras.data.pair_files import FileOptions
from awe_keras.data.pairs import Splits
from awe_keras.training import recipes

FLAGS = flags.FLAGS


def define_data_dir() -> None:
    flags.DEFINE_string(
        "data_dir",
        None,
        "Where named sets are looked for before they are downloaded. "
        "Default: $AWE_KERAS_DATA, else the user's cache.",
    )


def define_data_flags() -> None:
    """Defines the flags of every trainer, AWE's included."""
    flags.DEFINE_list(
        "dataset", [], f"{', '.join(datasets.NAMES)} or tfds:NAME; or several."
    )
    define_data_dir()
    flags.DEFINE_string("train_file", None, "Your own training pairs.")
    flags.DEFINE_string("dev_file", None, "Default: a seeded part of train.")
    flags.DEFINE_string("test_file", None, "Scored once, at the end.")
    for role in ("premise", "hypothesis", "label"):
        flags.DEFINE_string(
            f"{role}_column", None, "A name, or a number from 1."
        )
    flags.DEFINE_list("label_names", [], "Names for the labels 0, 1, ...")
    flags.DEFINE_string("encoding", None, "Of your files. Default: detected.")
    flags.DEFINE_string(
        "entailment_label", None, "The positive class of your own label set."
    )
    flags.DEFINE_string(
        "word_vectors",
        None,
        "builtin (the default), a file, or a name such as glove.840B.300d.",
    )
    flags.DEFINE_integer("max_length", None, "Tokens kept from a sentence.")
    flags.DEFINE_enum(
        "awe_method",
        None,
        list(recipes.AWE_METHODS),
        "How AWE is mined and trained.",
    )
    flags.DEFINE_float("positive_threshold", None, "T+ of the paper's method.")
    flags.DEFINE_float("negative_threshold", None, "T- of the paper's method.")
    flags.DEFINE_integer("awe_dim", None, "Width of the paper's tables.")
    flags.DEFINE_integer("counts_dim", None, "Width of the counts tables.")
    flags.DEFINE_integer("seed", 0, "The same seed gives the same result.")
    flags.DEFINE_enum(
        "strategy",
        "auto",
        ["auto", "mirrored", "multi_worker"],
        "auto is multi_worker if TF_CONFIG names a cluster, else mirrored.",
    )
    flags.DEFINE_string("output_dir", None, "Default: a folder under runs/.")
    flags.DEFINE_bool("overwrite", False, "Replace the run in --output_dir.")


def define_model_flags() -> None:
    """Defines the flags of every trainer of a classifier."""
    define_data_flags()
    flags.DEFINE_enum("recipe", "tuned", recipes.RECIPES, "Default settings.")
    flags.DEFINE_bool("awe", None, "Use asymmetric embeddings (the default).")
    flags.DEFINE_string(
        "awe_vectors", None, "`general`, or another run's tables."
    )
    flags.DEFINE_string(
        "init_from", None, "A preset, run or model to fine-tune."
    )
    flags.DEFINE_bool("relearn_awe", None, "Fine-tune with new AWE tables.")
    flags.DEFINE_string(
        "teacher", None, "A Hugging Face entailment model that labels pairs."
    )
    flags.DEFINE_float("teacher_share", None, "Its weight beside a gold label.")
    flags.DEFINE_integer(
        "teacher_pairs", None, "Pairs to make for the teacher."
    )
    flags.DEFINE_integer(
        "neighbour_pairs", None, "Hypotheses to pair anew, for the teacher."
    )
    flags.DEFINE_integer("rule_pairs", None, "Pairs to make and label by rule.")
    flags.DEFINE_integer("kind_pairs", None, "Pairs to make from word groups.")
    flags.DEFINE_integer("epochs", None, "Passes over the training data.")
    flags.DEFINE_integer("batch_size", None, "Pairs a step, on all devices.")
    flags.DEFINE_float("learning_rate", None, "The highest learning rate.")
    flags.DEFINE_float("dropout", None, "The dropout rate.")
    flags.DEFINE_bool("balance_classes", False, "Weight rare classes up.")
    flags.DEFINE_enum("precision", None, recipes.PRECISIONS, "Of training.")
    flags.DEFINE_bool("xla", False, "Compile training with XLA.")
    flags.DEFINE_bool("export", True, "Write a SavedModel at the end.")
    flags.DEFINE_string(
        "export_dir", None, "Default: saved_models/<model>_<dataset>."
    )
    flags.DEFINE_bool(
        "force_export", False, "Export even over other class names."
    )


def settings(model: str, name: str = "tuned") -> dict[str, Any]:
    """Returns the arguments of `recipe_for` that the flags give."""
    base = recipes.recipe_for(model, name)
    fields = [field.name for field in dataclasses.fields(base)]
    given: dict[str, Any] = {
        setting: FLAGS[setting].value
        for setting in [*fields, *base.architecture]
        if setting in FLAGS and FLAGS[setting].value is not None
    }
    return {"model": model, "recipe": name} | given


def splits(keep_unlabelled: bool = False) -> Splits:
    if not FLAGS.dataset and not FLAGS.train_file:
        raise ValueError(
            "Give --dataset or --train_file. --dataset=sample needs no files."
        )
    return datasets.load_splits(
        FLAGS.dataset,
        data_dir=FLAGS.data_dir,
        train_file=FLAGS.train_file,
        dev_file=FLAGS.dev_file,
        test_file=FLAGS.test_file,
        options=FileOptions(
            premise_column=FLAGS.premise_column,
            hypothesis_column=FLAGS.hypothesis_column,
            label_column=FLAGS.label_column,
            label_names=tuple(FLAGS.label_names),
            encoding=FLAGS.encoding,
            keep_unlabelled=keep_unlabelled,
        ),
        seed=FLAGS.seed,
    )


def data_name() -> str:
    names = list(FLAGS.dataset)
    if FLAGS.train_file:
        stem = pathlib.Path(FLAGS.train_file).name.partition(".")[0]
        names.append("stdin" if stem == "-" else stem)
    return "_".join(names)


def output_dir(
    job: str, splits: Splits, recipe: recipes.Recipe
) -> pathlib.Path:
    from awe_keras.training import run_folder

    if FLAGS.output_dir:
        return pathlib.Path(FLAGS.output_dir)
    config = run_folder.describe(job, splits, recipe)
    return run_folder.default_path(data_name(), config)


def run(command: Callable[[], None]) -> None:
    """Parses the flags, runs a trainer and exits with its status."""
    app.run(lambda _: console.run_command(command), flags_parser=_parse)


def _parse(arguments: list[str]) -> list[str]:
    try:
        rest = FLAGS(arguments)
    except flags.Error as error:
        sys.exit(f"Error: {error}")
    if len(rest) > 1:
        sys.exit(f"Error: expected only --flag=value. Received: {rest[1]!r}.")
    return rest
