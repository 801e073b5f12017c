"""Makes the ONNX graph of DeBERTa-v3-base, which holds no weights.

`awe_keras/inference/onnx/deberta.py` fills them in, and feeds the graph.
"""

import argparse
import sys
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from awe_keras._utils import console, files
from awe_keras.inference.onnx import deberta

_RUNTIME_OPS = "com.microsoft"


class _Builder:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: list[TensorProto] = []
        self.width = deberta.ARCHITECTURE["hidden_size"]
        self.heads = deberta.ARCHITECTURE["num_attention_heads"]
        self.head_width = deberta.ARCHITECTURE["attention_head_size"]

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, *values: float, dtype: str = "int64") -> str:
        name = f"constant_{len(self.tensors)}"
        array = np.array(values, dtype)
        self.tensors.append(numpy_helper.from_array(array, name))
        return name

    def weight(
        self, name: str, *shape: int, kind: int = TensorProto.FLOAT
    ) -> str:
        tensor = TensorProto(name=name, dims=shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="given_at_load")
        self.tensors.append(tensor)
        return name

    def first(self, values: str, axis: int) -> str:
        """Keeps only the first token."""
        return self.op("Slice", values, *map(self.constant, (0, 1, axis)))

    def normalized(self, states: str, name: str) -> str:
        return self.op(
            "LayerNormalization",
            states,
            self.weight(f"{name}.LayerNorm.weight", self.width),
            self.weight(f"{name}.LayerNorm.bias", self.width),
            epsilon=deberta.ARCHITECTURE["layer_norm_eps"],
        )

    def int8_dense(
        self, states: str, name: str, inputs: int, outputs: int
    ) -> str:
        codes = self.weight(
            f"{name}.codes", inputs, outputs, kind=TensorProto.INT8
        )
        scales = self.weight(f"{name}.scales", outputs)
        bias = self.weight(f"{name}.bias", outputs)
        # The op rounds all its input on one scale, and a few tokens have far
        # larger values than the rest. So each token is first scaled to 1.
        sizes = self.op(
            "Max",
            self.op("ReduceMax", self.op("Abs", states), axes=[-1]),
            self.constant(1e-20, dtype="float32"),
        )
        product = self.op(
            "DynamicQuantizeMatMul",
            self.op("Div", states, sizes),
            codes,
            scales,
            domain=_RUNTIME_OPS,
        )
        return self.op("Add", self.op("Mul", product, sizes), bias)

    def float_dense(self, states: str, name: str, inputs: int) -> str:
        matrix = self.weight(f"{name}.weight", self.width, inputs)
        bias = self.weight(f"{name}.bias", self.width)
        return self.op("Gemm", states, matrix, bias, transB=1)

    def by_head(self, states: str, name: str, order: list[int]) -> str:
        """Projects, and orders the axes `(tokens, heads, head_width)`."""
        projected = self.int8_dense(states, name, self.width, self.width)
        shape = self.constant(-1, self.heads, self.head_width)
        split = self.op("Reshape", projected, shape)
        return self.op("Transpose", split, perm=order)

    def positions(self, name: str) -> str:
        """The buckets that this text needs: `(heads, buckets, head_width)`."""
        rows = 2 * deberta.ARCHITECTURE["position_buckets"]
        table = self.weight(
            f"{name}.positions", self.heads, rows, self.head_width
        )
        axis = self.constant(1, dtype="int32")
        return self.op("Slice", table, "first_bucket", "end_bucket", axis)

    def attention(
        self, asking: str, states: str, buckets: str, name: str
    ) -> str:
        queries = self.by_head(asking, f"{name}.query_proj", [1, 0, 2])
        keys = self.by_head(states, f"{name}.key_proj", [1, 2, 0])
        values = self.by_head(states, f"{name}.value_proj", [1, 0, 2])
        position_keys = self.op(
            "Transpose", self.positions(f"{name}.key_proj"), perm=[0, 2, 1]
        )
        position_queries = self.positions(f"{name}.query_proj")
        # Words meet words, words meet distances, and distances meet words.
        scores = self.op("MatMul", queries, keys)
        for left, right, axis in [
            (queries, position_keys, 2),
            (position_queries, keys, 1),
        ]:
            by_bucket = self.op("MatMul", left, right)
            by_token = self.op("GatherElements", by_bucket, buckets, axis=axis)
            scores = self.op("Add", scores, by_token)
        mixed = self.op("MatMul", self.op("Softmax", scores), values)
        joined = self.op("Transpose", mixed, perm=[1, 0, 2])
        return self.op("Reshape", joined, self.constant(-1, self.width))

    def layer(self, asking: str, states: str, buckets: str, name: str) -> str:
        """Updates the tokens of `asking`, which attend to all of `states`."""
        width, inner = self.width, deberta.ARCHITECTURE["intermediate_size"]
        mixed = self.attention(
            asking, states, buckets, f"{name}.attention.self"
        )
        output = f"{name}.attention.output"
        change = self.int8_dense(mixed, f"{output}.dense", width, width)
        states = self.normalized(self.op("Add", change, asking), output)
        widening = f"{name}.intermediate.dense"
        balance = self.weight(f"{widening}.balance", width)
        balanced = self.op("Mul", states, balance)
        wide = self.int8_dense(balanced, widening, width, inner)
        wide = self.op("Gelu", wide, domain=_RUNTIME_OPS)
        change = self.float_dense(wide, f"{name}.output.dense", inner)
        return self.normalized(self.op("Add", change, states), f"{name}.output")

    def model(self) -> str:
        states = self.normalized("words", "deberta.embeddings")
        buckets = self.op("Expand", "buckets", self.constant(self.heads, 1, 1))
        last = deberta.ARCHITECTURE["num_hidden_layers"] - 1
        for number in range(last + 1):
            asking = states
            if number == last:  # The classifier reads the first token alone.
                asking, buckets = self.first(states, 0), self.first(buckets, 1)
            name = f"deberta.encoder.layer.{number}"
            states = self.layer(asking, states, buckets, name)
        pooled = self.float_dense(states, "pooler.dense", self.width)
        return self.op("Gelu", pooled, domain=_RUNTIME_OPS)


def graph() -> bytes:
    builder = _Builder()
    pooled = builder.model()
    typed = helper.make_tensor_value_info
    inputs = [
        typed("words", TensorProto.FLOAT, ["tokens", builder.width]),
        typed("buckets", TensorProto.INT32, ["tokens", "tokens"]),
        typed("first_bucket", TensorProto.INT32, [1]),
        typed("end_bucket", TensorProto.INT32, [1]),
    ]
    outputs = [typed(pooled, TensorProto.FLOAT, [1, builder.width])]
    return helper.make_model(
        helper.make_graph(
            builder.nodes, "deberta", inputs, outputs, builder.tensors
        ),
        ir_version=8,
        opset_imports=[
            helper.make_opsetid("", 17),
            helper.make_opsetid(_RUNTIME_OPS, 1),
        ],
    ).SerializeToString()


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with files.atomic_path(deberta.GRAPH) as partial:
        partial.write_bytes(graph())
    console.say(f"Wrote {deberta.GRAPH}.")


if __name__ == "__main__":
    sys.exit(console.run_command(main))
