"""Says which facts of the sources agree with a fact of a claim."""

import bisect
from collections.abc import Iterable
from typing import NamedTuple

from awe_keras.applications.check.facts import amounts, units
from awe_keras.applications.check.facts.fact import Bound, Fact, Kind, Value

# A rounded number may differ from the true one by at most this share.
_LARGEST_ROUNDING = 0.3


class Stated(NamedTuple):
    """A fact of the sources, and the number of the statement that has it."""

    place: int
    fact: Fact


class FactIndex:
    """The facts of some sources, by their values."""

    def __init__(self, facts: Iterable[Stated]) -> None:
        self._by_value: dict[Value, list[Stated]] = {}
        # A statement that repeats a fact counts once.
        distinct = {(s.place, s.fact.values, s.fact.bound): s for s in facts}
        for each in distinct.values():
            for value in _offered(each.fact):
                self._by_value.setdefault(value, []).append(each)
        self._numbers = sorted(
            value for value in self._by_value if not isinstance(value[1], str)
        )

    def equal_to(self, fact: Fact) -> list[Stated]:
        """Returns the facts with this value, in any spelling or bound."""
        return [
            each
            for value in fact.values
            for each in self._by_value.get(value, ())
        ]

    def rounded_by(self, fact: Fact, bound: Bound) -> list[Stated]:
        """Returns the amounts that this fact is a rounding of.

        With the bound ABOUT, 97 is a rounding of 97.26.
        """
        if fact.kind is not Kind.AMOUNT or bound is Bound.EXACT:
            return []
        step = min(fact.precision, _LARGEST_ROUNDING)
        below, above = {
            Bound.ABOUT: (step / 2, step / 2),
            Bound.NEARLY: (step, 0),
            Bound.BELOW: (step, 0),
            Bound.ABOVE: (0, step),
        }[bound]
        found = []
        for dimension, value in fact.values:
            number, size = float(value), abs(float(value))
            least = dimension, number - below * size
            most = dimension, number + above * size
            first = bisect.bisect_left(self._numbers, least)
            for near in self._numbers[
                first : bisect.bisect(self._numbers, most)
            ]:
                found += self._by_value[near]
        # "Up to 20" does not support "up to 25": that is a limit, not a count.
        return [
            each
            for each in found
            if each.fact.kind is Kind.AMOUNT
            and each.fact.bound in (Bound.EXACT, Bound.ABOUT)
        ]

    def agreeing_with(self, fact: Fact) -> list[Stated]:
        return self.equal_to(fact) or self.rounded_by(fact, fact.bound)


def are_rivals(claimed: Fact, stated: Fact) -> bool:
    """Whether two facts measure the same sort of thing."""
    families = [units.family(each.values[0][0]) for each in (claimed, stated)]
    return families[0] == families[1]


def is_miscopied(claimed: Fact, stated: Fact) -> bool:
    """Whether a claimed amount has the digits of a stated one.

    Call it only for an amount that no source agrees with. The same digits then
    show that its unit, scale or currency was changed, as in 5 g for 5 mg.
    """
    return (
        claimed.kind is stated.kind is Kind.AMOUNT
        and claimed.digits == stated.digits
        and are_rivals(claimed, stated)
        # A source's bare 5 may mean 5 million, if its table's heading says so.
        and (
            stated.values[0][0] != amounts.NUMBER
            or stated.values[0][1] != stated.digits
        )
    )


def _offered(fact: Fact) -> set[Value]:
    """Returns the values by which a claim can find this fact of a source.

    UNITLESS is left out of its own values, or 5 kg would support 5 m.
    """
    own = {each for each in fact.values if each[0] != amounts.UNITLESS}
    return own.union(fact.implied)
