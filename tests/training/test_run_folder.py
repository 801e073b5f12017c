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
    run_folder.begin(tmp_path, _config())
    assert run_folder.check(tmp_path, _config(), False) is None
    with pytest.raises(ValueError, match="seed=0, not 4; filters=6, not 7"):
        run_folder.check(tmp_path, _config(seed=4, filters=7), False)
    with pytest.raises(ValueError, match="other train data"):
        run_folder.check(tmp_path, _config(tiny.splits(9)), False)


@pytest.mark.parametrize("name", ["model.keras", "logs", "config.json"])
def test_files_that_no_run_made_are_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ValueError, match=f"no run folder.*{name}"):
        run_folder.check(tmp_path, _config(), overwrite=True)


def test_overwriting_deletes_only_a_runs_own_files(tmp_path):
    shutil.copytree(tiny.DEISTE_RUN, tmp_path, dirs_exist_ok=True)
    run_folder.begin(tmp_path, _config())
    run_folder.finish(tmp_path, {})
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["config.json", "metrics.json", "probabilities.json"]


def test_bad_input_leaves_the_run_that_it_would_replace(tmp_path, one_cpu):
    shutil.copytree(tiny.DEISTE_RUN, tmp_path / "run")
    (tmp_path / "bad.txt").write_text("a 1 2\nb 1\n")
    recipe = tiny.recipe(word_vectors=tmp_path / "bad.txt")
    with pytest.raises(ValueError, match=r"bad\.txt"):
        runs.train_model(tiny.splits(), recipe, one_cpu, tmp_path / "run", True)
    found, expected = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in (tmp_path / "run", tiny.DEISTE_RUN)
    )
    assert found == expected


@pytest.mark.parametrize(
    "source",
    [
        {"init_from": tiny.DEISTE_RUN},
        {"init_from": tiny.DEISTE_RUN / "model.keras"},
        {"awe_vectors": tiny.DEISTE_RUN},
    ],
)
def test_a_run_cannot_replace_its_own_input(source):
    with pytest.raises(ValueError, match="would replace its own"):
        run_folder.check(tiny.DEISTE_RUN, _config(**source), overwrite=True)


def test_a_changed_vector_file_is_other_data(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("a 1 2\n")
    run_folder.begin(tmp_path, _config(word_vectors=vectors))
    vectors.write_text("a 1 3\n")
    with pytest.raises(ValueError, match="other word_vectors file"):
        run_folder.check(tmp_path, _config(word_vectors=vectors), False)


def test_bad_input_leaves_no_claim_on_the_folder(tmp_path, one_cpu):
    (tmp_path / "empty.txt").touch()
    recipe = tiny.recipe(word_vectors=tmp_path / "empty.txt")
    with pytest.raises(ValueError, match=r"empty\.txt"):
        runs.train_model(tiny.splits(), recipe, one_cpu, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_run_of_format_version_1_is_seen_as_finished():
    config = json.loads((tiny.DEISTE_RUN / "config.json").read_text())
    config["settings"]["a_later_setting"] = 1
    metrics = run_folder.check(tiny.DEISTE_RUN, config, False)
    assert metrics["test"]["examples"] == 200


def test_a_newer_run_folder_is_refused(tmp_path):
    run_folder.begin(tmp_path, _config() | {"format_version": 99})
    with pytest.raises(ValueError, match="format version 99"):
        run_folder.check(tmp_path, _config(), False)
