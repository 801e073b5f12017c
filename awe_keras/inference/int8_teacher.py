"""A PyTorch sequence classifier as int8 ONNX, which is quicker on a CPU."""

import pathlib
import tempfile
import warnings
from typing import Any

import numpy as np

from awe_keras._utils import cores, files


class Int8Model:
    """Converts `model` once, and keeps the result at `path`.

    Args:
        tokenizer: The model's own, which says what its inputs are.
    """

    def __init__(self, model: Any, tokenizer: Any, path: pathlib.Path) -> None:
        from awe_keras.inference.onnx import session

        if not path.exists():
            _convert(model, tokenizer, path)
        self._session = session.open_session(path, cores.usable_cores())

    def logits(self, inputs: Any) -> np.ndarray:
        """Takes what the tokenizer returns, as PyTorch tensors."""
        names = [each.name for each in self._session.get_inputs()]
        feed = {name: inputs[name].numpy() for name in names}
        return self._session.run(None, feed)[0]


def _convert(model: Any, tokenizer: Any, path: pathlib.Path) -> None:
    import torch
    from onnxruntime import quantization

    # One row is padded, or the traced graph might leave the mask out.
    example = tokenizer(
        ["a a a", "a"], ["a", "a"], padding=True, return_tensors="pt"
    )
    names = list(example)

    class ByPosition(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *inputs: Any) -> Any:
            return self.model(**dict(zip(names, inputs, strict=True))).logits

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The tracer warns of every constant.
        floats = f"{folder}/float.onnx"
        torch.onnx.export(
            ByPosition().eval(),
            tuple(example.values()),
            floats,
            input_names=names,
            dynamic_axes={name: {0: "batch", 1: "length"} for name in names},
            dynamo=False,
        )
        with files.atomic_path(path) as partial:
            # Without VNNI instructions, full-range weights overflow.
            quantization.quantize_dynamic(
                floats,
                partial,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,
            )
