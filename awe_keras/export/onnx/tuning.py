"""Makes a traced graph quicker, without changing what it computes."""

import pathlib
import tempfile

import onnx
import onnxruntime

from awe_keras.export.onnx import clean_up, rewriting, short_cuts
from awe_keras.inference.onnx import session

_RULES = (*clean_up.RULES, *short_cuts.RULES)
_PASSES = 4


def tuned(graph: onnx.ModelProto) -> onnx.ModelProto:
    for _ in range(_PASSES):
        graph = rewriting.rewritten(graph, _RULES)
    return simplified(graph)


def simplified(graph: onnx.ModelProto) -> onnx.ModelProto:
    """Folds constants and merges repeats. The result runs on any CPU."""
    options = session.quiet_options()
    options.graph_optimization_level = (
        onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    )
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(pathlib.Path(folder, "a.onnx"))
        onnxruntime.InferenceSession(
            graph.SerializeToString(), options, session.PROVIDERS
        )
        return onnx.load(options.optimized_model_filepath)
