"""Moves the steps that depend on single words into a graph of their own.

A model's graph finds the distinct words of its batch, looks them up and
multiplies them by its first kernels. Batches must be small to fit the CPU's
cache, so common words would be worked out again and again. The engine runs the
word graph just once for many batches.
"""

import copy
from collections.abc import Mapping, Sequence

import numpy as np
import onnx
import onnx.reference
from onnx import TensorProto, helper, numpy_helper

from awe_keras.export.onnx import tuning
from awe_keras.inference.onnx.onnx_model import INPUTS, PLACES, WORDS, OnnxModel

Nodes = Sequence[onnx.NodeProto]


def split(whole: OnnxModel) -> tuple[bytes, bytes]:
    """Returns a graph of pairs, and its word graph."""
    model = onnx.shape_inference.infer_shapes(whole.graph)
    nodes, words = _without_unique(_folded(model, whole.weights))
    # Every tensor that depends only on the distinct words and on weights.
    tables = words | {each.name for each in model.graph.initializer}
    for node in nodes:
        if tables.issuperset(_names_read_by([node])):
            tables.update(node.output)
    pair_nodes = tuning.nodes_needed_for(
        [each.name for each in model.graph.output],
        [node for node in nodes if node.output[0] not in tables],
    )
    word_nodes, new_names = _for_both_sides(
        tuning.nodes_needed_for(tables & _names_read_by(pair_nodes), nodes)
    )
    for node in pair_nodes:
        node.input[:] = [
            new_names[name] if name in tables & new_names.keys() else name
            for name in node.input
        ]
    read = _names_read_by(pair_nodes)
    # The tables that the word graph makes and the graph of pairs reads.
    made = {name for node in word_nodes for name in node.output} & tables
    handed_on = [v for v in model.graph.value_info if v.name in made & read]
    pair_inputs = [*_tables_of_ids(*INPUTS, *PLACES), *handed_on]
    pairs = _part(model, pair_nodes, pair_inputs, model.graph.output)
    by_word = _part(model, word_nodes, _tables_of_ids(WORDS), handed_on)
    # The engine gives each weight to one graph. Those that the pairs do not
    # read are inputs of the word graph, which ONNX Runtime does not copy.
    others = {k: v for k, v in whole.weights.items() if k not in read}
    make_inputs(by_word.graph, others)
    return pairs.SerializeToString(), by_word.SerializeToString()


def make_inputs(
    graph: onnx.GraphProto, weights: Mapping[str, np.ndarray]
) -> None:
    """Has the graph take these weights as inputs, and not hold them."""
    for held in list(graph.initializer):
        if held.name in weights:
            graph.initializer.remove(held)
    for name, values in weights.items():
        dtype = helper.np_dtype_to_tensor_dtype(values.dtype)
        graph.input.append(
            helper.make_tensor_value_info(name, dtype, values.shape)
        )


def _folded(
    model: onnx.ModelProto, weights: Mapping[str, np.ndarray]
) -> list[onnx.NodeProto]:
    """Adds the results of steps on weights alone to the graph's constants.

    Returns:
        The other steps.
    """
    known = dict(weights) | {
        each.name: numpy_helper.to_array(each)
        for each in model.graph.initializer
        if each.name not in weights
    }
    nodes = []
    for node in model.graph.node:
        if not _names_read_by([node]) <= known.keys():
            nodes.append(node)
            continue
        results = onnx.reference.ReferenceEvaluator(node).run(None, known)
        for name, values in zip(node.output, results, strict=True):
            known[name] = np.asarray(values)
            model.graph.initializer.append(
                numpy_helper.from_array(known[name], name)
            )
    return nodes


def _without_unique(nodes: Nodes) -> tuple[list[onnx.NodeProto], set[str]]:
    """Replaces the search for distinct words, which the tokenizer has done.

    Returns:
        The new nodes, and the names of each side's distinct words.
    """
    replaced, distinct = [], set()
    for node in nodes:
        if node.op_type != "Unique":
            replaced.append(node)
            continue
        words, _, index, _ = node.output
        earlier = tuning.nodes_needed_for(node.input, nodes)
        (side,) = set(INPUTS) & _names_read_by(earlier)
        places = PLACES[INPUTS.index(side)]
        distinct.add(words)
        replaced += [
            helper.make_node("Identity", node.input, [words]),
            helper.make_node("Cast", [places], [index], to=TensorProto.INT64),
        ]
    return replaced, distinct


def _for_both_sides(nodes: Nodes) -> tuple[Nodes, dict[str, str]]:
    """Has both sides read `WORDS`, and drops the steps that are then repeats.

    Returns:
        The remaining steps, and the names that replace the repeats' outputs.
    """
    new_names = dict.fromkeys(INPUTS, WORDS)
    kept: dict[str, onnx.NodeProto] = {}
    for node in map(copy.deepcopy, nodes):
        node.input[:] = [new_names.get(name, name) for name in node.input]
        step = str((node.op_type, node.input, node.attribute))
        first = kept.setdefault(step, node)
        new_names.update(zip(node.output, first.output, strict=True))
    return list(kept.values()), new_names


def _tables_of_ids(*names: str) -> list[onnx.ValueInfoProto]:
    return [
        helper.make_tensor_value_info(name, TensorProto.INT32, [None, None])
        for name in names
    ]


def _names_read_by(nodes: Nodes) -> set[str]:
    return set(tuning.names_read_by(nodes))


def _part(
    model: onnx.ModelProto,
    nodes: Nodes,
    inputs: Sequence[onnx.ValueInfoProto],
    outputs: Sequence[onnx.ValueInfoProto],
) -> onnx.ModelProto:
    read = _names_read_by(nodes)
    graph = helper.make_graph(
        nodes,
        model.graph.name,
        inputs,
        outputs,
        [each for each in model.graph.initializer if each.name in read],
    )
    return helper.make_model(
        graph, ir_version=model.ir_version, opset_imports=model.opset_import
    )
