import pytest

from awe_keras import EntailmentClassifier
from awe_keras._utils import console
from awe_keras.cli import training_commands
from tests import tiny
from trainers import quickstart

pytestmark = pytest.mark.slow


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """Stands in for the trainer, which has its own tests, and records calls."""
    (tmp_path / "checkout").mkdir()
    monkeypatch.chdir(tmp_path / "checkout")
    started = []

    def train_model(flags):
        started.append(flags)
        classifier = EntailmentClassifier.load(tiny.DEISTE_RUN)
        classifier.export(f"saved_models/deiste_{flags['dataset'][0]}")

    monkeypatch.setattr(training_commands, "train_model", train_model)
    return started


def test_without_data_it_says_so_and_uses_the_sample(commands, capsys):
    assert console.run_command(quickstart.main) == 0
    output = capsys.readouterr().out
    assert commands == [{"dataset": ["sample"], "data_dir": None}]
    assert "SciTail is not on disk" in output
    assert "-> A bird sings.  not_entailment" in output
    assert output.endswith("-m trainers.deiste --dataset=scitail\n")


def test_it_finds_scitail_beside_the_checkout(commands, tmp_path):
    folder = tmp_path / "shared" / "data" / "scitail"
    folder.mkdir(parents=True)
    for split in ("train", "dev", "test"):
        (folder / f"{split}.tsv").write_text("a\tb\tentails\n")
    assert console.run_command(quickstart.main) == 0
    assert commands[0]["dataset"] == ["scitail"]
    assert commands[0]["data_dir"].resolve() == folder.parent
