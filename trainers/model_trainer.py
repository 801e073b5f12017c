"""What every trainer of a classifier does."""

import pathlib

from awe_keras import presets
from awe_keras._utils import console
from awe_keras.data import datasets
from awe_keras.data.pairs import Splits
from awe_keras.training import recipes
from trainers import shared_flags
from trainers.shared_flags import FLAGS


def train(model: str) -> None:
    settings = shared_flags.settings(model, FLAGS.recipe)
    recipe = recipes.recipe_for(**settings)
    console.start_tensorflow()
    from awe_keras.models.bundle import Bundle
    from awe_keras.training import fine_tuning, run_folder, runs
    from awe_keras.training.loop import strategies

    strategy = strategies.create(FLAGS.strategy)
    strategies.make_repeatable(recipe.xla)
    start = Bundle.load(FLAGS.init_from) if FLAGS.init_from else None
    if start is not None:
        recipe = fine_tuning.recipe_for(start, **settings)
    splits = shared_flags.splits(keep_unlabelled=bool(recipe.teacher))
    name = shared_flags.data_name()
    folder = shared_flags.output_dir(model, splits, recipe)
    _warn_of_seen_data(recipe, splits)
    export_dir = FLAGS.export_dir or pathlib.Path(
        "saved_models", run_folder.short_name(model, name)
    )
    metrics = runs.train_model(
        splits,
        recipe,
        strategy,
        folder,
        FLAGS.overwrite,
        pathlib.Path(export_dir) if FLAGS.export else None,
        FLAGS.force_export,
        start,
    )
    if metrics is None:
        return
    for split in ("dev", "test"):
        if split in metrics:
            print(
                f"{split.capitalize()} accuracy: "
                f"{metrics[split]['accuracy']:.2%} of "
                f"{metrics[split]['examples']:,} pairs"
            )
    print(f"Run folder: {folder}")
    if FLAGS.export:
        print(f"SavedModel: {metrics['export']}")


def _warn_of_seen_data(recipe: recipes.Recipe, splits: Splits) -> None:
    from awe_keras.training import run_folder

    source = recipe.awe_vectors or (not recipe.relearn_awe and recipe.init_from)
    if not source:
        return
    if source in presets.TRAINING_DATA:
        names = map(datasets.checked_name, FLAGS.dataset)
        is_seen = not set(names).isdisjoint(presets.TRAINING_DATA[source])
    else:
        is_seen = run_folder.has_counted(pathlib.Path(source), splits.train)
    if is_seen:
        remedy = "Leave it out" if recipe.awe_vectors else "Add --relearn_awe"
        console.warn(
            f"The AWE tables of {source} hold labels of this training data, so "
            f"the model will trust them too much. {remedy} to learn new ones."
        )
