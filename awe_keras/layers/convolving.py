"""The "same" convolution of a padded batch, in which padding counts as zeros.

Each function returns packed rows, `(tokens, width)`; see `packing`. A kernel is
`(dim, kernel_size, filters)`, so that one product serves all its offsets.
"""

import math

import keras
import numpy as np
from keras import ops

from awe_keras.layers import distinct_words, packing, short_cuts
from awe_keras.layers.masking import Tensor


def add_kernel(
    layer: keras.Layer, name: str, dim: int | None, size: int, filters: int
) -> keras.Variable:
    """Adds a kernel to a layer, initialised like a `Conv1D`'s."""
    if dim is None:
        raise ValueError("Expected `inputs` of a known width. Received: None.")
    limit = math.sqrt(6 / (size * (dim + filters)))
    return layer.add_weight(
        name=name,
        shape=(dim, size, filters),
        initializer=keras.initializers.RandomUniform(-limit, limit),
    )


def convolve(
    inputs: Tensor,
    mask: Tensor,
    ids: Tensor | None,
    kernel: Tensor,
    weights: Tensor | None = None,
) -> Tensor:
    """Convolves `inputs`, each scaled by its `(batch, length)` weight."""
    if (words := distinct_words.words_of(inputs, ids)) is not None:
        return convolve_table(words.table, words.index, mask, kernel, weights)
    if weights is not None:
        inputs = inputs * ops.expand_dims(weights, -1)
    dim, size, filters = kernel.shape
    if short_cuts.are_enabled():
        by_offset = ops.reshape(ops.transpose(kernel, (1, 0, 2)), (-1, filters))
        return ops.matmul(windows(inputs, mask, size), by_offset)
    # Products are shifted here, as they are usually narrower than the inputs.
    products = ops.matmul(
        packing.pack(inputs, mask), ops.reshape(kernel, (dim, size * filters))
    )
    padded = _with_margins(packing.unpack(products, mask), size)
    # Unlike indexing, `ops.slice` has a cheap gradient.
    shape = (*ops.shape(inputs)[:2], filters)
    terms = [
        ops.slice(padded, (0, offset, offset * filters), shape)
        for offset in range(size)
    ]
    return packing.pack(sum(terms[1:], terms[0]), mask)


def convolve_table(
    table: Tensor,
    index: Tensor,
    mask: Tensor,
    kernel: Tensor,
    weights: Tensor | None = None,
) -> Tensor:
    """Convolves `table[index]`, for a table of `(rows, dim)`.

    The table is multiplied by the kernel first, which costs one product for
    each of its rows and not one for each token.
    """
    dim, size, filters = kernel.shape
    products = ops.matmul(
        packing.with_row_0(table), ops.reshape(kernel, (dim, size * filters))
    )
    products = ops.reshape(products, (-1, filters))
    first_rows = _neighbours((packing.pack(index, mask) + 1) * size, mask, size)
    rows = first_rows + np.arange(size, dtype="int32")[:, None]
    # One gather for all offsets would have to be split again, which copies it.
    terms = [
        ops.take(products, each, axis=0) for each in ops.unstack(rows, size)
    ]
    if weights is not None:
        scales = _neighbours(packing.pack(weights, mask), mask, size)
        terms = [
            term * ops.expand_dims(scale, 1)
            for term, scale in zip(
                terms, ops.unstack(scales, size), strict=True
            )
        ]
    return sum(terms[1:], terms[0])


def windows(inputs: Tensor, mask: Tensor, size: int) -> Tensor:
    """Joins the vectors in each token's window: `(tokens, size * dim)`."""
    rows = packing.with_row_0(packing.pack(inputs, mask))
    numbers = ops.transpose(_neighbour_numbers(mask, size))
    joined = ops.take(rows, numbers, axis=0)
    return ops.reshape(joined, (-1, size * inputs.shape[-1]))


def _neighbours(values: Tensor, mask: Tensor, size: int) -> Tensor:
    """The packed values in each token's window: `(size, tokens)`."""
    numbers = _neighbour_numbers(mask, size)
    return ops.take(packing.with_row_0(values), numbers, axis=0)


def _neighbour_numbers(mask: Tensor, size: int) -> Tensor:
    """The `row_numbers` in each token's window: `(size, tokens)`."""
    numbers = _with_margins(packing.row_numbers(mask), size)
    shifted = [
        numbers[:, start : (start - size + 1) or None] for start in range(size)
    ]
    return ops.transpose(packing.pack(ops.stack(shifted, axis=-1), mask))


def _with_margins(values: Tensor, size: int) -> Tensor:
    """Adds the zeros that a window sees past the ends of a sentence."""
    widths = [[0, 0]] * len(values.shape)
    widths[1] = [(size - 1) // 2, size // 2]
    return ops.pad(values, widths)
