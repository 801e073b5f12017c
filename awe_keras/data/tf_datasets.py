"""The rows of a `tf.data.Dataset`, read without importing TensorFlow."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

_INFINITE = -1  # `tf.data.INFINITE_CARDINALITY`.


def rows_of(dataset: Any) -> Iterator[Any]:
    """Yields a dict or a sequence for each pair, whether or not in batches."""
    if dataset.cardinality() == _INFINITE:
        raise ValueError(
            "The data set never ends. Leave out `.repeat()`, as training goes "
            "through the pairs once for each epoch."
        )
    for element in map(_flat, dataset.as_numpy_iterator()):
        if isinstance(element, np.ndarray):
            yield from np.atleast_2d(element)
        elif isinstance(element, Mapping):
            columns = map(np.atleast_1d, element.values())
            for cells in zip(*columns, strict=True):
                yield dict(zip(element, cells, strict=True))
        elif isinstance(element, tuple):
            yield from zip(*map(np.atleast_1d, element), strict=True)
        else:
            yield element


def _flat(element: Any) -> Any:
    """Joins the `(inputs, label)` that Keras's `fit` takes, and keeps names."""
    if hasattr(element, "_asdict"):
        return element._asdict()
    match element:
        case ({**inputs}, label):
            return inputs | {"label": label}
        case ((premise, hypothesis), label):
            return premise, hypothesis, label
    return element
