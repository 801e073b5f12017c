"""Exports that the tests share, and what they ask of them."""

import dataclasses
import functools
import json
import pathlib
import zipfile

import numpy as np

import awe_keras
from awe_keras import models
from awe_keras.data.labels import THREE_WAY
from awe_keras.models.bundle import Bundle
from awe_keras.text.tokenizer import Tokenizer
from scripts.cpp_loader import CppModel
from tests import tiny

GOLDEN = tiny.GOLDEN / "export_v1"
RUNS = {
    "deiste": tiny.DEISTE_RUN,
    "decomp_att": tiny.DECOMP_ATT_RUN,
    "stacked": tiny.STACKED_RUN,
}
KINDS = [*RUNS, "deiste_noawe", "decomp_att_noawe"]


@dataclasses.dataclass
class Export:
    bundle: Bundle
    folder: pathlib.Path

    @functools.cached_property
    def loaded(self):
        return CppModel(self.folder)

    def run(self, premises, hypotheses, signature="serving_default"):
        suffix = "_ids" if signature == "token_ids" else ""
        inputs = {f"premise{suffix}": premises}
        inputs[f"hypothesis{suffix}"] = hypotheses
        return self.loaded.run(signature, inputs)


def make(kind, export_dir):
    bundle = Bundle.load(RUNS[kind]) if kind in RUNS else _untrained(kind)
    folder = awe_keras.export_model(
        bundle.model, bundle.tokenizer, bundle.class_names, export_dir
    )
    return Export(bundle, folder)


def _untrained(kind):
    vectors = tiny.vectors()
    if kind == "deiste_noawe":
        model = models.deiste(vectors, 3, filters=5)
    else:
        model = models.decomp_att(vectors, 3, units=5)
    tokenizer = Tokenizer(vectors.words, max_length=20)
    return Bundle(model, tokenizer, THREE_WAY, {}, THREE_WAY[0])


def random_pairs(count, longest=14):
    """Texts of mixed lengths, with some unknown words."""
    random = np.random.default_rng(count)
    words = [*tiny.vectors().words, "zyzzyva", "Été", "猫"]
    return [
        [
            " ".join(random.choice(words, random.integers(1, longest + 1)))
            for _ in range(count)
        ]
        for _ in range(2)
    ]


def unpack_golden(folder):
    """Returns the golden export's recorded inputs and outputs by signature."""
    with zipfile.ZipFile(GOLDEN / "export.zip") as archive:
        archive.extractall(folder)
    return json.loads((GOLDEN / "outputs.json").read_bytes())


def as_lists(outputs):
    def plain(array):
        if array.dtype != object:
            return array.tolist()
        return np.char.decode(array.astype(bytes), "utf-8").tolist()

    return {name: plain(np.asarray(array)) for name, array in outputs.items()}


def assert_same(found, expected):
    assert found.keys() == expected.keys()
    for name in expected:
        values = np.asarray(expected[name])
        if values.dtype.kind == "f":
            np.testing.assert_allclose(found[name], values, atol=1e-5, rtol=0)
        else:
            np.testing.assert_array_equal(found[name], values)
