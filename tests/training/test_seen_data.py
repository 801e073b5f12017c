import json

import pytest

from awe_keras import presets
from awe_keras.data.sources import sample
from awe_keras.models.bundle import Bundle
from awe_keras.training import recipes, seen_data
from tests import tiny

TRAIN = sample.sample_splits().train


def test_a_runs_own_pairs_are_noticed(caplog):
    start = Bundle.load(tiny.STACKED_RUN)
    seen_data.warn_if_seen(TRAIN.take(range(9)), recipes.recipe_for(), start)
    seen_data.warn_if_seen(TRAIN, recipes.recipe_for(relearn_awe=True), start)
    assert not caplog.text
    seen_data.warn_if_seen(TRAIN, recipes.recipe_for(), start)
    assert "Pass `relearn_awe=True`" in caplog.text


@pytest.mark.parametrize(("name", "is_seen"), [("snli", True), ("sick", False)])
def test_a_presets_data_is_noticed_in_any_order(
    name, is_seen, tmp_path, monkeypatch, caplog
):
    markers = tmp_path / "markers.json"
    markers.write_text(
        json.dumps({name: sorted(seen_data.hashes_of(TRAIN))[:3]})
    )
    monkeypatch.setattr(seen_data, "MARKERS", markers)
    backwards = TRAIN.take(reversed(range(len(TRAIN))))
    recipe = recipes.recipe_for(awe_vectors="general-1")
    seen_data.warn_if_seen(backwards, recipe, None)
    assert ("Leave it out" in caplog.text) == is_seen


def test_the_shipped_markers_cover_the_first_presets_data():
    markers = json.loads(seen_data.MARKERS.read_text())
    assert all(markers[name] for name in presets.TRAINING_DATA["general-1"])
