"""Train or fine-tune a model, score it and export it.

The same command goes on where it stopped.
"""

import argparse
import os
import sys

from awe_keras._utils.settings import Setting
from awe_keras.cli import training_commands, training_flags
from awe_keras.models import registry

_FLAGS = training_flags.of_models(*registry.MODELS)
_SWITCHES = {"true": True, "false": False, "1": True, "0": False}


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        help=f"{', '.join(registry.MODELS)}, or a builder of your own as "
        "my_module:build. Default: that of --init_from, else deiste.",
    )
    for name, setting in _FLAGS.items():
        _add(parser, name, setting)


def run(flags: argparse.Namespace) -> None:
    given = {
        name: value
        for name in ("model", *_FLAGS)
        if (value := getattr(flags, name)) is not None
    }
    if ":" in given.get("model", ""):
        sys.path.insert(0, os.getcwd())  # As `python -m` does.
    training_commands.train_model(given)


def _add(parser: argparse.ArgumentParser, name: str, setting: Setting) -> None:
    flag, help = f"--{name}", (setting.help or "").replace("%", "%%")
    if setting.kind is bool:
        parser.add_argument(
            flag,
            nargs="?",
            const=True,
            type=_switch,
            metavar="true|false",
            help=f"{help} Off: --no{name}.",
        )
        parser.add_argument(
            f"--no{name}",
            dest=name,
            action="store_const",
            const=False,
            help=argparse.SUPPRESS,
        )
    else:
        parse = _names if setting.kind is list else setting.kind
        choices = setting.choices or None
        parser.add_argument(flag, type=parse, choices=choices, help=help)


def _switch(text: str) -> bool:
    if text.lower() not in _SWITCHES:
        raise argparse.ArgumentTypeError(
            f"expected true or false, not {text!r}"
        )
    return _SWITCHES[text.lower()]


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if text)
