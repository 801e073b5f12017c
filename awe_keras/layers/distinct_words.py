"""Work done once for each distinct word, and not at all for padding.

The number of words depends on the data, which XLA and `jax.jit` cannot
compile. So layers take these short cuts only inside `reusing_words()`, and
compute the same values place by place everywhere else.
"""

import contextlib
import contextvars
import math
from collections.abc import Callable, Iterator

import keras
import numpy as np
from keras import ops

from awe_keras.layers.masking import Tensor, zero_padding

_reusing = contextvars.ContextVar("reusing_words", default=False)


@contextlib.contextmanager
def reusing_words(enabled: bool = True) -> Iterator[None]:
    """Lets layers called or traced here skip repeated words and padding."""
    token = _reusing.set(enabled)
    try:
        yield
    finally:
        _reusing.reset(token)


def map_words(function: Callable[[Tensor], Tensor], ids: Tensor) -> Tensor:
    """Returns `function(ids)`, for a function that gives each id a vector."""
    if not _reusing.get():
        return function(ids)
    distinct, index = ops.unique(ids, sorted=False, return_inverse=True)
    return ops.take(function(distinct), index, axis=0)


def map_tokens(
    function: Callable[..., Tensor], mask: Tensor, *inputs: Tensor
) -> Tensor:
    """Applies a function of `(tokens, dim)` rows. Padding gets zeros."""
    if _reusing.get():
        places, index = _real_places(mask)
        rows = function(*(ops.take(_rows(x), places, axis=0) for x in inputs))
        return ops.take(ops.pad(rows, [[1, 0], [0, 0]]), index, axis=0)
    rows = function(*map(_rows, inputs))
    outputs = ops.reshape(rows, (*ops.shape(mask), rows.shape[-1]))
    return zero_padding(outputs, mask)


def project_words(inputs: Tensor, ids: Tensor | None, kernel: Tensor) -> Tensor:
    """Multiplies `(batch, length, dim)` inputs by a `(dim, width)` kernel."""
    if ids is None or not _reusing.get():
        rows = ops.matmul(_rows(inputs), kernel)
        return ops.reshape(rows, (*ops.shape(inputs)[:2], kernel.shape[-1]))
    table, index = _word_table(inputs, ids)
    return ops.take(ops.matmul(table, kernel), index, axis=0)


def convolve_words(
    inputs: Tensor,
    mask: Tensor,
    ids: Tensor | None,
    kernel: Tensor,
    weights: Tensor | None = None,
) -> Tensor:
    """The "same" convolution of `inputs * weights`, with zeros at padding.

    See `convolve_table` for the shapes of `kernel` and `weights`.
    """
    if _reusing.get():
        if ids is None:
            places, index = _real_places(mask)
            table = ops.take(_rows(inputs), places, axis=0)
        else:
            table, index = _word_table(inputs, ids)
            index = ops.where(mask, index + 1, 0)
        table = ops.pad(table, [[1, 0], [0, 0]])
        return convolve_table(table, index, kernel, weights)
    dim, size, filters = kernel.shape
    scales = ops.cast(mask, inputs.dtype)
    if weights is not None:
        scales = scales * weights
    products = project_words(
        inputs * ops.expand_dims(scales, -1),
        None,
        ops.reshape(kernel, (dim, size * filters)),
    )
    padded = ops.pad(products, [[0, 0], _margins(size), [0, 0]])
    # Unlike indexing, `ops.slice` has a cheap gradient.
    shape = (*ops.shape(inputs)[:2], filters)
    terms = [
        ops.slice(padded, (0, offset, offset * filters), shape)
        for offset in range(size)
    ]
    return sum(terms[1:], terms[0])


def _rows(inputs: Tensor) -> Tensor:
    return ops.reshape(inputs, (-1, inputs.shape[-1]))


def _real_places(mask: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the real tokens' rows, and numbers them from 1; padding is 0."""
    flat = ops.reshape(mask, (-1,))
    counts = ops.cast(flat, "int32")
    index = ops.reshape(ops.cumsum(counts) * counts, ops.shape(mask))
    return ops.nonzero(flat)[0], index


def _word_table(inputs: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
    """Returns one row for each distinct id, and each token's row."""
    distinct, index = ops.unique(ids, sorted=False, return_inverse=True)
    # Any place of a word will do. `return_index` has no form in ONNX.
    rows = ops.cast(ops.reshape(index, (-1, 1)), "int64")
    places = ops.scatter_update(
        ops.cast(distinct, "int64"),
        rows,
        ops.arange(ops.shape(rows)[0], dtype="int64"),
    )
    return ops.take(_rows(inputs), places, axis=0), index


def convolve_table(
    table: Tensor, index: Tensor, kernel: Tensor, weights: Tensor | None = None
) -> Tensor:
    """The "same" convolution of `table[index] * weights`.

    Multiplying the table by the kernel first costs one product a table row,
    not one a token.

    Args:
        table: `(rows, dim)`, with zeros in row 0.
        index: `(batch, length)`.
        kernel: `(dim, kernel_size, filters)`, so that one product and one
            gather serve all offsets.
        weights: `(batch, length)`, or None for ones.
    """
    dim, size, filters = kernel.shape
    products = ops.matmul(table, ops.reshape(kernel, (dim, size * filters)))
    offsets = np.arange(size, dtype="int32")[:, None, None]
    rows = ops.stack(windows(index * size, size)) + offsets
    terms = ops.take(ops.reshape(products, (-1, filters)), rows, axis=0)
    if weights is not None:
        terms = terms * ops.expand_dims(ops.stack(windows(weights, size)), -1)
    # Faster than `ops.sum` over that axis.
    first, *others = ops.unstack(terms, size)
    return sum(others, first)


def windows(values: Tensor, size: int) -> list[Tensor]:
    """What each position of `(batch, length, ...)` sees at each offset.

    Past the ends it sees zeros.
    """
    widths = [[0, 0]] * len(values.shape)
    widths[1] = _margins(size)
    padded = ops.pad(values, widths)
    return [
        padded[:, start : (start - size + 1) or None] for start in range(size)
    ]


def _margins(size: int) -> list[int]:
    return [(size - 1) // 2, size // 2]


def add_table_kernel(
    layer: keras.Layer, name: str, dim: int | None, size: int, filters: int
) -> keras.Variable:
    """Adds a kernel for `convolve_table`, initialised like a `Conv1D`'s."""
    if dim is None:
        raise ValueError("Expected `inputs` of a known width. Received: None.")
    limit = math.sqrt(6 / (size * (dim + filters)))
    return layer.add_weight(
        name=name,
        shape=(dim, size, filters),
        initializer=keras.initializers.RandomUniform(-limit, limit),
    )
