"""What `EntailmentClassifier.train` and `fine_tune` do."""

from typing import Any

from awe_keras._utils import console
from awe_keras.data import datasets, tables
from awe_keras.models.bundle import Bundle
from awe_keras.training import fitting, jobs
from awe_keras.training.distillation import teaching
from awe_keras.training.loop import strategies


def train(
    pairs: Any, dev: Any, settings: dict[str, Any], start: Bundle | None = None
) -> Bundle:
    options = tables.take_options(settings)
    job = jobs.job_for(settings, start)
    splits = datasets.splits_from(pairs, dev, options, job.recipe.seed)
    splits = teaching.enriched(splits, job.recipe)
    for note in splits.notes:
        console.warn(note)
    strategy = strategies.create("mirrored")
    return fitting.fit(splits, job.recipe, strategy, start=job.start)[0]
