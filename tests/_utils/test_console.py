import json
import os
import subprocess
import sys

import pytest

from awe_keras._utils import console

# Stops at the import, as TensorFlow reads its settings only once, there.
_SETTINGS_AT_IMPORT = """
import json, os, sys
from awe_keras._utils import console
def report(event, arguments):
    if event == "import" and arguments[0] == "tensorflow":
        print(json.dumps(dict(os.environ)))
        sys.exit()
sys.addaudithook(report)
console.start_tensorflow()
"""


def settings_at_import(**given):
    kept = {k: v for k, v in os.environ.items() if not k.startswith("TF_")}
    command = [sys.executable, "-c", _SETTINGS_AT_IMPORT]
    return json.loads(subprocess.check_output(command, env=kept | given))


def test_commands_tune_tensorflow_before_it_is_imported():
    settings = settings_at_import()
    assert settings["TF_ENABLE_ONEDNN_OPTS"] == "0"
    assert settings["TF_CPU_ALLOCATOR_USE_BFC"] == "true"


def test_the_users_own_settings_win():
    given = {"TF_ENABLE_ONEDNN_OPTS": "1", "TF_NUM_INTRAOP_THREADS": "37"}
    assert given.items() <= settings_at_import(**given).items()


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
