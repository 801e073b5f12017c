"""What predicting loads. `lint-imports` checks the direction of imports."""

import subprocess
import sys

import pytest

from tests import tiny

_PREDICT = """
import sys
from awe_keras import EntailmentClassifier
EntailmentClassifier.load("general").predict("A dog runs.", "A dog moves.")
print(*sys.modules)
"""
_BETWEEN_THE_LINES = ("training", "export", "models", "layers")
# These need TensorFlow, and are imported only when they are used.
_ADAPTERS = (
    "text.tokenizer",
    "inference.serving.grpc_transport",
    "applications.check.windows",
)


def _loaded_by(program):
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, text=True, cwd=tiny.ROOT).split()


@pytest.mark.slow
def test_predicting_loads_nothing_that_trains():
    loaded = _loaded_by(_PREDICT)
    assert "awe_keras.inference.engine" in loaded
    assert not [n for n in loaded if n.startswith("awe_keras.training")]


def test_only_the_packages_between_the_lines_import_tensorflow():
    package = tiny.ROOT / "awe_keras"
    names = [
        ".".join(path.relative_to(package).with_suffix("").parts)
        for path in package.rglob("*.py")
    ]
    imports = [
        f"import awe_keras.{name.removesuffix('.__init__')}"
        for name in names
        if not name.startswith((*_BETWEEN_THE_LINES, *_ADAPTERS, "__"))
    ]
    loaded = _loaded_by(
        "\n".join([*imports, "import sys; print(*sys.modules)"])
    )
    assert "awe_keras.classifier" in loaded
    assert not {"tensorflow", "keras"} & set(loaded)
