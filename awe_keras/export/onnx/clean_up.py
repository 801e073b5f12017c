"""Rules that undo the detours which Keras and the converter take."""

import math

from onnx import TensorProto

from awe_keras.export.onnx.rewriting import Value, constant

_SELECTABLE = (TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64)


def selection(value: Value) -> Value | None:
    """`c * a + (not c) * b` was a `where`. Unlike that, it can give NaN."""
    if value.op != "Add" or value.dtype not in _SELECTABLE:
        return None
    for first, second in (value.inputs, value.inputs[::-1]):
        for condition, chosen in _gated(first):
            for opposite, other in _gated(second):
                if opposite.op == "Not" and opposite.inputs[0] is condition:
                    return Value("Where", [condition, chosen, other])
    return None


def _gated(value: Value) -> list[tuple[Value, Value]]:
    """The ways to read `value` as a condition times something."""
    if value.op != "Mul":
        return []
    return [
        (gate.inputs[0], other)
        for gate, other in (value.inputs, value.inputs[::-1])
        if gate.op == "Cast" and gate.inputs[0].dtype == TensorProto.BOOL
    ]


def missing_function(value: Value) -> Value | None:
    """Spells out what ONNX lacks. TensorFlow's GELU uses the first."""
    match value.op:
        case "Erfc":
            return Value("Sub", [_one(), Value("Erf", value.inputs)])
        case "Log1p":
            return Value("Log", [Value("Add", [_one(), *value.inputs])])
        case "Expm1":
            return Value("Sub", [Value("Exp", value.inputs), _one()])
    return None


def _one() -> Value:
    return constant(1, "float32")


def negative_indices(value: Value) -> Value | None:
    """`ops.take` counts those from the end, which `Gather` does itself."""
    match value:
        case Value(
            "Gather",
            [table, Value("Where", [Value("Less", [_, zero]), shifted, index])],
        ) if zero.equals(0) and shifted.op == "Add" and index in shifted.inputs:
            return Value("Gather", [table, index], value.attributes)
    return None


def idle_step(value: Value) -> Value | None:
    match value:
        case Value("Max", [inputs, floor]) if floor.equals(-math.inf):
            return inputs
        case Value("Not", [Value("Not", [inputs])]) | Value(
            "Identity", [inputs]
        ):
            return inputs
        case Value("Add", [inputs, zero]) if _adds_nothing(zero, inputs):
            return inputs
        case Value("Add", [zero, inputs]) if _adds_nothing(zero, inputs):
            return inputs
        case Value("Cast", [inputs]) if inputs.dtype == value.attributes["to"]:
            return inputs
        case Value("Or" | "And", [first, second]) if first is second:
            return first
        case Value("Split", [inputs]) if (
            value.attributes.get("num_outputs") == 1
        ):
            return inputs
        case Value(
            "Squeeze" | "Unsqueeze", [Value(op, [inputs, before]), axes]
        ):
            if {op, value.op} == {"Squeeze", "Unsqueeze"} and before is axes:
                return inputs
    return None


def _adds_nothing(zero: Value, inputs: Value) -> bool:
    if zero.array is None or zero.array.any():
        return False
    is_small = zero.array.size == 1 and zero.array.ndim <= (inputs.rank or 0)
    return is_small or zero.shape == inputs.shape


def cast_last(value: Value) -> Value | None:
    """With one order for the two, equal masks are seen to be equal."""
    match value:
        case Value("Unsqueeze", [Value("Cast", [mask]) as cast, axes]) if (
            mask.dtype == TensorProto.BOOL
        ):
            wider = Value("Unsqueeze", [mask, axes], dtype=mask.dtype)
            return Value("Cast", [wider], cast.attributes)
    return None


def whole_shape(value: Value) -> Value | None:
    """Shapes are taken apart, and searched for the size -1."""
    match value:
        case Value("Concat", [first, *_] as parts) if first.op == "Slice":
            shape = first.inputs[0]
            if _is_shape(shape) and all(
                part.op == "Slice"
                and part.inputs[0] is shape
                and part.inputs[1].equals([axis])
                and part.inputs[2].equals([axis + 1])
                for axis, part in enumerate(parts)
            ):
                return shape if shape.shape == (len(parts),) else None
        case Value("Add", [shape, Value("Mul", [_, Value("Cast", [found])])]):
            if found.op == "Equal" and _is_shape(shape):
                size, searched = found.inputs
                return (
                    shape if size.equals([-1]) and searched is shape else None
                )
    return None


def _is_shape(value: Value) -> bool:
    while value.op in ("Cast", "Gather"):
        value = value.inputs[0]
    return value.op == "Shape"


def product_of_tokens(value: Value) -> Value | None:
    """`MatMul` takes `(batch, length, dim)` as it is."""
    match value:
        case Value(
            "Reshape",
            [
                Value(
                    "MatMul", [Value("Reshape", [inputs, _]) as rows, kernel]
                ),
                Value("Concat", [*sizes, _]),
            ],
        ) if (inputs.rank, rows.rank, kernel.rank) == (3, 2, 2):
            if [_size_of(size, inputs) for size in sizes] == [[0], [1]]:
                return Value("MatMul", [inputs, kernel])
    return None


def _size_of(size: Value, tensor: Value) -> list[int] | None:
    """Which of the tensor's sizes this is."""
    match size:
        case Value("Slice", [Value("Shape", [of]), start, *_]) if of is tensor:
            return None if start.array is None else start.array.tolist()
    return None


def sizes_in_int64(value: Value) -> Value | None:
    """TensorFlow's shapes are int32, so each is cast there and back."""
    if value.op == "Cast" and value.attributes["to"] == TensorProto.INT64:
        return _wide(value.inputs[0])
    return None


def _wide(sizes: Value) -> Value | None:
    match sizes:
        case Value("Constant") if sizes.dtype == TensorProto.INT32:
            return constant(sizes.array)
        case Value("Cast", [Value("Shape") as shape]):
            return shape if sizes.dtype == TensorProto.INT32 else None
        case Value("Slice" | "Squeeze" | "Unsqueeze", [inner, *others]):
            if wide := _wide(inner):
                return Value(sizes.op, [wide, *others], sizes.attributes)
        case Value("Concat", parts):
            wides = list(filter(None, map(_wide, parts)))
            if len(wides) == len(parts):
                return Value("Concat", wides, sizes.attributes)
    return None


RULES = (
    selection,
    missing_function,
    negative_indices,
    idle_step,
    cast_last,
    whole_shape,
    product_of_tokens,
    sizes_in_int64,
)
