"""A DeBERTa-v3-base classifier on ONNX Runtime, from its safetensors file.

The package ships an ONNX graph without weights, which
`scripts/build_second_opinion_graph.py` makes. Each time that a model is loaded,
this module rounds its large matrices to int8 and puts its weights in the graph.
The architecture is that of He et al. (2021), arXiv:2006.03654 and 2111.09543.
"""

import pathlib
from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime

from awe_keras import presets
from awe_keras._utils import forks
from awe_keras.inference.onnx import session

GRAPH = presets.FOLDER / "second_opinion.onnx"
# The default model's sizes, under the names that its config.json gives them.
ARCHITECTURE: dict[str, Any] = {
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
    "hidden_size": 768,
    "attention_head_size": 64,
    "intermediate_size": 3072,
    "layer_norm_eps": 1e-7,
    "position_buckets": 256,
    "max_position_embeddings": 512,
}
_WORDS = "deberta.embeddings.word_embeddings.weight"
# The largest int8 weight. A CPU without VNNI instructions adds two products in
# 16 bits. Inputs go up to 255, so larger weights would overflow that sum.
_LARGEST_CODE = 64
_TINY = 1e-9  # Keeps a row or column of zeros from dividing by zero.

_Read = Callable[[str], np.ndarray]


class Deberta:
    """Gives the logits of a pair. Several threads may call it at once."""

    def __init__(self, path: pathlib.Path) -> None:
        import safetensors

        with safetensors.safe_open(path, "np") as stored:

            def read(name: str) -> np.ndarray:
                return stored.get_tensor(name).astype("float32")

            weights = _weights(read)
            self._classifier = read("classifier.weight")
            self._bias = read("classifier.bias")
        # Word vectors are half of the file, and a text needs few of them. So
        # they stay on disk, and `logits` reads the rows that it needs.
        self._words = safetensors.safe_open(path, "np").get_slice(_WORDS)
        options = onnxruntime.SessionOptions()
        # ONNX Runtime would otherwise keep a memory plan for each input length.
        options.enable_mem_pattern = False
        # The session copies these, so they need not outlive this call.
        values = [
            *map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values())
        ]
        options.add_external_initializers(list(weights), values)
        self._session = session.open_session(GRAPH.read_bytes(), 1, options)

    def logits(self, ids: list[int]) -> np.ndarray:
        """Takes the token ids of one pair, with no padding."""
        words = np.concatenate([self._words[i : i + 1] for i in ids])
        buckets = _buckets(len(ids))
        inputs = {
            "words": words.astype("float32"),
            "buckets": buckets - buckets.min(),
            "first_bucket": np.array([buckets.min()]),
            "end_bucket": np.array([buckets.max() + 1]),
        }
        with forks.held_off():
            (pooled,) = self._session.run(None, inputs)
        return (self._classifier * pooled).sum(axis=1) + self._bias


def _buckets(length: int) -> np.ndarray:
    """Maps the distance between each two tokens to a position table's row.

    Short distances have a row each. Longer ones share rows, on a log scale.
    """
    span = ARCHITECTURE["position_buckets"]
    near = span // 2
    farthest = ARCHITECTURE["max_position_embeddings"] - 1
    distances = np.arange(1 - length, length)
    sizes = np.abs(distances)
    share = np.log(np.maximum(sizes, near) / near) / np.log(farthest / near)
    steps = np.minimum(sizes, near) + np.ceil(share * (near - 1))
    rows = (span + np.sign(distances) * steps).astype("int32")
    places = np.arange(length)
    return rows[places[:, None] - places + length - 1]


def _weights(read: _Read) -> dict[str, np.ndarray]:
    """Returns what the graph needs, under the names that the graph uses."""
    positions = _normalized_positions(read)
    weights: dict[str, np.ndarray] = {}
    unchanged = ["deberta.embeddings.LayerNorm", "pooler.dense"]
    for number in range(ARCHITECTURE["num_hidden_layers"]):
        layer = f"deberta.encoder.layer.{number}"
        weights |= _attention_weights(read, f"{layer}.attention", positions)
        weights |= _widening_weights(read, layer)
        unchanged += [
            f"{layer}.attention.output.LayerNorm",
            # As int8, this matrix would triple the error of the logits.
            f"{layer}.output.dense",
            f"{layer}.output.LayerNorm",
        ]
    for name in unchanged:
        for key in (f"{name}.weight", f"{name}.bias"):
            weights[key] = read(key)
    return weights


def _attention_weights(
    read: _Read, attention: str, positions: np.ndarray
) -> dict[str, np.ndarray]:
    heads = ARCHITECTURE["num_attention_heads"]
    weights = {}
    for part in ("query_proj", "key_proj", "value_proj", "output.dense"):
        owner = attention if part == "output.dense" else f"{attention}.self"
        name = f"{owner}.{part}"
        matrix, bias = read(f"{name}.weight"), read(f"{name}.bias")
        if part == "query_proj":
            # DeBERTa adds three attention scores and scales the sum. Scaling
            # the queries once here has the same effect.
            scale = (3 * ARCHITECTURE["attention_head_size"]) ** -0.5
            matrix, bias = matrix * scale, bias * scale
        if part in ("query_proj", "key_proj"):
            projected = positions @ matrix.T + bias
            by_head = projected.reshape(len(positions), heads, -1)
            weights[f"{name}.positions"] = by_head.swapaxes(0, 1).copy()
        weights |= _quantized(name, matrix, bias)
    return weights


def _widening_weights(read: _Read, layer: str) -> dict[str, np.ndarray]:
    """Rounds the first matrix of a feed-forward block to int8.

    A few of its inputs are fifty times as large as the others, and int8 would
    round the small ones to 0. So the large inputs are scaled down and their
    weights up, as in SmoothQuant (arXiv:2211.10438). They are the inputs that
    have large gains in the layer normalization before the block.
    """
    name = f"{layer}.intermediate.dense"
    matrix = read(f"{name}.weight")
    gains = np.abs(read(f"{layer}.attention.output.LayerNorm.weight"))
    sizes = np.linalg.norm(matrix, axis=0)
    balance = np.sqrt((sizes + _TINY) / (gains + _TINY))
    matrix /= balance
    quantized = _quantized(name, matrix, read(f"{name}.bias"))
    return quantized | {f"{name}.balance": balance}


def _normalized_positions(read: _Read) -> np.ndarray:
    table = read("deberta.encoder.rel_embeddings.weight")
    table -= table.mean(axis=1, keepdims=True)
    table /= np.sqrt(
        table.var(axis=1, keepdims=True) + ARCHITECTURE["layer_norm_eps"]
    )
    table *= read("deberta.encoder.LayerNorm.weight")
    return table + read("deberta.encoder.LayerNorm.bias")


def _quantized(
    name: str, matrix: np.ndarray, bias: np.ndarray
) -> dict[str, np.ndarray]:
    """Rounds to int8, with a scale for each output. Overwrites `matrix`."""
    largest = np.maximum(matrix.max(axis=1), -matrix.min(axis=1))
    scales = (largest + _TINY) / _LARGEST_CODE
    matrix /= scales[:, None]
    codes = np.rint(matrix, out=matrix).astype("int8")
    return {
        f"{name}.codes": codes.T.copy(),
        f"{name}.scales": scales,
        f"{name}.bias": bias,
    }
