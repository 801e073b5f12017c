import json
import os
import subprocess
import sys

# Stops at the import, as TensorFlow reads its settings only once, there.
_SETTINGS_AT_IMPORT = """
import json, os, sys
from awe_keras._utils import tensorflow_start
def report(event, arguments):
    if event == "import" and arguments[0] == "tensorflow":
        print(json.dumps(dict(os.environ)))
        sys.exit()
sys.addaudithook(report)
tensorflow_start.for_command()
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
