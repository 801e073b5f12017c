"""From text to word ids and word vectors."""

import importlib
from typing import TYPE_CHECKING, Any

from awe_keras._utils import installs

if TYPE_CHECKING:
    from awe_keras.text.tokenizer import Tokenizer
    from awe_keras.text.vectors.word_vectors import WordVectors

__all__ = ["Tokenizer", "WordVectors"]

_MODULES = {"Tokenizer": "tokenizer", "WordVectors": "vectors.word_vectors"}


def __getattr__(name: str) -> Any:
    # The package's other modules need neither TensorFlow nor NumPy.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "Tokenizer":
        installs.require_full("`Tokenizer`")
    module = importlib.import_module(f"{__name__}.{_MODULES[name]}")
    return getattr(module, name)
