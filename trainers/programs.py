"""Runs a command of `awe_keras` as an absl program."""

import sys
from collections.abc import Callable
from typing import Any

from absl import app, flags

from awe_keras._utils import console
from awe_keras._utils.settings import Setting
from awe_keras.cli import training_commands, training_flags

_DEFINERS: dict[type, Callable[..., Any]] = {
    bool: flags.DEFINE_bool,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    str: flags.DEFINE_string,
    list: flags.DEFINE_list,
}


def train(model: str) -> None:
    run(
        lambda given: training_commands.train_model(given | {"model": model}),
        training_flags.of_models(model),
    )


def run(
    command: Callable[[dict[str, Any]], None], settings: dict[str, Setting]
) -> None:
    """Calls `command` with the flags that were given, and exits."""
    # --help lists only the main program's flags.
    owner: dict[str, Any] = {"module_name": sys.argv[0]}
    for name, setting in settings.items():
        if setting.choices:
            flags.DEFINE_enum(
                name, None, setting.choices, setting.help, **owner
            )
        else:
            _DEFINERS[setting.kind](name, None, setting.help, **owner)

    def main(_: list[str]) -> int:
        given = {
            name: tuple(value) if isinstance(value, list) else value
            for name in settings
            if (value := flags.FLAGS[name].value) is not None
        }
        return console.run_command(lambda: command(given), settings)

    app.run(main, flags_parser=_parse)


def _parse(arguments: list[str]) -> list[str]:
    try:
        rest = flags.FLAGS(arguments)
    except flags.Error as error:
        sys.exit(f"Error: {error}")
    if len(rest) > 1:
        sys.exit(f"Error: expected only --flag=value. Received: {rest[1]!r}.")
    return rest
