"""Checks an export's graph against the ops of the pinned TF Serving.

The server links all of TensorFlow's own ops, at its own version, and some of
tensorflow-text's. To pin another, change `SERVER_VERSION`, install that
TensorFlow and its tensorflow-text, and run `python -m scripts.server_ops`.
"""

import gzip
import pathlib
import sys
from collections.abc import Iterator
from typing import Any

import tensorflow as tf
from tensorflow.core.framework import op_def_pb2
from tensorflow.core.protobuf import saved_model_pb2

from scripts import cpp_loader

SERVER_VERSION = "2.19.1"

_OPS_FILE = pathlib.Path(__file__).with_name("server_ops.pb.gz")
# The server's tensorflow-text is 2.12, so only ops known to be there count.
_TEXT_OPS = {
    "CaseFoldUTF8",
    "FastWordpieceTokenizeWithOffsets",
    "NormalizeUTF8",
    "RegexSplitWithOffsets",
}
# These are registered, but need Python or a compiler that is off by default.
_UNUSABLE = ("EagerPyFunc", "PyFunc", "Xla", "_Xla")


def read_graph(folder: pathlib.Path) -> Any:
    """Returns a version's `MetaGraphDef`."""
    stored = (folder / "saved_model.pb").read_bytes()
    return saved_model_pb2.SavedModel.FromString(stored).meta_graphs[0]


def faults(meta_graph: Any) -> list[str]:
    """Lists what would keep the pinned server from running a graph."""
    stored = op_def_pb2.OpList.FromString(
        gzip.decompress(_OPS_FILE.read_bytes())
    )
    ops = {op.name: op for op in stored.op}
    functions = meta_graph.graph_def.library.function
    names = {function.signature.name for function in functions}
    nodes = list(meta_graph.graph_def.node)
    found = set()
    for function in functions:
        nodes += function.node_def
        if _must_compile(function):
            found.add(f"{function.signature.name} needs XLA")
    for node in nodes:
        if _must_compile(node):
            found.add(f"{node.op} needs XLA")
        if node.op.startswith(_UNUSABLE):
            found.add(f"{node.op} needs Python or XLA")
        elif node.op in ops:
            found.update(_attribute_faults(node, ops[node.op]))
        elif node.op not in names:
            found.add(f"{node.op} is not linked")
    return sorted(found)


def _must_compile(holder: Any) -> bool:
    return "_XlaMustCompile" in holder.attr and holder.attr["_XlaMustCompile"].b


def _attribute_faults(node: Any, op: Any) -> Iterator[str]:
    known = {attribute.name: attribute for attribute in op.attr}
    for name, value in node.attr.items():
        if name.startswith("_"):
            continue  # A hint, which any version may ignore.
        if name not in known:
            yield f"{node.op} has no attribute {name}"
        elif known[name].type == "type":
            allowed = known[name].allowed_values.list.type
            if allowed and value.type not in allowed:
                dtype = tf.as_dtype(value.type).name
                yield f"{node.op} does not take {name}={dtype}"


def _record() -> None:
    if tf.__version__ != SERVER_VERSION:
        sys.exit(
            f"Expected TensorFlow {SERVER_VERSION}. Found: {tf.__version__}."
        )
    core = op_def_pb2.OpList.FromString(cpp_loader.registered_ops())
    linked = {op.name for op in core.op} | _TEXT_OPS
    cpp_loader.register_text_ops()
    kept = op_def_pb2.OpList()
    for op in op_def_pb2.OpList.FromString(cpp_loader.registered_ops()).op:
        if op.name in linked:
            for attribute in op.attr:
                attribute.ClearField("description")
            kept.op.add(name=op.name, attr=op.attr)
    _OPS_FILE.write_bytes(gzip.compress(kept.SerializeToString(), mtime=0))


if __name__ == "__main__":
    _record()
