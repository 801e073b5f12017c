"""Writes a model as the next version in a TF Serving model folder."""

import json
import pathlib
from collections.abc import Sequence

import keras
import tensorflow as tf

from awe_keras import files
from awe_keras.serving import warmup
from awe_keras.serving.signatures import Signatures
from awe_keras.text.tokenizer import Tokenizer

FORMAT_VERSION = 1
DESCRIPTION = pathlib.Path("assets.extra", "awe_keras.json")


def export_model(
    model: keras.Model,
    tokenizer: Tokenizer,
    class_names: Sequence[str],
    export_dir: files.PathLike,
    force: bool = False,
) -> pathlib.Path:
    """Exports a model on ids as a SavedModel that takes raw strings.

    Args:
        model: A functional model from `[premise_ids, hypothesis_ids]`, of any
            length and padded with 0, to one probability a class.
        tokenizer: The one that gave the model its training ids.
        export_dir: The folder that holds the numbered versions.
        force: Export even if the last version has other class names.

    Returns:
        The new version's folder. It appears whole, or not at all.
    """
    export_dir = pathlib.Path(export_dir)
    if not force:
        check_class_names(export_dir, class_names)
    signatures = Signatures(model, tokenizer, class_names).by_name()
    # Tracking the model itself would store each weight twice.
    root = tf.Module()
    root.table = tokenizer.table
    root.weights = [variable.value for variable in model.variables]

    last = last_version(export_dir)
    folder = export_dir / str(int(last.name) + 1 if last else 1)
    with files.atomic_path(folder) as partial:
        try:
            tf.saved_model.save(root, str(partial), signatures=signatures)
            warmup.write(partial, list(signatures))
        except tf.errors.OpError as error:
            cause = error.message.strip().splitlines()[0]
            raise OSError(f"Could not write {folder}: {cause}") from error
        files.write_json(
            partial / DESCRIPTION,
            {
                "format_version": FORMAT_VERSION,
                "class_names": list(class_names),
                "max_length": tokenizer.max_length,
            },
        )
        # The ids of the `token_ids` signature mean nothing without it.
        files.write_text(
            partial / DESCRIPTION.with_name("vocabulary.txt"),
            "\n".join(tokenizer.vocabulary),
        )
    return folder


def check_class_names(
    export_dir: pathlib.Path, class_names: Sequence[str]
) -> None:
    """Refuses to change what a running server's answers mean."""
    if export_dir.is_file():
        raise ValueError(f"The export folder {export_dir} is a file.")
    last = last_version(export_dir)
    if last is None or not (last / DESCRIPTION).is_file():
        return
    description = json.loads((last / DESCRIPTION).read_bytes())
    if description["class_names"] != list(class_names):
        raise ValueError(
            f"{last} has the classes {', '.join(description['class_names'])}, "
            f"and a server would swap it for one with {', '.join(class_names)}"
            ". Choose another export folder, or force the export."
        )


def last_version(export_dir: pathlib.Path) -> pathlib.Path | None:
    """The version that a server would load."""
    children = export_dir.iterdir() if export_dir.is_dir() else []
    versions = [path for path in children if path.name.isdecimal()]
    return max(versions, key=lambda path: int(path.name), default=None)
