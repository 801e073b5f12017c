"""Divides pairs into chunks that waste little work on padding."""

from collections.abc import Iterator

import numpy as np

# Work is counted in tokens. This many pairs of tokens cost as much as one.
_PAIRS_A_TOKEN = 16
# The fixed cost of one more run of the graph.
_RUN = 700
# The most work in a chunk. More would not fit in the CPU's cache.
_LARGEST = 4500
# A chunk with less work than this is not worth a thread of its own.
_SMALLEST = 500


def chunks_of(lengths: np.ndarray, cores: int = 1) -> Iterator[np.ndarray]:
    """Yields the rows of each chunk, given `(pairs, 2)` lengths in tokens.

    >>> lengths = np.array([[5, 4], [120, 90], [6, 3], [4, 4]])
    >>> sorted(sorted(rows.tolist()) for rows in chunks_of(lengths))
    [[0, 2, 3], [1]]
    """
    waiting = [np.arange(len(lengths))] if len(lengths) else []
    largest = _LARGEST
    if len(lengths) > 1 and cores > 1:  # Each core should get a share.
        largest = np.clip(1.2 * _work(lengths)[-1] / cores, _SMALLEST, largest)
    while waiting:
        rows = waiting.pop()
        if len(rows) > 1 and (parts := _divided(lengths[rows], largest)):
            waiting += [rows[part] for part in parts]
        else:
            yield rows


def _divided(lengths: np.ndarray, largest: float) -> list[np.ndarray]:
    """Cuts the rows in two, by the length of either sentence, if that pays."""
    cuts = []
    for keys in (lengths.T, lengths.T[::-1]):
        order = np.lexsort(keys)
        before, after = (_work(lengths[o]) for o in (order, order[::-1]))
        costs = before[:-1] + after[-2::-1]
        cuts.append((costs.min(), costs.argmin() + 1, order))
    cost, place, order = min(cuts, key=lambda cut: cut[0])
    whole = before[-1]
    if cost + _RUN >= whole:
        if whole <= largest:
            return []
        place = len(order) // 2
    return [order[:place], order[place:]]


def _work(lengths: np.ndarray) -> np.ndarray:
    """The cost of a chunk of the first row, of the first two, and so on."""
    first, second = np.maximum.accumulate(lengths).clip(1).T
    rows = np.arange(1, len(lengths) + 1)
    return rows * (first + second + first * second / _PAIRS_A_TOKEN)
