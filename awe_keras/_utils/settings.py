"""A setting's type, range and help, from which its check and flag are made."""

import dataclasses
import math
import typing
from collections.abc import Callable
from typing import Any


@dataclasses.dataclass(frozen=True)
class Limit:
    """Which values are allowed. `expected` ends "Expected `name` ..."."""

    expected: str
    allows: Callable[[Any], bool] = lambda value: True
    choices: tuple[str, ...] = ()


def whole(lowest: int, highest: int) -> Limit:
    return Limit(
        f"to be a whole number from {lowest} to {highest:,}",
        lambda value: lowest <= value <= highest,
    )


def between(lowest: float, highest: float) -> Limit:
    return Limit(
        f"to be a number from {lowest} to {highest}",
        lambda value: lowest <= value <= highest,
    )


def among(*choices: str) -> Limit:
    return Limit(f"among {', '.join(choices)}", choices.__contains__, choices)


RATE = Limit("to be a number from 0 to below 1", lambda value: 0 <= value < 1)
POSITIVE = Limit("to be a number above 0", lambda value: 0 < value < math.inf)
WIDTH = whole(1, 4096)

_KINDS: dict[type, tuple[Any, Limit]] = {
    bool: (bool, Limit("to be True or False")),
    int: (int, Limit("to be a whole number")),
    float: (int | float, Limit("to be a number")),
    str: (str, Limit("to be a name or a path")),
}


@dataclasses.dataclass(frozen=True)
class Setting:
    """Something that a user may set.

    Attributes:
        kind: `bool`, `int`, `float`, `str`, or `list` for a flag of names.
        help: The flag's help. A setting without help has no flag.
        optional: Whether None is allowed.
    """

    kind: type
    help: str | None = None
    limit: Limit | None = None
    optional: bool = False

    @property
    def choices(self) -> tuple[str, ...]:
        return self.limit.choices if self.limit else ()

    def checked(self, name: str, value: Any) -> Any:
        """Returns the value as a plain Python one, or raises `ValueError`."""
        if value is None and self.optional:
            return None
        if getattr(value, "shape", None) == ():  # One of NumPy's scalars.
            value = value.item()
        types, any_value = _KINDS[self.kind]
        limit = self.limit or any_value
        is_bit = self.kind is bool and type(value) is int and value in (0, 1)
        if not ((is_bit or isinstance(value, types)) and limit.allows(value)):
            raise ValueError(
                f"Expected `{name}` {limit.expected}. Received: {value!r:.60}."
            )
        return self.kind(value)


def setting(
    default: Any, help: str | None = None, limit: Limit | None = None
) -> Any:
    """Declares a dataclass's field. Its annotation gives the type."""
    return dataclasses.field(default=default, metadata={Setting: (help, limit)})


def settings_of(*groups: type) -> dict[str, Setting]:
    """Returns the fields that these dataclasses declare with `setting`."""
    found = {}
    for group in groups:
        for field in dataclasses.fields(group):
            if Setting in field.metadata:
                types: Any = typing.get_args(field.type) or [field.type]
                kind, *none = types
                help, limit = field.metadata[Setting]
                found[field.name] = Setting(kind, help, limit, bool(none))
    return found
