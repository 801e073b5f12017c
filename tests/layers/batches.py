"""Seeded arrays for a batch of sentence pairs, described by their axes.

A kind is a string with a letter an axis: `b` is the batch, `p` and `h` are the
premise's and the hypothesis's length, and `WIDTHS` has the others. `ids:bp`
gives word ids and `mask:bp` a mask; the rest are floats.
"""

import dataclasses
import zlib

import numpy as np

WIDTHS = {"d": 6, "a": 7}
# Few, so that words repeat. The last two are beyond the tables under test.
WORD_IDS = np.array([1, 2, 5, 8, 9, 70_001], "int32")
_MOST = {"b": 8, "p": 8, "h": 8} | WIDTHS


@dataclasses.dataclass(frozen=True)
class Batch:
    """A row's real values depend only on its number, in `rows`."""

    premise_lengths: tuple[int, ...] = (5, 2, 4)
    hypothesis_lengths: tuple[int, ...] = (2, 4, 1)
    rows: tuple[int, ...] = tuple(range(8))
    before: int = 0
    after: int = 0
    noise: float = 1.0

    def __len__(self):
        return len(self.premise_lengths)

    def alone(self, row):
        return Batch(
            (self.premise_lengths[row],),
            (self.hypothesis_lengths[row],),
            rows=(row,),
        )

    def real_part(self, row, axes):
        """Indexes a row's real values in an array that starts with `axes`."""
        lengths = {"p": self.premise_lengths, "h": self.hypothesis_lengths}
        return row, *(
            slice(self.before, self.before + lengths[axis][row])
            for axis in axes
            if axis in lengths
        )

    def mask(self, axes):
        mask = np.zeros(self._shape(axes), bool)
        for row in range(len(self)):
            mask[self.real_part(row, axes)] = True
        return mask

    def array(self, name, kind):
        family, _, axes = kind.rpartition(":")
        if family == "mask":
            return self.mask(axes)
        shape = self._shape(axes)
        if family == "ids":
            values, array = _word_ids(axes), np.zeros(shape, "int32")
        else:
            values = _floats(name, axes)
            noise = np.random.RandomState(0).uniform(-1, 1, shape)
            array = (self.noise * noise).astype("float32")
        for row in range(len(self)):
            part = self.real_part(row, axes)
            corner = tuple(map(slice, array[part].shape))
            array[part] = values[self.rows[row]][corner]
        return array

    def _shape(self, axes):
        padding = self.before + self.after
        sizes = WIDTHS | {
            "b": len(self),
            "p": max(self.premise_lengths) + padding,
            "h": max(self.hypothesis_lengths) + padding,
        }
        return tuple(sizes[axis] for axis in axes)


def _random(name):
    return np.random.RandomState(zlib.crc32(name.encode()))


def _word_ids(axes):
    return _random(axes).choice(WORD_IDS, [_MOST[axis] for axis in axes])


def _floats(name, axes):
    if axes in ("bpd", "bhd"):  # Equal ids have equal vectors.
        table = _random(name).uniform(-1, 1, (len(WORD_IDS), WIDTHS["d"]))
        return table[np.searchsorted(WORD_IDS, _word_ids(axes[:2]))]
    return _random(name).uniform(-1, 1, [_MOST[axis] for axis in axes])
