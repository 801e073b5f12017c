"""Mines word pairs and trains the two tables of asymmetric embeddings.

Example: python -m trainers.awe --dataset=scitail --output_dir=runs/awe
"""

from absl import flags

from awe_keras._utils import console
from awe_keras.training import recipes
from trainers import shared_flags
from trainers.shared_flags import FLAGS


def train() -> None:
    recipe = recipes.recipe_for(**shared_flags.settings("deiste"))
    console.start_tensorflow()
    from awe_keras.training import runs
    from awe_keras.training.loop import strategies

    strategy = strategies.create(FLAGS.strategy)
    strategies.make_repeatable(xla=False)
    splits = shared_flags.splits()
    folder = shared_flags.output_dir("awe", splits, recipe)
    metrics = runs.train_awe(splits, recipe, strategy, folder, FLAGS.overwrite)
    if metrics is not None:
        print(f"Tables for {metrics['words']:,} words: {folder}")


if __name__ == "__main__":
    shared_flags.define_data_flags()
    flags.adopt_module_key_flags(shared_flags)
    shared_flags.run(train)
