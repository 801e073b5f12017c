"""Small word vectors, data and recipes, for tests that train."""

import functools
import pathlib

import numpy as np

from awe_keras.data.pairs import Splits
from awe_keras.data.sources import sample
from awe_keras.text.vectors import vector_files
from awe_keras.training import recipes

ROOT = pathlib.Path(__file__).parents[1]
GOLDEN = ROOT / "tests" / "golden"
# The sample's words: the built-in vectors' 24 main directions among them.
VECTOR_FILE = GOLDEN / "sample_vectors.txt"
# Finished runs on the sample, as format version 1 wrote them.
DEISTE_RUN = GOLDEN / "v1" / "deiste"
DECOMP_ATT_RUN = GOLDEN / "v1" / "decomp_att"
# With tables of the `counts` method.
STACKED_RUN = GOLDEN / "v1" / "stacked"

FLAGS = [f"--word_vectors={VECTOR_FILE}", "--awe_dim=8"]


@functools.cache
def vectors():
    return vector_files.read_vectors(VECTOR_FILE)


def splits(train_rows=200):
    whole = sample.sample_splits()
    return Splits(
        whole.train.take(range(train_rows)),
        whole.dev.take(range(70)),
        whole.test.take(range(50)),
    )


def settings(model="deiste", **changes):
    width = {"filters": 6} if model == "deiste" else {"units": 6}
    small = {"word_vectors": str(VECTOR_FILE), "epochs": 1}
    is_counts = changes.get("awe_method") == "counts"
    small["counts_dim" if is_counts else "awe_dim"] = 8
    return {"model": model} | small | width | changes


def recipe(model="deiste", **changes):
    return recipes.recipe_for(**settings(model, **changes))


def assert_same_weights(first, second, tolerance=0.0):
    pairs = zip(first.get_weights(), second.get_weights(), strict=True)
    for expected, found in pairs:
        np.testing.assert_allclose(found, expected, atol=tolerance, rtol=0)
