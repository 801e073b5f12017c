"""What every kind of exact fact has in common."""

import enum
from typing import NamedTuple

# What is measured, such as "mass" or "date", and its value in a standard form.
Value = tuple[str, float | str]


class Kind(enum.Enum):
    AMOUNT = "amount"
    DATE = "date"
    TIME = "time"
    ADDRESS = "link"


class Bound(enum.Enum):
    """How the true value relates to the written one."""

    EXACT = enum.auto()
    ABOUT = enum.auto()
    NEARLY = enum.auto()
    ABOVE = enum.auto()  # Also "at least".
    BELOW = enum.auto()  # Also "at most".


class Fact(NamedTuple):
    """An exact fact, at `start:end` of a statement's wording.

    Attributes:
        spelling: One plain way to write it, which the network reads.
        values: What it may mean. "5 pounds" is a mass or a sum of money.
        implied: Other values that it supports when it is in a source. For
            example, "3 May 2020" supports a claim's "May 2020".
        digits: The number as it was written, before any scale or unit.
        precision: The step to which the number was rounded, as a share of it.
    """

    start: int
    end: int
    kind: Kind
    spelling: str
    values: tuple[Value, ...]
    implied: tuple[Value, ...] = ()
    bound: Bound = Bound.EXACT
    digits: float = 0.0
    precision: float = 0.0
