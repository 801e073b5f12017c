"""Rules that move work to where there is less of it."""

import math

import numpy as np

from awe_keras.export.onnx.rewriting import Value, constant

_ELEMENTWISE = {"Add", "Sub", "Mul", "Div", "Sqrt", "Reciprocal"}


def once_a_word(value: Value) -> Value | None:
    """What reads only a word's own vector is done before the look-up."""
    if value.op not in {*_ELEMENTWISE, "ReduceSum", "Slice"}:
        return None
    looked_up = _looked_up(value.inputs[0])
    if looked_up is None:
        return None
    first, *others = value.inputs
    table, index = looked_up
    if value.op in _ELEMENTWISE:
        if not all(each is first or each.shape == () for each in others):
            return None
        inputs = [table if each is first else each for each in value.inputs]
    elif first.rank != 3:
        return None
    elif value.op == "ReduceSum":
        if not (others and others[0].equals([-1])):
            return None
        inputs = [table, *others]
    elif columns := _columns(value):
        inputs = [table, *columns, constant([-1])]
    else:
        return None
    return Value("Gather", [Value(value.op, inputs, value.attributes), index])


def _looked_up(value: Value) -> tuple[Value, Value] | None:
    """The table of distinct words, and each token's row in it."""
    if value.op != "Gather" or value.attributes.get("axis", 0) != 0:
        return None
    table, index = value.inputs
    is_by_word = _source(index).op == "Unique" and _source(index).place == 2
    return (table, index) if is_by_word and index.rank == 2 else None


def _source(value: Value) -> Value:
    while value.op in ("Cast", "Reshape"):
        value = value.inputs[0]
    return value


def _columns(value: Value) -> list[Value] | None:
    """The start and the end of a slice that cuts only the last of 3 axes."""
    match [each.array for each in value.inputs[1:]]:
        case [
            np.ndarray() as starts,
            np.ndarray() as ends,
            np.ndarray() as axes,
        ]:
            is_whole = not starts[:2].any() and all(ends[:2] >= 2**31 - 1)
            if axes.tolist() == [0, 1, 2] and is_whole:
                return [constant(starts[2:]), constant(ends[2:])]
    return None


def table_of_words(value: Value) -> Value | None:
    """One token's row for each distinct word is the table they came from."""
    match value:
        case Value(
            "Gather",
            [Value("Reshape", [tokens, _]), Value("ScatterND", [_, rows, _])],
        ) if (found := _looked_up(tokens)) and value.rank == 2:
            if _source(found[1]) is _source(rows):
                return found[0]
    return None


def one_offset(value: Value) -> Value | None:
    """Gathers a convolution's terms apart, which spares splitting them."""
    match value:
        case Value("Squeeze", [Value("Split", [terms, *_]) as split, axes]) if (
            axes.equals([0]) and split.attributes.get("axis", 0) == 0
        ):
            return _part(
                terms, split.place, split.attributes.get("num_outputs")
            )
    return None


def _part(value: Value, place: int, count: int | None) -> Value | None:
    """`value[place]`, if that can be had without computing all of `value`."""
    match value:
        case Value("Constant", shape=()):
            return value
        case Value(array=np.ndarray() as array) if len(array) == count:
            return Value("Constant", array=array[place])
        case Value("Gather", [table, index]) if not value.attributes.get(
            "axis"
        ):
            part = _part(index, place, count)
            return part and Value("Gather", [table, part])
        case Value("Unsqueeze", [inner, axes]) if inner.rank and axes.equals(
            [inner.rank]
        ):
            part = _part(inner, place, count)
            return part and Value("Unsqueeze", [part, constant([-1])])
        case Value("Concat", parts) if len(parts) == count:
            match parts[place]:
                case Value("Unsqueeze", [inner, axes]) if axes.equals([0]):
                    return inner if value.attributes["axis"] == 0 else None
        case Value("Add" | "Mul", operands) if all(
            each.rank in (0, value.rank) for each in operands
        ):
            found = [_part(each, place, count) for each in operands]
            return (
                Value(value.op, [*filter(None, found)]) if all(found) else None
            )
    return None


def lighter_maximum(value: Value) -> Value | None:
    """Before a masked maximum, padding needs no zeros and the bias can wait."""
    match value:
        case Value(
            "ReduceMax",
            [
                Value(
                    "Add",
                    [
                        Value("Mul", [inputs, gate]),
                        Value("Where", [mask, zero, lowest]) as penalty,
                    ],
                ),
                axes,
            ],
        ) if zero.equals(0) and lowest.equals(-math.inf) and axes.equals([1]):
            if gate.op != "Cast" or gate.inputs[0] is not mask:
                return None
            bias = None
            if inputs.op == "Add" and inputs.inputs[1].rank == 1:
                inputs, bias = inputs.inputs
            masked = Value("Add", [inputs, penalty])
            largest = Value("ReduceMax", [masked, axes], value.attributes)
            return Value("Add", [largest, bias]) if bias else largest
    return None


RULES = (once_a_word, table_of_words, one_offset, lighter_maximum)
