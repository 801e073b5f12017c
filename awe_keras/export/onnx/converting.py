"""A Keras model on ids as an `OnnxModel`, checked against the original."""

from collections.abc import Callable, Collection
from typing import Any

import keras
import numpy as np
import onnx
import tensorflow as tf
from onnx import numpy_helper

from awe_keras._utils import precision
from awe_keras.export.onnx import quantizing, tracing, tuning
from awe_keras.inference.onnx import onnx_model
from awe_keras.inference.onnx.onnx_model import OnnxModel
from awe_keras.inference.onnx.session import Session
from awe_keras.models import alignments, roles
from awe_keras.models.bundle import Bundle
from awe_keras.text.token_rules import UNKNOWN_IDS
from awe_keras.text.tokenizer import Tokenizer

TOLERANCE = 1e-4
# Smaller constants stay in the graph, where shape inference can read them.
_LARGE_BYTES = 4096


def converted(
    bundle: Bundle,
    int8: bool = False,
    kept_out: Collection[str] | None = None,
) -> OnnxModel:
    """Converts a model that meets `requirements`.

    Args:
        int8: Whether the large matrix products use 8-bit integers.
        kept_out: The weights to keep out of the graph. The default is all.
    """
    model, tokenizer = roles.in_role_order(bundle.model), bundle.tokenizer
    weights = tracing.named_weights(model)
    settings = {
        "class_names": list(bundle.class_names),
        "entailment_label": bundle.entailment_label,
        "max_length": tokenizer.max_length,
        "tokenizer_version": tokenizer.version,
    }

    def is_kept_out(tensor: onnx.TensorProto) -> bool:
        if kept_out is not None:
            return tensor.name in kept_out
        return tensor.name in weights or len(tensor.raw_data) > _LARGE_BYTES

    def packed(graph: onnx.ModelProto) -> OnnxModel:
        bare, values = detached(graph, is_kept_out)
        return OnnxModel(bare, values, tokenizer.vocabulary, settings)

    aligned = alignments.alignment_function(
        model, {onnx_model.PROBABILITIES: model.outputs[0]}
    )

    def outputs_of(ids: list[Any]) -> dict[str, Any]:
        if aligned:
            return aligned(*ids)
        return {onnx_model.PROBABILITIES: model(ids, training=False)}

    specs = [tf.TensorSpec([None, None], "int32", n) for n in onnx_model.INPUTS]
    graph = graph_of(model, specs, outputs_of)
    result = packed(graph)
    _check_agreement(result, model, tokenizer)
    return packed(quantizing.quantized(graph)) if int8 else result


def graph_of(
    model: keras.Model, specs: list[tf.TensorSpec], outputs_of: tracing.Outputs
) -> onnx.ModelProto:
    """Returns the tuned graph of a function of `model`, with its weights."""
    try:
        graph = tuning.tuned(tracing.traced(model, specs, outputs_of))
    except Exception as error:  # The converter's errors are of every kind.
        cause = str(error).strip().partition("\n")[0]
        raise ValueError(
            f"The model has a step that ONNX lacks: {cause:.300} "
            "Export it as a SavedModel instead."
        ) from error
    _attach(graph, tracing.named_weights(model))
    return graph


def _attach(graph: onnx.ModelProto, weights: dict[str, Any]) -> None:
    """Turns the inputs that stand for weights into constants."""
    used = set(tuning.names_read_by(graph.graph.node))
    for given in list(graph.graph.input):
        if given.name in weights:
            graph.graph.input.remove(given)
            if given.name in used:
                values = np.asarray(weights[given.name].numpy())
                graph.graph.initializer.append(
                    numpy_helper.from_array(values, given.name)
                )


def detached(
    whole: onnx.ModelProto,
    is_kept_out: Callable[[onnx.TensorProto], bool],
) -> tuple[bytes, dict[str, np.ndarray]]:
    """Takes weights out of a graph. Returns the graph, and those weights."""
    graph = onnx.ModelProto()
    graph.CopyFrom(whole)
    # ONNX Runtime declares each set of ops that it knows. Other runtimes may
    # refuse a graph for that.
    used = {"", *(node.domain for node in graph.graph.node)}
    del graph.opset_import[:]
    graph.opset_import.extend(o for o in whole.opset_import if o.domain in used)
    tensors = list(filter(is_kept_out, graph.graph.initializer))
    weights = {each.name: numpy_helper.to_array(each) for each in tensors}
    offsets = onnx_model.offsets(weights)
    for tensor in tensors:
        onnx.external_data_helper.set_external_data(
            tensor,
            onnx_model.WEIGHTS,
            offsets[tensor.name],
            len(tensor.raw_data),
        )
        tensor.ClearField("raw_data")
    return graph.SerializeToString(), weights


def _check_agreement(
    result: OnnxModel, model: keras.Model, tokenizer: Tokenizer
) -> None:
    """A converter can go wrong in silence, so its graph is tried here."""
    random = np.random.default_rng(0)
    known = random.integers(tokenizer.vocabulary_size, size=12).clip(1)
    words = [*known, tokenizer.vocabulary_size + UNKNOWN_IDS - 1]
    ids = [random.choice(words, (5, n)).astype("int32") for n in (7, 4)]
    ids[0][1, 3:] = ids[1][2, 1:] = 0
    with precision.full_float32():
        expected = model(ids, training=False)
    (found,) = Session(result.graph, result.weights).run(
        [onnx_model.PROBABILITIES],
        dict(zip(onnx_model.INPUTS, ids, strict=True)),
    )
    gap = np.abs(found - np.asarray(expected)).max()
    if not gap <= TOLERANCE:
        raise ValueError(
            f"In ONNX, the model's probabilities differ by {gap:.2g}. Build "
            "it in float32, or export it as a SavedModel instead."
        )
