"""Parses the command line, and runs the command that it names."""

import argparse
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import awe_keras
from awe_keras._utils import console, terminal
from awe_keras.cli import (
    check,
    evaluate,
    explain,
    export,
    predict,
    rank,
    train,
    words,
)

_COMMANDS = (predict, evaluate, explain, rank, check, words, train, export)
_EXIT_WRONG_FLAG = 2
_LONGEST_FLAG_ERROR = 300


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status. `--help` and wrong flags exit at once."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    flags = _parser().parse_args(arguments)
    return console.run_command(lambda: flags.run(flags), vars(flags))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        cause = terminal.printable(message, _LONGEST_FLAG_ERROR)
        self.exit(_EXIT_WRONG_FLAG, f"Error: {cause}. See --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="awe-keras",
        description="Says whether a premise implies a hypothesis.",
        epilog="Each command has its own --help.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "--version", action="version", version=awe_keras.__version__
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in _COMMANDS:
        description = module.__doc__ or ""
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=description.partition("\n")[0],
            description=description,
            allow_abbrev=False,
        )
        module.add_flags(command)
        command.set_defaults(run=module.run)
    return parser
