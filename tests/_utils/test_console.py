import pytest

from awe_keras._utils import console


@pytest.mark.parametrize(
    ("message", "worded"),
    [
        ("Choose `output_dir`.", "Choose --output_dir."),
        (
            "Pass `force=True` or `awe=False`.",
            "Pass --force_export or --noawe.",
        ),
        ('`label_map={"e": "yes", "n": "no"}`', "--label_map=e=yes,n=no"),
        ('Try `label_names=("a", "b")`.', "Try --label_names=a,b."),
        (
            "The `sample` set has no `dev=1`.",
            "The `sample` set has no `dev=1`.",
        ),
    ],
)
def test_arguments_are_worded_as_the_commands_flags(message, worded):
    flags = ["output_dir", "force_export", "awe", "label_names", "label_map"]
    assert console.worded_as_flags(message, flags) == worded


def test_an_unexpected_error_offers_its_traceback(capsys, monkeypatch):
    def command():
        return {}["gone"]

    assert console.run_command(command) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "KeyError: 'gone'" in line and "AWE_KERAS_TRACEBACK=1" in line
    monkeypatch.setenv("AWE_KERAS_TRACEBACK", "1")
    with pytest.raises(KeyError):
        console.run_command(command)
