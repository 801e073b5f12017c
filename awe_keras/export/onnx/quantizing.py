"""Has a graph multiply by its large kernels in 8-bit integers."""

import pathlib
import tempfile

import numpy as np
import onnx
from onnxruntime import quantization
from onnxruntime.quantization.onnx_model import ONNXModel

from awe_keras.export.onnx import tuning

# For a smaller kernel, rounding the input costs more than the product saves.
_SMALLEST_KERNEL = 128 * 128


def quantized(graph: onnx.ModelProto) -> onnx.ModelProto:
    graph = tuning.simplified(graph)  # Makes reshaped kernels constants.
    # A `Gemm` is a product with a sum joined to it. Only `MatMul` is quantized.
    ONNXModel(graph).replace_gemm_with_matmul()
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
