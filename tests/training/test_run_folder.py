import json
import shutil

import pytest

from awe_keras.training import run_folder, runs
from tests import tiny


def _config(splits=None, **changes):
    recipe = tiny.recipe(**changes)
    return run_folder.describe("deiste", splits or tiny.splits(), recipe)


def test_the_default_name_follows_the_settings_and_the_data():
    configs = [_config(), _config(), _config(seed=1), _config(tiny.splits(9))]
    paths = [run_folder.default_path("tfds:a/b", each) for each in configs]
    assert len(set(paths)) == 3
    assert paths[0] == paths[1]
    assert paths[0].as_posix().startswith("runs/deiste_tfds_a_b_")


def test_other_settings_or_data_are_named(tmp_path):
    run_folder.begin(tmp_path, _config(), overwrite=False)
    assert run_folder.check(tmp_path, _config(), False) is None
    with pytest.raises(ValueError, match="seed=0, not 4; filters=6, not 7"):
        run_folder.check(tmp_path, _config(seed=4, filters=7), False)
    with pytest.raises(ValueError, match="other train data"):
        run_folder.check(tmp_path, _config(tiny.splits(9)), False)


def test_a_model_without_settings_is_not_overwritten(tmp_path):
    (tmp_path / "model.keras").write_text("mine")
    with pytest.raises(ValueError, match="pass --overwrite"):
        run_folder.check(tmp_path, _config(), False)


def test_overwriting_deletes_only_a_runs_own_files(tmp_path):
    shutil.copytree(tiny.DEISTE_RUN, tmp_path, dirs_exist_ok=True)
    run_folder.begin(tmp_path, _config(), overwrite=True)
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["config.json", "probabilities.json"]


def test_bad_input_leaves_no_claim_on_the_folder(tmp_path, one_cpu):
    recipe = tiny.recipe(word_vectors=str(tmp_path / "missing.txt"))
    with pytest.raises((ValueError, OSError), match=r"missing\.txt"):
        runs.train_model(tiny.splits(), recipe, one_cpu, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_run_of_format_version_1_is_seen_as_finished():
    config = json.loads((tiny.DEISTE_RUN / "config.json").read_text())
    config["settings"]["a_later_setting"] = 1
    metrics = run_folder.check(tiny.DEISTE_RUN, config, False)
    assert metrics["test"]["examples"] == 200


def test_a_newer_run_folder_is_refused(tmp_path):
    run_folder.begin(tmp_path, _config() | {"format_version": 99}, False)
    with pytest.raises(ValueError, match="format version 99"):
        run_folder.check(tmp_path, _config(), False)
