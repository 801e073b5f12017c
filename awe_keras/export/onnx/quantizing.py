"""Has a graph multiply by its large kernels in 8-bit integers."""

import pathlib
import tempfile

import numpy as np
import onnx
from onnxruntime import quantization

from awe_keras.export.onnx import tuning

# For a smaller kernel, rounding the input costs more than the product saves.
_SMALLEST_KERNEL = 128 * 64


def quantized(graph: onnx.ModelProto) -> onnx.ModelProto:
    graph = tuning.simplified(graph)  # Kernels that are reshaped, for one.
    sizes = {each.name: np.prod(each.dims) for each in graph.graph.initializer}
    large = [
        node.name
        for node in graph.graph.node
        if node.op_type in ("MatMul", "Gemm")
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
