"""Times training steps: the trainers' and the plain baseline's."""

import itertools
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from awe_keras._utils import tensorflow_start
from awe_keras.data import datasets


class _Training:
    _steps: Iterator[Any]

    def __init__(self, data_dir: str | None, dataset: str, awe: bool) -> None:
        tensorflow_start.for_command()
        from awe_keras.training import preparation, recipes
        from awe_keras.training.loop import strategies

        self._recipe = recipes.recipe_for(awe=awe, epochs=1000)
        self._strategy = strategies.on_cpus(1)
        self._prepared = preparation.prepare(
            datasets.load_splits([dataset], data_dir=data_dir),
            self._recipe,
            self._strategy,
        )

    def pairs_per_second(self, steps: int) -> float:
        began = time.perf_counter()
        for loss in itertools.islice(self._steps, steps):
            float(loss)
        return steps * self._recipe.batch_size / (time.perf_counter() - began)


class Ours(_Training):
    def __init__(self, data_dir: str | None, dataset: str) -> None:
        super().__init__(data_dir, dataset, awe=True)
        from awe_keras.training.task import Task

        task = Task(self._prepared, self._recipe, self._strategy)
        self._steps = task.take_steps()


class Plain(_Training):
    """Stock training steps on batches that are tokenized and padded already."""

    def __init__(self, data_dir: str | None, dataset: str) -> None:
        super().__init__(data_dir, dataset, awe=False)
        from benchmarks.plain_deiste import PlainDeiste

        prepared, size = self._prepared, self._recipe.batch_size
        # One more row stands for every unknown word.
        vectors = np.pad(prepared.vectors.floats(), [(1, 1), (0, 0)])
        model = PlainDeiste(vectors, self._recipe.architecture["filters"])
        model.compile("adam", "sparse_categorical_crossentropy")
        labels = np.array(prepared.splits.train.labels) != "entailment"
        batches = [
            (
                tuple(
                    np.minimum(
                        ids[start : start + size].to_tensor(), len(vectors) - 1
                    )
                    for ids in prepared.train.columns.values()
                ),
                labels[start : start + size].astype("int32"),
            )
            for start in range(0, len(labels) - size + 1, size)
        ]
        self._steps = itertools.starmap(
            model.train_on_batch, itertools.cycle(batches)
        )
