"""From text to word ids and word vectors."""

import importlib
from typing import TYPE_CHECKING, Any

from awe_keras.text.vectors.word_vectors import WordVectors

if TYPE_CHECKING:
    from awe_keras.text.tokenizer import Tokenizer

__all__ = ["Tokenizer", "WordVectors"]


def __getattr__(name: str) -> Any:
    # Word vectors need no TensorFlow, which takes seconds to import.
    if name == "Tokenizer":
        return importlib.import_module(f"{__name__}.tokenizer").Tokenizer
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
