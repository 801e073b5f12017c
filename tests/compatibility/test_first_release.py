"""What the first release answered, and the runs that it left unfinished."""

import json
import pathlib
import shutil

import pytest

from awe_keras import EntailmentClassifier
from awe_keras.cli import training_commands
from awe_keras.data import datasets
from awe_keras.training import jobs, run_folder
from tests import tiny

UNFINISHED = tiny.GOLDEN / "v1_unfinished"


def _assert_same_answers(source, golden, tolerance, engine=None):
    rows = json.loads(golden.read_text(encoding="utf-8"))
    found = EntailmentClassifier.load(source, engine).predict(
        [row["premise"] for row in rows], [row["hypothesis"] for row in rows]
    )
    for row, prediction in zip(rows, found, strict=True):
        expected = row["probabilities"]
        assert list(prediction.probabilities) == list(expected)
        assert prediction.probabilities == pytest.approx(
            expected, abs=tolerance
        )


@pytest.fixture
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(tiny.VECTOR_FILE, "vectors.txt")
    return pathlib.Path(shutil.copytree(UNFINISHED, "runs"))


@pytest.mark.parametrize("name", ["general-1", "scitail-1", "general-2"])
@pytest.mark.parametrize(
    "engine", ["onnx", pytest.param("tensorflow", marks=pytest.mark.slow)]
)
def test_a_versioned_preset_keeps_its_probabilities(name, engine):
    # Kernels for other CPUs round in another order.
    golden = tiny.GOLDEN / "presets" / f"{name}.json"
    _assert_same_answers(name, golden, 5e-6, engine)


@pytest.mark.slow
def test_the_same_command_resumes_the_folder_that_it_names(runs):
    (folder,) = runs.glob("deiste_*")
    training_commands.train_model(
        {"model": "deiste", "dataset": ["sample"], "export": False}
        | {"word_vectors": "vectors.txt", "awe_dim": 8}
        | {"filters": 6, "epochs": 2, "output_dir": folder}
    )
    metrics = json.loads((folder / "metrics.json").read_text())
    assert metrics["resumed_from_step"] == 24
    _assert_same_answers(folder, runs / "probabilities.json", 1e-3)


@pytest.mark.parametrize(
    ("setting", "given"),
    [
        ("init_from", {"model": "stacked"}),
        ("awe_vectors", {"model": "decomp_att", "units": 6}),
    ],
)
def test_in_a_stored_run_general_means_general_1(runs, setting, given):
    (folder,) = runs.glob(f"{given['model']}_*")
    settings = given | {setting: "general", "epochs": 1}
    recipe, start = jobs.recipe_and_start(settings, output_dir=folder)
    assert getattr(recipe, setting) == "general-1"
    splits = datasets.load_splits(["sample"])
    config = jobs.for_model(recipe, splits, start).config
    assert run_folder.workplace(folder, config, overwrite=False) == folder
