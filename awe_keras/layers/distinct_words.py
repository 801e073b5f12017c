"""Work that is done once for each distinct word, inside `reusing_words()`."""

from collections.abc import Callable
from typing import NamedTuple

from keras import ops

from awe_keras.layers import packing, short_cuts
from awe_keras.layers.masking import Tensor


class Words(NamedTuple):
    """A batch of sentences, as a table of its distinct words.

    Attributes:
        table: `(words, dim)`.
        index: `(batch, length)`, each token's row in the table.
    """

    table: Tensor
    index: Tensor


def map_ids(function: Callable[[Tensor], Tensor], ids: Tensor) -> Tensor:
    """Returns `function(ids)`, for a function that gives each id a vector."""
    if not short_cuts.are_enabled():
        return function(ids)
    distinct, index = ops.unique(ids, sorted=False, return_inverse=True)
    words = Words(function(distinct), index)
    return short_cuts.with_source(ops.take(words.table, index, axis=0), words)


def map_vectors(function: Callable[[Tensor], Tensor], inputs: Tensor) -> Tensor:
    """Returns `function(inputs)`, for a function of the last axis alone."""
    if (words := words_of(inputs, None)) is None:
        return function(inputs)
    return ops.take(function(words.table), words.index, axis=0)


def project_words(
    inputs: Tensor, mask: Tensor, ids: Tensor | None, kernel: Tensor
) -> Tensor:
    """Multiplies `(batch, length, dim)` inputs by a `(dim, width)` kernel.

    The results at padding mean nothing.
    """
    if (words := words_of(inputs, ids)) is not None:
        return ops.take(ops.matmul(words.table, kernel), words.index, axis=0)
    return packing.unpack(ops.matmul(packing.pack(inputs, mask), kernel), mask)


def words_of(inputs: Tensor, ids: Tensor | None) -> Words | None:
    """Finds the distinct words, if `map_ids` made `inputs` or there are ids."""
    if isinstance(source := short_cuts.source_of(inputs), Words):
        return source
    if ids is None or not short_cuts.are_enabled():
        return None
    distinct, index = ops.unique(ids, sorted=False, return_inverse=True)
    # Any place of a word will do. `return_index` has no form in ONNX.
    rows = ops.cast(ops.reshape(index, (-1, 1)), "int64")
    places = ops.scatter_update(
        ops.cast(distinct, "int64"),
        rows,
        ops.arange(ops.shape(rows)[0], dtype="int64"),
    )
    tokens = ops.reshape(inputs, (-1, inputs.shape[-1]))
    return Words(ops.take(tokens, places, axis=0), index)
