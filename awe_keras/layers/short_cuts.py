"""The switch for work that skips repeated words and padding.

The number of words depends on the data, which XLA and `jax.jit` cannot
compile. So layers take these short cuts only inside `reusing_words()`, and
compute the same values place by place everywhere else.
"""

import contextlib
import contextvars
from collections.abc import Iterator
from typing import Any

import keras

from awe_keras.layers.masking import Tensor

_enabled = contextvars.ContextVar("reusing_words", default=False)


@contextlib.contextmanager
def reusing_words(enabled: bool = True) -> Iterator[None]:
    """Lets layers called or traced here skip repeated words and padding."""
    token = _enabled.set(enabled)
    try:
        yield
    finally:
        _enabled.reset(token)


def are_enabled() -> bool:
    return _enabled.get()


def with_source(outputs: Tensor, source: Any) -> Tensor:
    """Notes on a padded batch which smaller table it was gathered from.

    The next layer can then work on that table. If no layer reads the padded
    batch itself, TensorFlow drops the step that makes it.
    """
    # Other backends' tensors take no attributes, or can change in place.
    if keras.backend.backend() == "tensorflow":
        outputs.awe_keras_source = source
    return outputs


def source_of(inputs: Tensor) -> Any:
    """Returns what `with_source` noted, or None."""
    return getattr(inputs, "awe_keras_source", None) if are_enabled() else None
