"""Holds a classifier's model, and imports only the engine that it needs."""

import pathlib
import tempfile
import threading
from typing import TYPE_CHECKING, Any

from awe_keras import presets
from awe_keras._utils import cores, files, forks, tensorflow_start
from awe_keras.awe.awe_tables import AweTables
from awe_keras.inference import model_paths
from awe_keras.inference.engine import Engine
from awe_keras.inference.onnx import onnx_presets
from awe_keras.inference.onnx.onnx_model import OnnxModel

if TYPE_CHECKING:
    from awe_keras.models.bundle import Bundle

ONNX = "onnx"
TENSORFLOW = "tensorflow"


class LoadedModel:
    """A model, as an ONNX graph or a Keras model. Each is made when needed.

    An unpickled copy also loads nothing until it is used, because a pool of
    processes hangs if one of them fails while it unpickles.

    Args:
        kind: The engine that answers, `ONNX` or `TENSORFLOW`.
        preset: The preset's name with its version, or None for other models.
        saved: The bytes of a `.keras` file, which is how a bundle is pickled.
    """

    def __init__(
        self,
        kind: str,
        preset: str | None = None,
        onnx: OnnxModel | None = None,
        bundle: "Bundle | None" = None,
        saved: bytes | None = None,
        threads: int | None = None,
    ) -> None:
        self._kind, self.preset, self.threads = kind, preset, threads
        self._onnx, self._bundle, self._saved = onnx, bundle, saved
        self._engine: Engine | None = None
        self._lock = threading.RLock()

    @property
    def engine(self) -> Engine:
        if self._kind == TENSORFLOW:
            tensorflow_start.refuse_a_fork()
        if self._engine is None:
            with forks.held_off(), self._lock:
                self._engine = self._engine or self._new_engine()
        return self._engine

    def bundle(self, purpose: str = "The Keras model") -> "Bundle":
        tensorflow_start.for_library(purpose)
        from awe_keras.models.bundle import Bundle

        with self._lock:
            if self._saved is not None:
                self._bundle, self._saved = _restored(self._saved), None
            elif self._bundle is None and self.preset is not None:
                self._bundle = Bundle.load(self.preset)
        if self._bundle is None:
            raise ValueError(
                f"{purpose} needs more than an ONNX folder holds. Load the "
                "run folder or the .keras file that it was exported from."
            )
        return self._bundle

    def editable_bundle(self) -> "Bundle":
        """Returns the bundle, and answers with it from now on."""
        bundle = self.bundle()
        if self._kind == ONNX:
            self._kind, self._engine = TENSORFLOW, None
        self.preset = self._onnx = None
        return bundle

    def awe_tables(self) -> AweTables | None:
        if self._kind == TENSORFLOW:
            return self.bundle().awe_tables()
        return self._onnx_model().awe_tables()

    def _onnx_model(self) -> OnnxModel:
        return self._onnx or onnx_presets.read(str(self.preset))

    def _new_engine(self) -> Engine:
        if self._kind == TENSORFLOW:
            bundle = self.bundle('`engine="tensorflow"`')
            from awe_keras.export.predictor import Predictor

            return Predictor(bundle)
        from awe_keras.inference.onnx.onnx_engine import OnnxEngine

        return OnnxEngine(self._onnx_model(), self.threads)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        saved = self._saved
        if self._bundle is not None and self.preset is None:
            saved = _saved(self.bundle())
        forms = self.preset, self._onnx, None, saved
        return type(self), (self._kind, *forms, self.threads)


def load(
    source: files.PathLike,
    engine: str | None = None,
    trusted: bool = False,
    threads: int | None = None,
) -> LoadedModel:
    """Opens a model on `engine`. By default, that is the quickest to start."""
    if engine not in (None, ONNX, TENSORFLOW):
        raise ValueError(
            f"Expected `engine` to be onnx or tensorflow. Received: {engine!r}."
        )
    path = model_paths.locate(source)
    is_preset = model_paths.is_preset(source)
    kind = engine or (ONNX if is_preset or path.is_dir() else TENSORFLOW)
    if (threads := cores.checked_threads(threads)) and kind == TENSORFLOW:
        raise ValueError(
            '`threads` needs `engine="onnx"`. TensorFlow has one set of '
            "threads for the whole process, which tf.config.threading sets."
        )
    if is_preset:
        preset = presets.VERSIONED[str(source)]
        return LoadedModel(kind, preset, threads=threads)
    if not path.is_dir():
        return _from_keras_file(path, kind, trusted, threads)
    if kind == TENSORFLOW:
        raise ValueError(f'{source} is an ONNX folder: use `engine="onnx"`.')
    return LoadedModel(ONNX, onnx=OnnxModel.read(path), threads=threads)


def _from_keras_file(
    path: pathlib.Path, kind: str, trusted: bool, threads: int | None
) -> LoadedModel:
    tensorflow_start.for_library("A .keras file, unlike its ONNX export,")
    from awe_keras.models.bundle import Bundle

    bundle = Bundle.load(path, trusted)
    if kind == TENSORFLOW:
        return LoadedModel(kind, bundle=bundle)
    from awe_keras.export.onnx import converting

    onnx = converting.converted(bundle)
    return LoadedModel(kind, onnx=onnx, bundle=bundle, threads=threads)


def _saved(bundle: "Bundle") -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, model_paths.KERAS_FILE)
        bundle.save(path)
        return path.read_bytes()


def _restored(contents: bytes) -> "Bundle":
    from awe_keras.models.bundle import Bundle

    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, model_paths.KERAS_FILE)
        path.write_bytes(contents)
        return Bundle.load(path, trusted=True)  # A pickle can run code anyway.
