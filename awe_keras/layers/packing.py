"""Turns a padded batch into one row for each real token, and back.

Outside `reusing_words()` the padding keeps its rows, so that no shape depends
on the data.
"""

from typing import NamedTuple

from keras import ops

from awe_keras.layers import short_cuts
from awe_keras.layers.masking import Tensor


class _Packed(NamedTuple):
    rows: Tensor
    mask: Tensor


def pack(inputs: Tensor, mask: Tensor) -> Tensor:
    """Returns the entries of `inputs` at which `mask` is true, as rows.

    The mask covers the first axes. For a mask of `(batch, length)`, inputs of
    `(batch, length, dim)` become `(tokens, dim)`.
    """
    source = short_cuts.source_of(inputs)
    if isinstance(source, _Packed) and source.mask is mask:
        return source.rows
    if len(mask.shape) > 1:
        inputs = ops.reshape(inputs, (-1, *inputs.shape[len(mask.shape) :]))
        mask = ops.reshape(mask, (-1,))
    if not short_cuts.are_enabled():
        return inputs
    return ops.take(inputs, ops.nonzero(mask)[0], axis=0)


def unpack(rows: Tensor, mask: Tensor) -> Tensor:
    """The reverse of `pack`. It gives zeros where the mask is false."""
    if short_cuts.are_enabled():
        outputs = ops.take(with_row_0(rows), row_numbers(mask), axis=0)
        return short_cuts.with_source(outputs, _Packed(rows, mask))
    is_real = ops.cast(mask, rows.dtype)
    rows = rows * ops.reshape(is_real, (-1, *[1] * (len(rows.shape) - 1)))
    return ops.reshape(rows, (*ops.shape(mask), *ops.shape(rows)[1:]))


def with_row_0(rows: Tensor) -> Tensor:
    """Puts a row of zeros before the others, for padding to look up."""
    return ops.pad(rows, [[1, 0]] + [[0, 0]] * (len(rows.shape) - 1))


def row_numbers(mask: Tensor) -> Tensor:
    """Each token's row among the packed ones, counted from 1. Padding has 0."""
    is_real = ops.cast(mask, "int32")
    has_row = is_real if short_cuts.are_enabled() else ops.ones_like(is_real)
    if len(mask.shape) == 1:
        return ops.cumsum(has_row, 0) * is_real
    counts = ops.sum(has_row, axis=1, keepdims=True)
    in_earlier_sentences = ops.cumsum(counts, 0) - counts
    return (in_earlier_sentences + ops.cumsum(has_row, 1)) * is_real
