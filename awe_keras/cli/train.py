"""Train or fine-tune a model, score it and export it.

To resume an interrupted run, give the same command again. --helpfull also lists
the flags for research.
"""

import argparse
import os
import sys

from awe_keras._utils import installs
from awe_keras._utils.settings import Setting
from awe_keras.cli import training_commands, training_flags
from awe_keras.models import registry

_MODEL = Setting(
    str,
    f"{', '.join(registry.MODELS)}, or a builder of your own as "
    "my_module:build. Default: the model of --init_from, or else deiste.",
)
_FLAGS = {"model": _MODEL} | training_flags.of_models(*registry.MODELS)


def add_flags(parser: argparse.ArgumentParser) -> None:
    # absl reads these flags, as it does the trainers'. With a prefix that no
    # argument can start with, argparse hands them all over.
    parser.prefix_chars = "\0"
    parser.add_argument("arguments", nargs="*")
    parser.set_defaults(parser=parser, **dict.fromkeys(_FLAGS))


def run(flags: argparse.Namespace) -> None:
    installs.require_full("Training")
    import absl.flags

    from awe_keras.cli import absl_flags

    values, program = absl.flags.FlagValues(), flags.parser.prog
    absl_flags.define(_FLAGS, values, program)
    if "--helpfull" in flags.arguments:
        print(__doc__, values.get_help(include_special_flags=False))
    elif {"-h", "--help"} & set(flags.arguments):
        print(__doc__, values.module_help(program))
    else:
        try:
            absl_flags.parse(values, [program, *flags.arguments])
        except absl.flags.Error as error:
            flags.parser.error(str(error))
        given = absl_flags.given(_FLAGS, values)
        if ":" in given.get("model", ""):
            sys.path.insert(0, os.getcwd())  # As `python -m` does.
        training_commands.train_model(given)
