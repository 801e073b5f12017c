"""Writes the types of `train`'s settings, from where they are declared.

    python -m scripts.build_setting_types

An editor reads source and runs none of it, so the names must be spelled out.
"""

import dataclasses
import pathlib
import textwrap

from awe_keras._utils.settings import Setting, settings_of
from awe_keras.cli import shared_flags, training_flags
from awe_keras.models import registry
from awe_keras.training import recipes

FILE = pathlib.Path(__file__).parents[1] / "awe_keras" / "setting_types.py"

_HEAD = '''"""The keyword arguments of `train` and `fine_tune`, for editors.

`python -m scripts.build_setting_types` writes this file. Do not edit it.
"""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from awe_keras.text.vectors.word_vectors import WordVectors
'''
_PATH = "str | PathLike[str]"
_PATHS = "awe_vectors init_from left_out_pairs output_dir teacher wordnet"
# Python takes more for these than their flags do.
_TYPES = dict.fromkeys(_PATHS.split(), f"{_PATH} | None") | {
    "callbacks": "Sequence[Any]",
    "label_map": "Mapping[Any, str | None] | str",
    "label_names": "Sequence[str]",
    "model": "str | Callable[..., Any]",
    "word_vectors": f"{_PATH} | WordVectors",
}
_OF_A_CALL = {
    "model": Setting(str, f"{', '.join(registry.MODELS)}, or a builder."),
    "recipe": training_flags.MODEL_RUN["recipe"],
    "callbacks": Setting(list, "A list of Keras callbacks."),
    "output_dir": Setting(str, "Where the run is stored, so that it resumes."),
    "overwrite": Setting(bool, "Replace the run in `output_dir`."),
}


def source() -> str:
    of_tables = settings_of(recipes.WordSettings, recipes.AweSettings)
    of_models = _OF_A_CALL | recipes.SETTINGS
    for entry in registry.MODELS.values():
        of_models |= entry.options
    for name in of_tables:
        del of_models[name]
    of_files = {
        name: dataclasses.replace(setting, optional=True)
        for name, setting in shared_flags.FILE_FLAGS.items()
    }
    classes = [
        _class("FileSettings(TypedDict, total=False)", of_files),
        _class("TableSettings(FileSettings, total=False)", of_tables),
        _class("TrainSettings(TableSettings, total=False)", of_models),
    ]
    return "\n\n".join([_HEAD, *classes])


def _class(heading: str, settings: dict[str, Setting]) -> str:
    lines = []
    for name, setting in settings.items():
        if setting.help:  # The others are not for users.
            lines.append(f"{name}: {_TYPES.get(name) or _type_of(setting)}\n")
            lines.append(f'"""{setting.help}"""\n')
    return f"class {heading}:\n" + textwrap.indent("".join(lines), "    ")


def _type_of(setting: Setting) -> str:
    if setting.choices:
        return f"Literal{list(setting.choices)}".replace("'", '"')
    return setting.kind.__name__ + " | None" * setting.optional


if __name__ == "__main__":
    FILE.write_text(source(), encoding="utf-8")
