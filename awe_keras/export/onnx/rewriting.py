"""Applies rules to an ONNX graph. A rule sees a tensor as an expression."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper


@dataclasses.dataclass(eq=False, repr=False)
class Value:
    """A tensor, and how it is computed. `match` it as `Value(op, inputs)`.

    Attributes:
        array: The contents, of a constant.
        shape: Where it is known, with None for a size that varies.
        place: Which of its op's outputs it is.
        name: Empty until the value stands in the graph.
    """

    op: str
    inputs: Sequence["Value"] = ()
    attributes: dict[str, Any] = dataclasses.field(default_factory=dict)
    array: np.ndarray | None = None
    dtype: int | None = None
    shape: tuple[int | None, ...] | None = None
    place: int = 0
    name: str = ""

    def equals(self, contents: Any) -> bool:
        return self.array is not None and self.array.tolist() == contents

    @property
    def rank(self) -> int | None:
        return None if self.shape is None else len(self.shape)


# Returns a cheaper expression for the same tensor, if it knows one.
Rule = Callable[[Value], Value | None]


def constant(contents: Any, dtype: str = "int64") -> Value:
    return Value("Constant", array=np.array(contents, dtype))


def rewritten(model: onnx.ModelProto, rules: Sequence[Rule]) -> onnx.ModelProto:
    """Tries the rules once on each tensor, from the inputs on."""
    model = onnx.shape_inference.infer_shapes(model)
    graph = model.graph
    types = {
        each.name: _type_of(each)
        for each in (*graph.input, *graph.value_info, *graph.output)
    }
    values = {name: Value("Input", name=name, **types[name]) for name in types}
    values[""] = Value("Omitted")
    constants: dict[Any, Value] = {}
    for tensor in graph.initializer:
        array = numpy_helper.to_array(tensor)
        known = {"dtype": tensor.data_type, "shape": array.shape}
        values[tensor.name] = constants.setdefault(
            (*known.values(), array.tobytes()),
            Value("Constant", array=array, name=tensor.name, **known),
        )
    taken = {*values, *(name for node in graph.node for name in node.output)}
    fresh = (n for n in map("t{}".format, itertools.count()) if n not in taken)
    nodes = []

    def added(value: Value) -> str:
        if not value.name:
            value.name = next(fresh)
            if value.array is not None:
                tensor = numpy_helper.from_array(value.array, value.name)
                graph.initializer.append(tensor)
            else:
                inputs = list(map(added, value.inputs))
                nodes.append(
                    helper.make_node(
                        value.op, inputs, [value.name], **value.attributes
                    )
                )
        return value.name

    seen: dict[Any, Value] = {}

    def repeat(value: Value) -> Value | None:
        key = value.op, value.place, *value.inputs, repr(value.attributes)
        first = seen.setdefault(key, value)
        return None if first is value else first

    for node in graph.node:
        inputs = [values[name] for name in node.input]
        given = {a.name: helper.get_attribute_value(a) for a in node.attribute}
        given.pop("saturate", None)  # It concerns only 8-bit floats.
        kept = onnx.NodeProto()
        kept.CopyFrom(node)
        kept.input[:] = [each.name for each in inputs]
        nodes.append(kept)
        for place, name in enumerate(node.output):
            known = types.get(name, {})
            value = Value(
                node.op_type, inputs, given, place=place, name=name, **known
            )
            found = (rule(value) for rule in (*rules, repeat))
            if better := next(filter(None, found), None):
                # The name stays, as an output or a loop's body may use it.
                kept.output[place] = next(fresh)
                source = added(better)
                nodes.append(helper.make_node("Identity", [source], [name]))
                better.dtype = better.dtype or value.dtype
                better.shape = better.shape or value.shape
            if name:
                values[name] = better or value
    needed = _needed(nodes, {output.name for output in graph.output})
    del graph.node[:]
    graph.node.extend(needed)
    return model


def names_in_use(nodes: Sequence[onnx.NodeProto]) -> Iterator[str]:
    for node in nodes:
        yield from node.input
        for attribute in node.attribute:
            yield from names_in_use(attribute.g.node)


def _needed(
    nodes: list[onnx.NodeProto], wanted: set[str]
) -> list[onnx.NodeProto]:
    needed = []
    for node in reversed(nodes):
        if wanted.intersection(node.output):
            wanted.update(filter(None, names_in_use([node])))
            needed.append(node)
    return needed[::-1]


def _type_of(info: onnx.ValueInfoProto) -> dict[str, Any]:
    kind = info.type.tensor_type
    sizes = tuple(size.dim_value or None for size in kind.shape.dim)
    shape = sizes if kind.HasField("shape") else None
    return {"dtype": kind.elem_type, "shape": shape}
