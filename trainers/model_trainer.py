"""What every trainer of a classifier does."""

import pathlib

from awe_keras import console, presets
from awe_keras.training import recipes
from trainers import shared_flags
from trainers.shared_flags import FLAGS


def train(model: str) -> None:
    settings = shared_flags.settings(model, FLAGS.recipe)
    recipe = recipes.recipe_for(**settings)
    console.start_tensorflow()
    from awe_keras.bundle import Bundle
    from awe_keras.loop import strategies
    from awe_keras.training import fine_tuning, run_folder, runs, teaching

    strategy = strategies.create(FLAGS.strategy)
    strategies.make_repeatable(recipe.xla)
    if FLAGS.init_from:
        recipe = fine_tuning.recipe_for(
            Bundle.load(FLAGS.init_from), **settings
        )
    splits = teaching.enriched(
        shared_flags.splits(bool(recipe.teacher)), recipe
    )
    name = shared_flags.data_name()
    folder = shared_flags.output_dir(model, splits, recipe)
    _warn_of_seen_data(recipe)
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


def _warn_of_seen_data(recipe: recipes.Recipe) -> None:
    source = recipe.awe_vectors or (not recipe.relearn_awe and recipe.init_from)
    seen = presets.TRAINING_DATA.get(source or "", ())
    if shared := [name for name in seen if name in FLAGS.dataset]:
        console.warn(
            f"The AWE tables of `{source}` hold the training labels of "
            f"{', '.join(shared)}, so the model will trust them too much. "
            "--awe_method=counts without --awe_vectors learns new ones."
        )
