"""Has a graph multiply by its large kernels in 8-bit integers."""

import pathlib
import tempfile

import numpy as np
import onnx
from onnxruntime import quantization

from awe_keras.export.onnx import rewriting, tuning
from awe_keras.export.onnx.rewriting import Value

# For a smaller kernel, rounding the input costs more than the product saves.
_SMALLEST_KERNEL = 128 * 128


def quantized(graph: onnx.ModelProto) -> onnx.ModelProto:
    graph = tuning.simplified(graph)  # Kernels that are reshaped, for one.
    graph = rewriting.rewritten(graph, [_plain_product])
    # Unless it is marked as simplified, the quantizer logs a warning.
    quantization.quant_utils.add_pre_process_metadata(graph)
    sizes = {each.name: np.prod(each.dims) for each in graph.graph.initializer}
    for node in graph.graph.node:
        node.name = node.output[0]
    large = [
        node.name
        for node in graph.graph.node
        if node.op_type == "MatMul"
        and sizes.get(node.input[1], 0) >= _SMALLEST_KERNEL
    ]
    if not large:
        return graph
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "int8.onnx")
        # Without VNNI instructions, full-range weights overflow.
        quantization.quantize_dynamic(
            graph,
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            nodes_to_quantize=large,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return onnx.load(path)


def _plain_product(value: Value) -> Value | None:
    """The quantizer passes over a product that has a sum joined to it."""
    plain = {"alpha": 1.0, "beta": 1.0, "transA": 0, "transB": 0}
    match value:
        case Value("Gemm", [inputs, kernel, added]) if (
            value.attributes == plain
        ):
            return Value("Add", [Value("MatMul", [inputs, kernel]), added])
    return None
