"""Runs a command of `awe_keras` as an absl program."""

import sys
from collections.abc import Callable
from typing import Any

from absl import app, flags

from awe_keras._utils import console
from awe_keras._utils.settings import Setting
from awe_keras.cli import absl_flags, training_commands, training_flags


def train(model: str) -> None:
    run(
        lambda given: training_commands.train_model(given | {"model": model}),
        training_flags.of_models(model),
    )


def run(
    command: Callable[[dict[str, Any]], None], settings: dict[str, Setting]
) -> None:
    """Calls `command` with the flags that were given, and exits."""
    absl_flags.define(settings, flags.FLAGS, sys.argv[0])

    def main(_: list[str]) -> int:
        given = absl_flags.given(settings, flags.FLAGS)
        return console.run_command(lambda: command(given), settings)

    app.run(main, flags_parser=_parse)


def _parse(arguments: list[str]) -> list[str]:
    try:
        return absl_flags.parse(flags.FLAGS, arguments)
    except flags.Error as error:
        sys.exit(f"Error: {error}")
