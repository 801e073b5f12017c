"""Writes a model as the next version in a TF Serving model folder."""

import json
import pathlib
import uuid
from collections.abc import Sequence

import keras
import tensorflow as tf

from awe_keras._utils import files
from awe_keras.export import requirements, warmup
from awe_keras.export.signatures import Signatures
from awe_keras.text.tokenizer import Tokenizer

DESCRIPTION = pathlib.Path("assets.extra", "awe_keras.json")
WITHDRAWN = ".withdrawn"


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
            length and padded with 0, to one probability a class. Inputs that
            are named after their roles may come in either order.
        tokenizer: The one that gave the model its training ids.
        export_dir: The folder that holds the numbered versions.
        force: Export even if the last version has other class names.

    Returns:
        The new version's folder. It appears whole, or not at all.
    """
    export_dir = pathlib.Path(export_dir)
    _check_folder(export_dir)
    if not force:
        check_class_names(export_dir, class_names)
    requirements.check_interface(model, class_names)
    signatures = Signatures(model, tokenizer, class_names).by_name()
    requirements.check_answers(model, tokenizer)
    # Tracking the model itself would store each weight twice.
    root = tf.Module()
    root.table = tokenizer.table
    root.weights = [variable.value for variable in model.variables]
    root.model_tables = [
        part
        for part in tf.train.TrackableView(model).descendants()
        if isinstance(part, tf.saved_model.experimental.TrackableResource)
    ]

    # The server passes over any name that is not a number.
    finished = export_dir / f"{files.PARTIAL_PREFIX}{uuid.uuid4().hex[:8]}"
    try:
        with files.atomic_path(finished) as partial:
            tf.saved_model.save(root, str(partial), signatures=signatures)
            warmup.write(partial, list(signatures))
            _describe(partial, tokenizer, class_names)
        return _publish(finished, class_names, force)
    except tf.errors.OpError as error:
        cause = error.message.strip().partition("\n")[0]
        raise OSError(f"Could not write to {export_dir}: {cause}") from error
    finally:
        files.remove(finished)


def check_class_names(
    export_dir: pathlib.Path, class_names: Sequence[str]
) -> None:
    """Refuses to change what a running server's answers mean."""
    _check_folder(export_dir)
    last = last_version(export_dir)
    if last is None or not (last / DESCRIPTION).is_file():
        return
    try:
        served = json.loads((last / DESCRIPTION).read_bytes())["class_names"]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{last / DESCRIPTION} is damaged, so its classes are unknown. "
            "Remove that version, or pass `force=True`."
        ) from error
    if served != list(class_names):
        raise ValueError(
            f"{last} has the classes {', '.join(served)}, "
            f"and a server would swap it for one with {', '.join(class_names)}"
            ". Choose another `export_dir`, or pass `force=True`."
        )


def last_version(export_dir: pathlib.Path) -> pathlib.Path | None:
    """The version that a server would load."""
    children = export_dir.iterdir() if export_dir.is_dir() else []
    versions = [path for path in children if _is_version(path.name)]
    return max(versions, key=lambda path: int(path.name), default=None)


def _next_number(export_dir: pathlib.Path) -> int:
    """A number that was rolled back is not given to another model."""
    names = [p.name.removesuffix(WITHDRAWN) for p in export_dir.iterdir()]
    return max(map(int, filter(_is_version, names)), default=0) + 1


def _is_version(name: str) -> bool:
    return name.isascii() and name.isdecimal()


def _check_folder(export_dir: pathlib.Path) -> None:
    if export_dir.is_file():
        raise ValueError(f"The `export_dir` {export_dir} is a file.")
    if (export_dir / "saved_model.pb").exists():
        raise ValueError(
            f"{export_dir} is one version. Export to the folder that holds it."
        )


def _describe(
    folder: pathlib.Path, tokenizer: Tokenizer, class_names: Sequence[str]
) -> None:
    description = {
        # The two versions differ only in the tokenizer.
        "format_version": tokenizer.version,
        "class_names": list(class_names),
        "max_length": tokenizer.max_length,
    }
    files.write_json(folder / DESCRIPTION, description)
    # The ids of the `token_ids` signature mean nothing without it.
    files.write_text(
        folder / DESCRIPTION.with_name("vocabulary.txt"),
        "\n".join(tokenizer.vocabulary),
    )


def _publish(
    finished: pathlib.Path, class_names: Sequence[str], force: bool
) -> pathlib.Path:
    """Numbers a version last, as another export may have ended meanwhile."""
    export_dir = finished.parent
    while True:
        folder = export_dir / str(_next_number(export_dir))
        if not force:
            check_class_names(export_dir, class_names)
        try:
            return finished.rename(folder)
        except OSError:
            if not folder.exists():
                raise
