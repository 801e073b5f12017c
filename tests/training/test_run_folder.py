import dataclasses
import json
import shutil

import pytest

from awe_keras.data.pairs import Splits
from awe_keras.evaluation import calibration
from awe_keras.export import exporting
from awe_keras.models.bundle import Bundle
from awe_keras.training import jobs, run_folder, runs
from awe_keras.training.run_folder import Config
from tests import tiny


def _config(splits=None, **changes):
    recipe = tiny.recipe(**changes)
    return jobs.for_model(recipe, splits or tiny.splits()).config


def _train(folder, strategy, overwrite=False, **changes):
    job = jobs.for_model(tiny.recipe(**changes), tiny.splits())
    return runs.train_model(job, strategy, folder, overwrite)


def _contents(folder):
    return {p.name: p.read_bytes() for p in folder.iterdir() if p.is_file()}


@pytest.fixture
def finished(tmp_path):
    return shutil.copytree(tiny.DEISTE_RUN, tmp_path / "run")


def test_the_default_name_follows_the_settings_and_the_data():
    configs = [_config(), _config(), _config(seed=1), _config(tiny.splits(9))]
    paths = [run_folder.default_path("tfds:a/b", each) for each in configs]
    assert len(set(paths)) == 3
    assert paths[0] == paths[1]
    assert paths[0].as_posix().startswith("runs/deiste_tfds_a_b_")


def test_other_settings_or_data_are_named(tmp_path):
    run_folder.begin(tmp_path, _config())
    assert run_folder.workplace(tmp_path, _config(), False) == tmp_path
    with pytest.raises(ValueError, match="seed=0, not 4; filters=6, not 7"):
        run_folder.workplace(tmp_path, _config(seed=4, filters=7), False)
    with pytest.raises(ValueError, match="other train data"):
        run_folder.workplace(tmp_path, _config(tiny.splits(9)), False)


@pytest.mark.parametrize("change", [{"rule_pairs": 5}, {"added_words": 5}])
def test_a_setting_that_a_folder_lacks_had_its_old_value(tmp_path, change):
    (name,), old = change, _config()
    del old.settings[name]
    run_folder.begin(tmp_path, old)
    assert run_folder.workplace(tmp_path, _config(), False) == tmp_path
    with pytest.raises(ValueError, match=rf"{name}=\d+, not 5"):
        run_folder.workplace(tmp_path, _config(**change), False)


@pytest.mark.parametrize("run", [tiny.DEISTE_RUN, tiny.STACKED_RUN])
def test_a_stored_run_is_migrated_to_every_setting(run):
    """A new setting needs its line in `run_folder._ADDED_SETTINGS`."""
    stored = Config.load(run).settings
    assert stored.keys() == _config(model=stored["model"]).settings.keys()


def test_a_rare_class_does_not_change_what_a_run_of_tables_stores():
    train = tiny.splits().train
    rare = ["entailment"] * 10 + ["not_entailment"] * (len(train) - 10)
    splits = Splits(dataclasses.replace(train, labels=rare), train)
    assert _config(splits).settings["balance_classes"] is True
    config = jobs.for_tables(tiny.recipe(), splits).config
    assert config.settings["balance_classes"] is False


def test_a_second_command_in_a_folder_is_refused(finished, one_cpu):
    refused = pytest.raises(ValueError, match="Another command is training")
    with run_folder.locked(finished), refused:
        _train(finished, one_cpu, overwrite=True)
    assert _contents(finished) == _contents(tiny.DEISTE_RUN)
    assert not (finished / run_folder.NEXT).exists()


def test_a_lock_that_a_killed_command_left_holds_nothing(tmp_path):
    (tmp_path / ".lock").touch()
    with run_folder.locked(tmp_path):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["model.keras", "logs", "config.json"])
def test_files_that_no_run_made_are_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ValueError, match=f"not a run folder.*{name}"):
        run_folder.workplace(tmp_path, _config(), overwrite=True)


def test_overwriting_deletes_only_a_runs_own_files(finished):
    place = run_folder.workplace(finished, _config(), overwrite=True)
    run_folder.begin(place, _config())
    run_folder.finish(finished, place, {})
    names = sorted(path.name for path in finished.iterdir())
    assert names == ["config.json", "metrics.json", "probabilities.json"]
    assert run_folder.workplace(finished, _config(), False) is None


def test_bad_input_leaves_the_run_that_it_would_replace(finished, one_cpu):
    bad = finished.with_name("bad.txt")
    bad.write_text("a 1 2\nb 1\n")
    with pytest.raises(ValueError, match=r"bad\.txt"):
        _train(finished, one_cpu, True, word_vectors=bad)
    assert _contents(finished) == _contents(tiny.DEISTE_RUN)
    assert not (finished / run_folder.NEXT).exists()


@pytest.mark.slow
def test_the_old_model_answers_until_the_new_one_is_whole(
    finished, one_cpu, monkeypatch
):
    def fail(*arguments):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="space"):
        patch.setattr(calibration, "fit_temperature", fail)
        _train(finished, one_cpu, True, filters=5)
    assert _contents(finished) == _contents(tiny.DEISTE_RUN)

    assert _train(finished, one_cpu, filters=5)["resumed_from_step"] > 0
    assert Bundle.load(finished).architecture["filters"] == 5
    assert not (finished / run_folder.NEXT).exists()


@pytest.mark.slow
def test_a_failed_export_leaves_a_finished_run(tmp_path, one_cpu, monkeypatch):
    def fail(*arguments):
        raise OSError("No space left on device")

    job = jobs.for_model(tiny.recipe(awe=False), tiny.splits())
    folder, export_dir = tmp_path / "run", tmp_path / "export"
    with monkeypatch.context() as patch, pytest.raises(OSError, match="space"):
        patch.setattr(exporting, "export_model", fail)
        runs.train_model(job, one_cpu, folder, export_dir=export_dir)
    assert run_folder.workplace(folder, job.config, False) is None

    metrics = runs.train_model(job, one_cpu, folder, export_dir=export_dir)
    assert metrics == run_folder.metrics_in(folder)
    assert metrics["export"] == str(export_dir / "1")
    assert (export_dir / "1" / "saved_model.pb").is_file()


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
        run_folder.workplace(tiny.DEISTE_RUN, _config(**source), True)


def test_a_changed_vector_file_is_other_data(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("a 1 2\n")
    run_folder.begin(tmp_path, _config(word_vectors=vectors))
    vectors.write_text("a 1 3\n")
    with pytest.raises(ValueError, match="other word_vectors file"):
        run_folder.workplace(tmp_path, _config(word_vectors=vectors), False)


def test_bad_input_leaves_no_claim_on_the_folder(tmp_path, one_cpu):
    (tmp_path / "empty.txt").touch()
    with pytest.raises(ValueError, match=r"empty\.txt"):
        _train(tmp_path / "run", one_cpu, word_vectors=tmp_path / "empty.txt")
    assert not (tmp_path / "run").exists()


def test_a_run_of_format_version_1_is_seen_as_finished():
    stored = Config.load(tiny.DEISTE_RUN)
    assert run_folder.workplace(tiny.DEISTE_RUN, stored, False) is None


def test_a_newer_run_folder_is_refused(tmp_path):
    newer = {"format_version": 99, "settings": {}, "data": {}}
    (tmp_path / "config.json").write_text(json.dumps(newer))
    with pytest.raises(ValueError, match="format version 99"):
        run_folder.workplace(tmp_path, _config(), False)
