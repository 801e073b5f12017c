"""Makes a traced graph quicker, without changing what it computes."""

import pathlib
import tempfile
from collections.abc import Iterable, Iterator, Sequence

import onnx
import onnxruntime

from awe_keras.export.onnx import clean_up
from awe_keras.inference.onnx import session


def tuned(graph: onnx.ModelProto) -> onnx.ModelProto:
    """Raises a `ValueError` that names the ops which ONNX lacks, if any."""
    graph = clean_up.cleaned(graph)
    # The converter only logs an op that it does not know, and leaves it in.
    kinds = {node.op_type for node in graph.graph.node}
    if unknown := sorted(kind for kind in kinds if not onnx.defs.has(kind)):
        raise ValueError(f"{', '.join(unknown)}.")
    return _with_short_names(simplified(_without_unused_nodes(graph)))


def _without_unused_nodes(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = model.graph
    needed = nodes_needed_for([each.name for each in graph.output], graph.node)
    del graph.node[:]
    graph.node.extend(needed)
    return model


def nodes_needed_for(
    outputs: Iterable[str], nodes: Sequence[onnx.NodeProto]
) -> list[onnx.NodeProto]:
    """The nodes that these tensors are computed by, in their order."""
    names, needed = set(outputs), []
    for node in reversed(nodes):
        if names.intersection(node.output):
            names.update(names_read_by([node]))
            needed.append(node)
    return needed[::-1]


def names_read_by(nodes: Sequence[onnx.NodeProto]) -> Iterator[str]:
    """The inputs of these nodes, and of the nodes in their loops' bodies."""
    for node in nodes:
        yield from filter(None, node.input)
        for attribute in node.attribute:
            yield from names_read_by(attribute.g.node)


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
    """Numbers the tensors, whose long names would be most of the graph."""
    ends = *model.graph.input, *model.graph.output
    names = {"": ""} | {each.name: each.name for each in ends}

    def short(name: str) -> str:
        return names.setdefault(name, str(len(names)))

    graphs = [model.graph]
    while graphs:
        graph = graphs.pop()
        del graph.value_info[:]
        graph.doc_string = ""
        for tensor in (*graph.initializer, *graph.input, *graph.output):
            tensor.name = short(tensor.name)
        for node in graph.node:
            node.input[:] = list(map(short, node.input))
            node.output[:] = list(map(short, node.output))
            node.name = node.output[0]
            # The bodies of loops and the branches of conditions.
            graphs += [each.g for each in node.attribute if each.HasField("g")]
    return model
