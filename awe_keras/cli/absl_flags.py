"""The absl flags of the trainers and of `awe-keras train`."""

from collections.abc import Callable
from typing import Any

from absl import flags

from awe_keras._utils.settings import Setting
from awe_keras.cli import training_flags

# absl's --help lists only the main program's flags. A flag that is defined
# under this other heading shows only in --helpfull.
_RESEARCH = "Flags for research"
_DEFINERS: dict[type, Callable[..., Any]] = {
    bool: flags.DEFINE_bool,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    str: flags.DEFINE_string,
    list: flags.DEFINE_list,
}


def define(
    settings: dict[str, Setting], values: flags.FlagValues, program: str
) -> None:
    """Gives each setting a flag, which is None unless it is given."""
    for name, setting in settings.items():
        heading = _RESEARCH if name in training_flags.RESEARCH else program
        owner: dict[str, Any] = {"flag_values": values, "module_name": heading}
        if setting.choices:
            flags.DEFINE_enum(
                name, None, setting.choices, setting.help, **owner
            )
        else:
            _DEFINERS[setting.kind](name, None, setting.help, **owner)


def parse(values: flags.FlagValues, arguments: list[str]) -> list[str]:
    """Reads the flags after the program's name, or raises `flags.Error`."""
    rest = values(arguments)
    if len(rest) > 1:
        raise flags.Error(f"expected only --flag=value, not {rest[1]!r}")
    return rest


def given(
    settings: dict[str, Setting], values: flags.FlagValues
) -> dict[str, Any]:
    return {
        name: tuple(value) if isinstance(value, list) else value
        for name in settings
        if (value := values[name].value) is not None
    }
