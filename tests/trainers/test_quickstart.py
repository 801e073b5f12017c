import subprocess

import pytest

from awe_keras import EntailmentClassifier
from tests import tiny
from trainers import quickstart


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """Stands in for the trainer, which has its own tests, and records calls."""
    (tmp_path / "checkout").mkdir()
    monkeypatch.chdir(tmp_path / "checkout")
    started = []

    def run(command):
        started.append(command[1:])
        name = command[3].removeprefix("--dataset=")
        classifier = EntailmentClassifier.load(tiny.DEISTE_RUN)
        classifier.export(f"saved_models/deiste_{name}")
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(quickstart, "run", run)
    return started


def test_without_data_it_says_so_and_uses_the_sample(commands, capsys):
    assert quickstart.main() == 0
    output = capsys.readouterr().out
    assert commands == [["-m", "trainers.deiste", "--dataset=sample"]]
    assert "SciTail is not on disk" in output
    assert "-> A bird sings.  not_entailment" in output
    assert output.endswith("-m trainers.deiste --dataset=scitail\n")


def test_it_finds_scitail_beside_the_checkout(commands, tmp_path):
    folder = tmp_path / "shared" / "data" / "scitail"
    folder.mkdir(parents=True)
    for split in ("train", "dev", "test"):
        (folder / f"{split}.tsv").write_text("a\tb\tentails\n")
    assert quickstart.main() == 0
    assert commands[0][2:] == ["--dataset=scitail", "--data_dir=../shared/data"]
