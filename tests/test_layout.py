"""What predicting loads. `lint-imports` checks the direction of imports."""

import subprocess
import sys

from tests import tiny

_PREDICT = """
import sys
from awe_keras import EntailmentClassifier
EntailmentClassifier.load("general").predict("A dog runs.", "A dog moves.")
print(*sys.modules)
"""
_HELP = """
import atexit, sys
from awe_keras.cli import program
atexit.register(lambda: print(*sys.modules))
program.main(["--help"])
"""
_BETWEEN_THE_LINES = ("training", "export", "models", "layers")
# These need TensorFlow, and are imported only when they are used.
_ADAPTERS = (
    "text.tokenizer",
    "inference.serving.grpc_transport",
)


def _loaded_by(program):
    command = [sys.executable, "-c", program]
    return subprocess.check_output(command, text=True, cwd=tiny.ROOT).split()


def test_a_preset_answers_without_tensorflow_or_training():
    loaded = _loaded_by(_PREDICT)
    assert "awe_keras.inference.engine" in loaded
    heavy = [f"awe_keras.{name}" for name in _BETWEEN_THE_LINES]
    assert not {*heavy, "tensorflow", "keras", "scipy", "onnx"} & set(loaded)


def test_help_imports_neither_engine():
    loaded = _loaded_by(_HELP)
    assert "awe_keras.cli.predict" in loaded
    assert not {"tensorflow", "onnxruntime"} & set(loaded)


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
