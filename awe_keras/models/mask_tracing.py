"""Finds the layer that lets padding change a model's answer."""

import dataclasses
import warnings
from typing import Any

import keras
import numpy as np

from awe_keras.layers import masking

_TOLERANCE = 1e-4


@dataclasses.dataclass(frozen=True)
class _Call:
    """One use of a layer, or of an operation such as `a + b`, in a model."""

    layer: Any
    arguments: Any
    outputs: list[keras.KerasTensor]

    @property
    def inputs(self) -> list[keras.KerasTensor]:
        values = keras.tree.flatten(self.arguments)
        return [x for x in values if isinstance(x, keras.KerasTensor)]

    def run(self, values: dict[int, Any]) -> list[Any]:
        """Adds its outputs to `values`, which go by each tensor's `id`."""
        args, kwargs = keras.tree.map_structure(
            lambda x: values.get(id(x), x), self.arguments
        )
        outputs = keras.tree.flatten(self.layer(*args, **kwargs))
        values.update(zip(map(id, self.outputs), outputs, strict=True))
        return outputs


def blame(model: keras.Model, plain: list[Any], padded: list[Any]) -> str:
    """Returns a message that names the layer at fault, and the remedy.

    Args:
        model: A functional model that answers the two inputs differently.
        padded: `plain`, with more zeros after each row.
    """
    # Keras would warn of the same fault.
    with warnings.catch_warnings(action="ignore"):
        reader, loser = _culprits(model, plain, padded)
    if loser is None:
        return (
            f"{_named(reader)} reads the padding. Use a layer that heeds the "
            "mask, such as `DynamicConv` or `MaskedMaxPooling`"
        )
    if isinstance(loser.layer, keras.layers.Embedding):
        return f"{_named(loser)} makes no mask. Give it `mask_zero=True`"
    return (
        f"{_named(loser)} loses the mask. Put "
        "`layers.RestoreMask()(encoded, like=ids)` after it, or after the "
        "block that holds it"
    )


def _culprits(
    model: keras.Model, plain: list[Any], padded: list[Any]
) -> tuple[_Call, _Call | None]:
    """Finds the first call that padding changes, and what lost its mask."""
    first, second = (
        dict(zip(map(id, model.inputs), ids, strict=True))
        for ids in (plain, padded)
    )

    def has_mask(tensor: keras.KerasTensor) -> bool:
        return masking.mask_of(second[id(tensor)]) is not None

    lost_in: dict[int, _Call] = {}
    for call in _calls_of(model):
        losers = (lost_in[id(x)] for x in call.inputs if id(x) in lost_in)
        loser = next(losers, None)
        masked = list(filter(has_mask, call.inputs))
        if any(map(_differ, call.run(first), call.run(second))):
            break
        # Keras's attention layers take the masks off their inputs.
        for tensor in masked:
            if not has_mask(tensor):
                lost_in[id(tensor)] = call
        for tensor in call.outputs:
            if tensor.ndim >= 3 and not has_mask(tensor):
                lost_in[id(tensor)] = loser or call
    return call, loser


def _calls_of(model: keras.Model) -> list[_Call]:
    calls = []

    def record(layer: Any, *args: Any, **kwargs: Any) -> Any:
        outputs = layer(*args, **kwargs)
        calls.append(_Call(layer, (args, kwargs), keras.tree.flatten(outputs)))
        return outputs

    keras.models.clone_model(
        model,
        input_tensors=model.inputs,
        clone_function=lambda layer: layer,
        call_function=record,
    )
    return calls


def _differ(plain: Any, padded: Any) -> bool:
    """Whether two outputs differ at the real tokens."""
    plain, padded = np.asarray(plain, "float64"), np.asarray(padded, "float64")
    real = padded[tuple(map(slice, plain.shape))]
    return not np.allclose(real, plain, _TOLERANCE, _TOLERANCE)


def _named(call: _Call) -> str:
    return f"The layer {call.layer.name!r} ({type(call.layer).__name__})"
