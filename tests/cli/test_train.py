import pytest

from awe_keras.cli import training_commands
from awe_keras.training.loop import strategies


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Give --dataset or --train_file"),
        (["--dataset=sample", "--epochs=0"], "Expected --epochs to be"),
        (["--dataset=sample", "--blocks=2"], "deiste model has no setting"),
        (["--dataset=sample", "--model=bert"], "Expected --model among"),
        (["--dataset=sample", "--xla=maybe"], "Non-boolean argument"),
        (["--dataset=scitale"], "scitale"),
        (["--train_file=missing.csv"], "missing.csv"),
        (["--train_file=one.tsv"], "two classes or more"),
    ],
)
def test_bad_input_gives_one_line_and_no_run(
    run, tmp_path, monkeypatch, one_cpu, flags, message
):
    monkeypatch.setattr(strategies, "create", lambda _: one_cpu)
    (tmp_path / "one.tsv").write_text("a b\tc d\tentails\ne f\tg\tentails\n")
    outcome = run("train", *flags, model=None)
    assert outcome.status != 0
    assert message in outcome.err.splitlines()[-1]
    assert not (tmp_path / "runs").exists()


def test_only_the_given_flags_are_passed_on(run, monkeypatch):
    given = []
    monkeypatch.setattr(training_commands, "train_model", given.append)
    flags = "--dataset=snli,sick --noawe --xla --export=false --dropout 0.5"
    assert run("train", *flags.split(), model="stacked").status == 0
    assert given == [
        {"model": "stacked", "dataset": ("snli", "sick"), "dropout": 0.5}
        | {"awe": False, "xla": True, "export": False}
    ]
