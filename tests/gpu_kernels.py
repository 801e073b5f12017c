"""Reads from TensorFlow's kernel registry whether a graph can run on a GPU.

The rules on memory are those of TensorFlow's core/framework/memory_types.cc.
"""

import functools

import pytest
import tensorflow as tf
from tensorflow.python.framework import kernels, op_def_registry

needs_gpu_build = pytest.mark.skipif(
    not tf.test.is_built_with_gpu_support(),
    reason="this TensorFlow build lists no GPU kernels",
)

# These place each op of their function anew, and keep int32 on the host.
_CALLS = {"PartitionedCall", "StatefulPartitionedCall"}
# What the runtime puts in the place of a branch or a loop that it lowers.
_LOWERED = ("Switch", "Merge", "Enter", "Exit", "NextIteration")
_MODEL_TYPES = {tf.float32, tf.float16, tf.bfloat16, tf.int8}
_ALWAYS_ON_HOST = {tf.string, tf.resource}


def faults(graph_def, outputs=None):
    """Lists what a GPU could not run, of all that the `outputs` nodes need.

    The tokenizer's ops may ask for the CPU. They are told from the model's by
    their types: the only floats that they know are numbers read as float64.
    """
    library = {each.signature.name: each for each in graph_def.library.function}

    def visit(nodes, place):
        for node in nodes:
            # An export stores the tokenizer's table without a device.
            if place == "host" or "CPU" in node.device or _is_table(node):
                inside = "host"
                yield from _host_faults(node)
            elif place == "xla":
                inside = "xla"
                yield from _xla_faults(node)
            else:
                inside = "xla" if _is_set(node, "_XlaMustCompile") else "gpu"
                yield from _gpu_faults(node)
            for value in node.attr.values():
                for function in [value.func, *value.list.func]:
                    if function.name:
                        inner = library[function.name].node_def
                        yield from visit(inner, inside)

    return sorted(set(visit(_needed(graph_def.node, outputs), "gpu")))


def faults_of(function, *arguments):
    """`faults` of a `tf.function`, wherever a strategy has placed it."""
    graph_def = function.get_concrete_function(*arguments).graph.as_graph_def()
    inner = [each.node_def for each in graph_def.library.function]
    for nodes in [graph_def.node, *inner]:
        for node in nodes:
            if "/job:" in node.device:  # A replica, which could be a GPU.
                node.device = ""
    return faults(graph_def)


def _needed(nodes, outputs):
    if outputs is None:
        return nodes
    by_name, found, waiting = {n.name: n for n in nodes}, {}, list(outputs)
    while waiting:
        name = waiting.pop().lstrip("^").partition(":")[0]
        if name not in found:
            found[name] = by_name[name]
            waiting += found[name].input
    return found.values()


def _is_set(node, name):
    return name in node.attr and node.attr[name].b


def _is_table(node):
    return node.op == "HashTableV2" and node.attr["key_dtype"].type == tf.string


def _xla_faults(node):
    attribute = functools.partial(_attribute, node)
    if _kernel(node.op, attribute, ("XLA_GPU_JIT",)) is None:
        yield f"{node.op} has no XLA kernel"


def _host_faults(node):
    op = op_def_registry.get(node.op)
    for argument in [*op.input_arg, *op.output_arg]:
        if _MODEL_TYPES.intersection(_types(node, argument)):
            yield f"{node.op} keeps the model on the host"


def _gpu_faults(node):
    op = op_def_registry.get(node.op)
    arguments = [*op.input_arg, *op.output_arg]
    dtypes = {dtype for each in arguments for dtype in _types(node, each)}
    kernel = _kernel(node.op, functools.partial(_attribute, node))
    if kernel is None:
        names = ", ".join(sorted(dtype.name for dtype in dtypes))
        yield f"{node.op} has no kernel for {names}"
    elif _is_set(node, "_lower_using_switch_merge"):
        for name in _LOWERED if "While" in node.op else _LOWERED[:2]:
            for dtype in dtypes:
                if _kernel_for(name, dtype) is None:
                    yield f"{name} has no kernel for {dtype.name}"
    elif node.op not in _CALLS and any("func" in a.type for a in op.attr):
        yield from _memory_faults(node, op, kernel)


def _memory_faults(node, op, kernel):
    """An op that runs a function itself hands over tensors where they lie."""
    for arguments, end in (op.input_arg, "_Arg"), (op.output_arg, "_Retval"):
        for argument in arguments:
            if not argument.type_list_attr:
                continue  # The condition, which the op reads itself.
            for dtype in set(_types(node, argument)) - _ALWAYS_ON_HOST:
                outside = argument.name in kernel.host_memory_arg or (
                    "While" in node.op and dtype == tf.int32
                )
                if outside != bool(_kernel_for(end, dtype).host_memory_arg):
                    yield f"{node.op} and its {end} disagree on {dtype.name}"


def _kernel_for(op_name, dtype):
    value = tf.compat.v1.AttrValue(type=dtype.as_datatype_enum)
    return _kernel(op_name, lambda _: value)


def _kernel(op_name, attribute, devices=("GPU", "DEFAULT")):
    def allows(constraint):
        value, allowed = attribute(constraint.name), constraint.allowed_values
        return set(value.list.type or [value.type]) <= set(allowed.list.type)

    fitting = (
        kernel
        for device in devices
        for kernel in _registered(op_name)
        if kernel.device_type == device
        and not kernel.label
        and all(map(allows, kernel.constraint))
    )
    return next(fitting, None)


@functools.cache
def _registered(op_name):
    _register_xla_kernels()
    return kernels.get_registered_kernels_for_op(op_name).kernel


@functools.cache
def _register_xla_kernels():
    tf.function(tf.square, jit_compile=True)(tf.ones(1))


def _attribute(node, name):
    if name in node.attr:
        return node.attr[name]
    # An export leaves out the attributes that have their default.
    (found,) = (a for a in op_def_registry.get(node.op).attr if a.name == name)
    return found.default_value


def _types(node, argument):
    if argument.type_list_attr:
        numbers = _attribute(node, argument.type_list_attr).list.type
    elif argument.type_attr:
        numbers = [_attribute(node, argument.type_attr).type]
    else:
        numbers = [argument.type]
    return [tf.as_dtype(number) for number in numbers]
