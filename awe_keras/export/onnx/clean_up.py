"""Repairs and shortens the graph that the converter gives."""

import collections

import onnx
import onnx.inliner
from onnx import TensorProto, numpy_helper

# The node that computes each tensor, by the tensor's name.
Producers = dict[str, onnx.NodeProto]
# Each tensor's dtype and shape. Both are empty where they are not known.
Types = dict[str, onnx.TypeProto.Tensor]

_SELECTABLE = (TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64)
# Functions of `x` that TensorFlow has and ONNX lacks. GELU uses the first.
_MISSING_FUNCTIONS = {
    "Erfc": "erf = Erf(x)  y = Sub(one, erf)",
    "Log1p": "sum = Add(one, x)  y = Log(sum)",
    "Expm1": "power = Exp(x)  y = Sub(power, one)",
}


def cleaned(model: onnx.ModelProto) -> onnx.ModelProto:
    """Returns an equal graph. The nodes that it no longer needs stay in it."""
    model = onnx.shape_inference.infer_shapes(_with_missing_functions(model))
    graph = model.graph
    producers = {name: node for node in graph.node for name in node.output}
    types: Types = collections.defaultdict(onnx.TypeProto.Tensor) | {
        each.name: each.type.tensor_type
        for each in (*graph.input, *graph.value_info, *graph.output)
    }
    zeros = {
        each.name
        for each in graph.initializer
        if not each.dims and numpy_helper.to_array(each) == 0
    }
    for node in graph.node:
        if node.op_type == "Add":
            _restore_where(node, producers, types)
        if node.op_type == "Add":
            _add_within_product(node, producers, types)
        if node.op_type == "Gather":
            _keep_negative_indices(node, producers, zeros)
    return model


def _with_missing_functions(model: onnx.ModelProto) -> onnx.ModelProto:
    opset = next(each.version for each in model.opset_import if not each.domain)
    for name, body in _MISSING_FUNCTIONS.items():
        model.functions.append(
            onnx.parser.parse_function(
                f'<domain: "", opset_import: ["": {opset}]> {name} (x) => (y) '
                f"{{ one = Constant<value_float=1.0>()  {body} }}"
            )
        )
    return onnx.inliner.inline_local_functions(model)


def _restore_where(
    node: onnx.NodeProto, producers: Producers, types: Types
) -> None:
    """The converter writes `where(c, a, b)` as `c * a + (not c) * b`.

    That takes six steps, and gives NaN if the value not chosen is infinite.
    """
    if types[node.output[0]].elem_type not in _SELECTABLE:
        return
    for first, second in (node.input, node.input[::-1]):
        for condition, chosen in _conditions_and_factors(first, producers):
            for opposite, other in _conditions_and_factors(second, producers):
                if _inputs_of("Not", opposite, producers) == [condition]:
                    node.op_type = "Where"
                    node.input[:] = [condition, chosen, other]
                    return


def _conditions_and_factors(
    name: str, producers: Producers
) -> list[tuple[str, str]]:
    """The ways to read a tensor as `Cast(condition) * factor`."""
    factors = _inputs_of("Mul", name, producers)
    return [
        (condition, other)
        for cast, other in zip(factors, factors[::-1], strict=True)
        for condition in _inputs_of("Cast", cast, producers)
    ]


def _add_within_product(
    node: onnx.NodeProto, producers: Producers, types: Types
) -> None:
    """`Gemm` adds to a product of rows and a kernel without another pass.

    ONNX Runtime does this only where it can prove the two shapes equal.
    """
    for product, added in (node.input, node.input[::-1]):
        factors = _inputs_of("MatMul", product, producers)
        shapes = [_shape(types[name]) for name in (*factors, node.output[0])]
        match shapes:
            # A known number of rows might be 1, which the sum would repeat.
            case [[None, _], [_, width], [None, sum_width]] if (
                width == sum_width
            ):
                node.op_type = "Gemm"
                node.input[:] = [*factors, added]
                return


def _shape(kind: onnx.TypeProto.Tensor) -> list[int | None]:
    return [size.dim_value or None for size in kind.shape.dim]


def _keep_negative_indices(
    node: onnx.NodeProto, producers: Producers, zeros: set[str]
) -> None:
    """`ops.take` gathers at `where(index < 0, index + size, index)`.

    ONNX's `Gather` counts a negative index from the end by itself.
    """
    if selection := _inputs_of("Where", node.input[1], producers):
        condition, shifted, index = selection
        # The converter compares integers as floats.
        compared = _inputs_of("Less", condition, producers)
        if (
            compared
            and _inputs_of("Cast", compared[0], producers) == [index]
            and compared[1] in zeros
            and index in _inputs_of("Add", shifted, producers)
        ):
            node.input[1] = index


def _inputs_of(op: str, name: str, producers: Producers) -> list[str]:
    """The inputs of the node that computes `name`, if that node is an `op`."""
    node = producers.get(name)
    return list(node.input) if node and node.op_type == op else []
