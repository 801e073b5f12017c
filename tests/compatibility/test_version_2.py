"""Version 2 of the model file and of the export, which read numbers."""

import json
import zipfile

import numpy as np
import pytest

from awe_keras import EntailmentClassifier, models
from awe_keras.models.bundle import Bundle
from awe_keras.training import fine_tuning
from awe_keras.training.classes import Classes
from scripts import server_ops
from scripts.cpp_loader import CppModel
from tests import tiny
from tests.compatibility.write_version_2 import FOLDER, HYPOTHESES, PREMISES

RECORDED = [
    list(row.values())
    for row in json.loads((FOLDER / "probabilities.json").read_text())
]


def test_the_model_file_gives_its_recorded_answers():
    with zipfile.ZipFile(FOLDER / "model.keras") as archive:
        assert json.loads(archive.read("awe_keras.json"))["format_version"] == 2
    classifier = EntailmentClassifier.load(FOLDER / "model.keras")
    answers = classifier.predict(PREMISES, HYPOTHESES)
    found = [list(each.probabilities.values()) for each in answers]
    np.testing.assert_allclose(found, RECORDED, atol=1e-5)


@pytest.mark.slow
def test_the_export_gives_them_with_the_servers_ops(tmp_path):
    with zipfile.ZipFile(FOLDER / "export.zip") as archive:
        archive.extractall(tmp_path)
    described = (tmp_path / "assets.extra" / "awe_keras.json").read_text()
    assert json.loads(described)["format_version"] == 2
    assert server_ops.faults(server_ops.read_graph(tmp_path)) == []
    with CppModel(tmp_path) as loaded:
        inputs = {"premise": PREMISES, "hypothesis": HYPOTHESES}
        found = loaded.run("serving_default", inputs)["probabilities"]
    np.testing.assert_allclose(found, RECORDED, atol=1e-5)


def test_a_later_revision_starts_with_the_earlier_ones_answers():
    start = Bundle.load(tiny.STACKED_RUN)
    recipe = fine_tuning.recipe_for(start, revision=2)
    model = models.stacked(
        start.word_vectors(),
        len(start.class_names),
        start.awe_tables(),
        **recipe.architecture,
    )
    classes = Classes(start.class_names, start.entailment_label)
    fine_tuning.copy_weights(start, model, classes)
    # One word a sentence, as shared neighbours move the alignment at once.
    ids = [np.array([[3], [9]]), np.array([[9], [9]])]
    logits = (models.parts.logits_model(m)(ids) for m in (start.model, model))
    np.testing.assert_allclose(*logits, atol=1e-5)


def test_fine_tuning_cannot_go_back_a_revision():
    with pytest.raises(ValueError, match="`revision` cannot be 1"):
        fine_tuning.recipe_for(Bundle.load(FOLDER / "model.keras"), revision=1)
