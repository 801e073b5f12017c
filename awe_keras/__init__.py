"""Small, fast textual entailment."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from awe_keras._utils import installs

if TYPE_CHECKING:
    from awe_keras.asymmetric_vectors import AsymmetricVectors
    from awe_keras.cascade import Cascade
    from awe_keras.checker import Checker
    from awe_keras.classifier import EntailmentClassifier
    from awe_keras.client import ServingClient
    from awe_keras.data.labels import Prediction
    from awe_keras.export.exporting import export_model

# ONNX Runtime otherwise stores an id for the device and reports to Microsoft.
# It reads this once, when it is imported, whichever module does that.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__version__ = "0.1.0"
__all__ = [
    "AsymmetricVectors",
    "Cascade",
    "Checker",
    "EntailmentClassifier",
    "Prediction",
    "ServingClient",
    "export_model",
]

_HOMES = {
    "AsymmetricVectors": "asymmetric_vectors",
    "Cascade": "cascade",
    "Checker": "checker",
    "EntailmentClassifier": "classifier",
    "Prediction": "data.labels",
    "ServingClient": "client",
    "export_model": "export.exporting",
}
_PACKAGES = ("layers", "models", "text")


def __getattr__(name: str) -> Any:
    # Loading on first use keeps TensorFlow's import out of `--help`.
    if name in _PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    if name == "export_model":
        installs.require_full("Exporting")
    if name in _HOMES:
        home = importlib.import_module(f"{__name__}.{_HOMES[name]}")
        return getattr(home, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
