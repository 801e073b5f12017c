"""An ONNX model, loaded into ONNX Runtime."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
import onnxruntime

from awe_keras._utils import files, forks

# Each copy of a session takes 10 to 20 MB. Further threads share the first.
_MOST_COPIES = 4
# The copies share the weights of this size or more, such as tables of words.
_SHARED_BYTES = 2**20
_FATAL_ONLY = 4
_NO_OPTIMIZATION = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL


def open_session(
    graph: bytes | files.PathLike,
    threads: int = 1,
    options: onnxruntime.SessionOptions | None = None,
) -> onnxruntime.InferenceSession:
    """Loads a graph for the CPU.

    Args:
        threads: How many share the work of each op. With 1, the session runs
            on the calling thread alone, and so also in a forked process.
    """
    options = options or onnxruntime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY  # Errors are raised in any case.
    options.intra_op_num_threads = threads
    with forks.held_off():
        return onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], enable_fallback=False
        )


class Session:
    """Runs on the calling thread. Any number of threads may call it at once.

    Threads that run at the same time get copies of ONNX Runtime's session. In
    a single one they would hand each other their buffers, whose contents then
    have to travel between the cores' caches.

    Args:
        weights: The weights that the graph names but does not hold.
        tables: Weights that the graph takes as inputs. ONNX Runtime reads only
            the rows that it needs of these.
        is_tuned: Whether the graph is already optimised, as those in the
            package are. Doing it again would triple the time to load it.

    Attributes:
        inputs: The names of the graph's inputs.
        outputs: The shape of each of the graph's outputs, by its name.
    """

    def __init__(
        self,
        graph: bytes,
        weights: Mapping[str, np.ndarray],
        tables: Mapping[str, np.ndarray] | None = None,
        is_tuned: bool = False,
    ) -> None:
        self._graph, self._is_tuned = graph, is_tuned
        self._shared = {
            name
            for name, each in weights.items()
            if each.nbytes >= _SHARED_BYTES
        }
        try:
            self._weights = {
                name: onnxruntime.OrtValue.ortvalue_from_numpy(values)
                for name, values in weights.items()
            }
            self._first = self._open()
        except Exception as error:  # Its errors have no other common base.
            cause = str(error).strip().partition("\n")[0]
            raise ValueError(
                f"ONNX Runtime {onnxruntime.__version__} cannot run the "
                f"model: {cause:.300}"
            ) from error
        self._idle, self._copies = [self._first], itertools.count(1)
        self.inputs = {each.name for each in self._first.get_inputs()}
        self.outputs = {o.name: o.shape for o in self._first.get_outputs()}
        self._tables = {
            name: values
            for name, values in (tables or {}).items()
            if name in self.inputs
        }

    def run(
        self, names: Sequence[str], inputs: Mapping[str, np.ndarray]
    ) -> list[np.ndarray]:
        feed = {**inputs, **self._tables}
        with forks.held_off():
            try:
                session = self._idle.pop()
            except IndexError:
                if next(self._copies) >= _MOST_COPIES:
                    return self._first.run(list(names), feed)
                session = self._open()
            try:
                return session.run(list(names), feed)
            finally:
                self._idle.append(session)

    def _open(self) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        # Nearly every batch has new shapes, and a plan would be kept for each.
        options.enable_mem_pattern = False
        if self._is_tuned:
            options.graph_optimization_level = _NO_OPTIMIZATION
        options.add_external_initializers(
            list(self._weights), list(self._weights.values())
        )
        for name, values in self._weights.items():
            if name in self._shared:
                options.add_initializer(name, values)
        # The ops are too small to split: each core takes its own rows.
        return open_session(self._graph, 1, options)
