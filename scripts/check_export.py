"""Checks that Python, the `.keras` file and an export give the same answers.

    python -m scripts.check_export --model=RUN --export=VERSION --input=FILE

The export runs in the C++ loader that TF Serving uses. Its warm-up records are
replayed there, and its ops are checked against the pinned server's.
"""

import argparse
import itertools
import pathlib
import sys
import tempfile
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from awe_keras import presets
from awe_keras._utils import console, precision, tensorflow_start
from awe_keras.data import pair_files

if TYPE_CHECKING:
    from awe_keras.models.bundle import Bundle
    from scripts.cpp_loader import CppModel

TOLERANCE = 1e-5

_KERAS_ROWS = 64
_REQUEST_ROWS = 256

Texts = tuple[list[str], list[str]]


def check(model: str, export: pathlib.Path, source: str) -> int:
    """Prints what was compared, and returns the exit status."""
    texts = _read_texts(source)
    if not (export / "saved_model.pb").is_file():
        raise FileNotFoundError(
            f"{export} holds no saved_model.pb. Expected a version's folder."
        )
    tensorflow_start.for_command()
    from awe_keras import EntailmentClassifier
    from awe_keras.models.bundle import Bundle
    from scripts import cpp_loader, server_ops

    opened = Bundle.load(model)
    classifier = EntailmentClassifier(opened)
    with precision.full_float32(), cpp_loader.CppModel(export) as loaded:
        print(f"Warm-up requests replayed: {len(replay(loaded, export))}")
        served = _from_export(loaded, texts, classifier.class_names)
    predictions = classifier.predict(*texts)
    answers = {
        "Python": np.array([[*p.probabilities.values()] for p in predictions]),
        ".keras file": _from_keras_file(model, opened, texts),
        "C++ loader": served,
    }
    differences = []
    for first, second in itertools.combinations(answers, 2):
        differences.append(np.abs(answers[first] - answers[second]).max())
        print(f"{first} against {second}: {differences[-1]:.1e}")
    largest = np.max(differences)
    print(f"Largest difference on {len(served):,} pairs: {largest:.1e}")

    faults = server_ops.faults(server_ops.read_graph(export))
    verdict = "; ".join(faults) or "all there"
    print(f"Ops in TF Serving {server_ops.SERVER_VERSION}: {verdict}")
    # Written so that NaN fails.
    if not largest <= TOLERANCE:
        raise ValueError(f"The answers differ by more than {TOLERANCE:.0e}.")
    return 1 if faults else 0


def replay(loaded: "CppModel", export: pathlib.Path) -> list[tuple[str, dict]]:
    """Runs each warm-up request, and returns its signature and outputs."""
    import tensorflow as tf
    from tensorflow_serving.apis import prediction_log_pb2

    from awe_keras.export import warmup

    if not (export / warmup.FILE).is_file():
        raise FileNotFoundError(f"{export} holds no {warmup.FILE}.")
    answers = []
    for record in tf.data.TFRecordDataset(str(export / warmup.FILE)):
        log = prediction_log_pb2.PredictionLog.FromString(record.numpy())
        request = log.predict_log.request
        name = request.model_spec.signature_name
        inputs = {
            key: tf.make_ndarray(value) for key, value in request.inputs.items()
        }
        answers.append((name, loaded.run(name, inputs)))
    return answers


def _read_texts(source: str) -> Texts:
    premises, hypotheses = [], []
    for row in pair_files.iter_rows(source):
        if isinstance(row, pair_files.BadRow):
            raise ValueError(f"{source}, line {row.line}: {row.error}")
        premises.append(row.premise)
        hypotheses.append(row.hypothesis)
    if not premises:
        raise ValueError(f"{source} holds no pairs.")
    return premises, hypotheses


def _batches(texts: Texts, rows: int) -> list[Texts]:
    return [
        (texts[0][start : start + rows], texts[1][start : start + rows])
        for start in range(0, len(texts[0]), rows)
    ]


def _from_export(
    loaded: "CppModel", texts: Texts, class_names: Sequence[str]
) -> np.ndarray:
    parts = []
    for premises, hypotheses in _batches(texts, _REQUEST_ROWS):
        outputs = loaded.run(
            "serving_default", {"premise": premises, "hypothesis": hypotheses}
        )
        served = [name.decode() for name in outputs["class_names"][0]]
        if served != list(class_names):
            raise ValueError(
                f"The export has the classes {', '.join(served)}, and the "
                f"model has {', '.join(class_names)}."
            )
        parts.append(outputs["probabilities"])
    return np.concatenate(parts)


@precision.full_float32()
def _from_keras_file(source: str, opened: "Bundle", texts: Texts) -> np.ndarray:
    import keras

    from awe_keras.models import bundle

    tokenizer, path = opened.tokenizer, bundle.locate(source)
    with tempfile.TemporaryDirectory() as folder:
        if source in presets.MODELS:
            # A preset is shipped in another format.
            path = pathlib.Path(folder, bundle.FILE_NAME)
            opened.save(path)
        model = keras.saving.load_model(path)
    parts = []
    for batch in _batches(texts, _KERAS_ROWS):
        # A column of padding gives a batch of empty texts a length.
        ids = [np.pad(tokenizer(side), [(0, 0), (0, 1)]) for side in batch]
        parts.append(np.asarray(model(ids, training=False)))
    return np.concatenate(parts)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for flag, kind, meaning in [
        ("--model", str, "a preset, a run folder or a .keras file"),
        ("--export", pathlib.Path, "a numbered version's folder"),
        ("--input", str, "a file of pairs"),
    ]:
        parser.add_argument(flag, type=kind, required=True, help=meaning)
    flags = parser.parse_args(arguments)
    return console.run_command(
        lambda: check(flags.model, flags.export, flags.input)
    )


if __name__ == "__main__":
    sys.exit(main())
