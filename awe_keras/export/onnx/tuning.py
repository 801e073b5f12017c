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
    # The converter only logs an op that it does not know, and leaves it in.
    kinds = {node.op_type for node in graph.graph.node}
    if unknown := sorted(kind for kind in kinds if not onnx.defs.has(kind)):
        raise ValueError(f"{', '.join(unknown)}.")
    return _with_short_names(simplified(graph))


def simplified(graph: onnx.ModelProto) -> onnx.ModelProto:
    """Folds constants and merges repeats. The result runs on any CPU."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = (
        onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    )
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(pathlib.Path(folder, "a.onnx"))
        session.open_session(graph.SerializeToString(), options=options)
        return onnx.load(options.optimized_model_filepath)


def _with_short_names(model: onnx.ModelProto) -> onnx.ModelProto:
    """TensorFlow's names would be most of the graph's size."""
    graph = model.graph
    del graph.value_info[:]
    graph.doc_string = ""
    inner = (a.g.node for node in graph.node for a in node.attribute)
    if any(inner):  # A loop's body has names of its own, which might clash.
        return model
    names = {"": ""} | {v.name: v.name for v in (*graph.input, *graph.output)}

    def short(name: str) -> str:
        return names.setdefault(name, str(len(names)))

    for tensor in graph.initializer:
        tensor.name = short(tensor.name)
    for node in graph.node:
        node.input[:] = list(map(short, node.input))
        node.output[:] = list(map(short, node.output))
        node.name = node.output[0]
    return model
