"""Programs that were written against a release must keep working.

`golden/public_names.txt` and `golden/flags.txt` record what they may use. Add
to them freely. Change what a release had only where users gain, and give the
step in docs/upgrading.md.
"""

import importlib
import inspect
import pkgutil
import re
import subprocess
import sys

import pytest

from awe_keras.cli import training_flags
from tests import tiny


def _recorded(file_name):
    lines = (tiny.GOLDEN / file_name).read_text(encoding="utf-8").splitlines()
    entries = (line.partition(":") for line in lines)
    return {name: words.split() for name, _, words in entries}


NAMES = _recorded("public_names.txt")
FLAGS = _recorded("flags.txt")


def _arguments(function):
    """Optional ones end in `=`, and `*` comes before keyword-only ones."""
    found = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in found:
            found.append("*")
        if each.kind is each.VAR_KEYWORD:
            found.append("**")
        elif each.name != "self":
            found.append(each.name + "=" * (each.default is not each.empty))
    return found


def _flags(command, help="--help"):
    shown = subprocess.run(
        [sys.executable, "-m", *command.split(), help],
        capture_output=True,
        text=True,
        cwd=tiny.ROOT,
        check=False,  # absl exits with 1 after its help.
    ).stdout
    return set(re.findall(r"^  --(?:\[no\])?(\w+)", shown, re.M))


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_has_its_recorded_arguments(name):
    path, _, member = name.removesuffix("()").rpartition(".")
    owner = pkgutil.resolve_name(f"awe_keras.{path}".rstrip("."))
    if name.endswith("()"):
        assert _arguments(getattr(owner, member)) == NAMES[name]
    else:
        assert member in [*dir(owner), *getattr(owner, "__annotations__", ())]


@pytest.mark.parametrize("package", ["", "layers.", "models.", "text."])
def test_every_exported_name_is_recorded(package):
    module = importlib.import_module(f"awe_keras.{package}".rstrip("."))
    for name in module.__all__:
        assert any(re.match(rf"{package}{name}\b", each) for each in NAMES)


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_has_its_recorded_flags(command):
    research = training_flags.RESEARCH.intersection(FLAGS[command])
    assert _flags(command) == set(FLAGS[command]) - research
    assert not research or research <= _flags(command, "--helpfull")
