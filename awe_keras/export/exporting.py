"""Writes a model as the next version in an export folder."""

import json
import pathlib
from collections.abc import Sequence

import keras
import tensorflow as tf

from awe_keras._utils import files, versions
from awe_keras.data import labels
from awe_keras.export import requirements, warmup
from awe_keras.export.signatures import Signatures
from awe_keras.inference import model_paths
from awe_keras.inference.onnx import onnx_model
from awe_keras.models.bundle import Bundle
from awe_keras.text.tokenizer import Tokenizer

DESCRIPTION = pathlib.Path("assets.extra", "awe_keras.json")
SAVED_MODEL, ONNX = "saved_model", "onnx"

_GRAPHS = {SAVED_MODEL: model_paths.SAVED_MODEL, ONNX: onnx_model.GRAPH}
_DESCRIPTIONS = {SAVED_MODEL: str(DESCRIPTION), ONNX: onnx_model.DESCRIPTION}


def export_model(
    model: keras.Model,
    tokenizer: Tokenizer,
    class_names: Sequence[str],
    export_dir: files.PathLike,
    force: bool = False,
    format: str = SAVED_MODEL,
    int8: bool = False,
) -> pathlib.Path:
    """Exports a model on ids, with what it needs to read raw strings.

    Args:
        model: A functional model from `[premise_ids, hypothesis_ids]`, of any
            length and padded with 0, to one probability a class. Inputs that
            are named after their roles may come in either order.
        tokenizer: The one that gave the model its training ids.
        export_dir: The folder that holds the numbered versions.
        force: Export even if the last version has other class names.
        format: `"saved_model"` for TF Serving, or `"onnx"`.
        int8: For ONNX, multiply in 8-bit integers: quicker, less exact.

    Returns:
        The new version's folder. It appears whole, or not at all.
    """
    requirements.check_interface(model, tokenizer, class_names)
    positive = labels.positive_class(class_names, None)
    bundle = Bundle(model, tokenizer, tuple(class_names), {}, positive)
    return export_bundle(bundle, export_dir, force, format, int8)


def export_bundle(
    bundle: Bundle,
    export_dir: files.PathLike,
    force: bool,
    format: str,
    int8: bool,
) -> pathlib.Path:
    if format not in _GRAPHS:
        raise ValueError(
            f"Expected `format` to be {' or '.join(_GRAPHS)}. "
            f"Received: {format!r}."
        )
    if int8 and format != ONNX:
        raise ValueError('`int8` needs `format="onnx"`.')
    folder = pathlib.Path(export_dir)

    def check() -> None:
        _check_folder(folder, format)
        if not force:
            check_class_names(folder, bundle.class_names, format)

    check()
    requirements.check_answers(bundle.model, bundle.tokenizer)
    # The server passes over any name that is not a number.
    finished = folder / files.partial_name()
    try:
        with files.atomic_path(finished) as partial:
            if format == ONNX:
                # The converter takes seconds to import.
                from awe_keras.export.onnx import converting

                converting.converted(bundle, int8).write(partial)
            else:
                _write_saved_model(bundle, partial)
        return versions.publish(finished, check)
    except tf.errors.OpError as error:
        cause = error.message.strip().partition("\n")[0]
        raise OSError(f"Could not write to {folder}: {cause}") from error
    finally:
        files.remove(finished)


def _write_saved_model(bundle: Bundle, folder: pathlib.Path) -> None:
    model, tokenizer = bundle.model, bundle.tokenizer
    signatures = Signatures(model, tokenizer, bundle.class_names).by_name()
    # Tracking the model itself would store each weight twice.
    root = tf.Module()
    root.table = tokenizer.table
    root.weights = [variable.value for variable in model.variables]
    root.model_tables = [
        part
        for part in tf.train.TrackableView(model).descendants()
        if isinstance(part, tf.saved_model.experimental.TrackableResource)
    ]
    tf.saved_model.save(root, str(folder), signatures=signatures)
    warmup.write(folder, list(signatures))
    description = {
        # Versions 1 and 2 of the format differ only in the tokenizer's version.
        "format_version": tokenizer.version,
        "class_names": list(bundle.class_names),
        "max_length": tokenizer.max_length,
    }
    files.write_json(folder / DESCRIPTION, description)
    # The ids of the `token_ids` signature mean nothing without it.
    files.write_text(
        folder / DESCRIPTION.with_name("vocabulary.txt"),
        "\n".join(tokenizer.vocabulary),
    )


def check_class_names(
    export_dir: pathlib.Path,
    class_names: Sequence[str],
    format: str = SAVED_MODEL,
) -> None:
    """Refuses to change what a running server's answers mean."""
    _check_folder(export_dir, format)
    last = versions.last_version(export_dir)
    if last is None or not (path := last / _DESCRIPTIONS[format]).is_file():
        return
    try:
        served = json.loads(path.read_bytes())["class_names"]
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{path} is damaged, so its classes are unknown. "
            "Remove that version, or pass `force=True`."
        ) from error
    if served != list(class_names):
        raise ValueError(
            f"{last} has the classes {', '.join(served)}, "
            f"and a server would swap it for one with {', '.join(class_names)}"
            ". Choose another `export_dir`, or pass `force=True`."
        )


def _check_folder(export_dir: pathlib.Path, format: str) -> None:
    if export_dir.is_file():
        raise ValueError(f"The `export_dir` {export_dir} is a file.")
    if any((export_dir / graph).exists() for graph in _GRAPHS.values()):
        raise ValueError(
            f"{export_dir} is one version. Export to the folder that holds it."
        )
    last = versions.last_version(export_dir)
    others = (graph for kind, graph in _GRAPHS.items() if kind != format)
    if last and any((last / graph).exists() for graph in others):
        raise ValueError(
            f"{last} is in another format, and what reads it could not read "
            "the next version. Choose another `export_dir`."
        )
