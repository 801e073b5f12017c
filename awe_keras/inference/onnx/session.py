"""An ONNX model, loaded into ONNX Runtime."""

from collections.abc import Mapping, Sequence

import numpy as np
import onnxruntime

from awe_keras._utils import files, forks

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

    Args:
        weights: The weights that the graph names but does not hold.
        fed: The names of the weights that the graph takes as inputs. ONNX
            Runtime does not copy these.

    Attributes:
        outputs: The shape of each of the graph's outputs, by its name.
    """

    def __init__(
        self,
        graph: bytes,
        weights: Mapping[str, np.ndarray],
        fed: Sequence[str] = (),
    ) -> None:
        self._fed = {name: weights[name] for name in fed}
        weights = {k: v for k, v in weights.items() if k not in fed}
        options = onnxruntime.SessionOptions()
        # Nearly every batch has new shapes, and a plan would be kept for each.
        options.enable_mem_pattern = False
        if fed:
            # Only the shipped graphs have such inputs, and they are already
            # tuned. Optimising them again would triple the time to load one.
            options.graph_optimization_level = _NO_OPTIMIZATION
        try:
            self._weights = [
                onnxruntime.OrtValue.ortvalue_from_numpy(values)
                for values in weights.values()
            ]
            options.add_external_initializers(list(weights), self._weights)
            # The ops are too small to split: each core takes its own rows.
            self._session = open_session(graph, 1, options)
        except Exception as error:  # Its errors have no other common base.
            cause = str(error).strip().partition("\n")[0]
            raise ValueError(
                f"ONNX Runtime {onnxruntime.__version__} cannot run the "
                f"model: {cause:.300}"
            ) from error
        self.outputs = {o.name: o.shape for o in self._session.get_outputs()}

    def run(
        self, names: Sequence[str], inputs: Mapping[str, np.ndarray]
    ) -> list[np.ndarray]:
        with forks.held_off():
            return self._session.run(list(names), {**inputs, **self._fed})
