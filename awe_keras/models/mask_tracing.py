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


@dataclasses.dataclass
class _Run:
    """What each call in a model gave, for one input.

    A tensor's key is the `id` of the `KerasTensor` that stands for it.

    Attributes:
        masked: The tensors that had a mask when they were made.
        stripped_by: The call that took a tensor's mask off again, as Keras's
            attention layers do to their inputs.
    """

    values: dict[int, Any]
    masked: set[int] = dataclasses.field(default_factory=set)
    stripped_by: dict[int, _Call] = dataclasses.field(default_factory=dict)


def blame(model: keras.Model, plain: list[Any], padded: list[Any]) -> str:
    """Returns a message that names the layer at fault, and the remedy.

    Args:
        model: A functional model that answers the two inputs differently.
        padded: `plain`, with more zeros after each row.
    """
    # Keras would warn of the same fault.
    with warnings.catch_warnings(action="ignore"):
        calls = _calls_of(model)
        first, second = (_run(model, calls, ids) for ids in (plain, padded))
    readers = (
        call
        for call in calls
        for key in map(id, call.outputs)
        if _differ(first.values[key], second.values[key])
    )
    reader = next(readers, calls[-1])
    loser = _loser_before(reader, calls, second)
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


def _run(model: keras.Model, calls: list[_Call], ids: list[Any]) -> _Run:
    run = _Run(dict(zip(map(id, model.inputs), ids, strict=True)))
    for call in calls:
        args, kwargs = keras.tree.map_structure(
            lambda x: run.values.get(id(x), x), call.arguments
        )
        outputs = keras.tree.flatten(call.layer(*args, **kwargs))
        for key, value in zip(map(id, call.outputs), outputs, strict=True):
            run.values[key] = value
            if masking.mask_of(value) is not None:
                run.masked.add(key)
        for key in run.masked.intersection(map(id, call.inputs)):
            if masking.mask_of(run.values[key]) is None:
                run.stripped_by.setdefault(key, call)
    return run


def _differ(plain: Any, padded: Any) -> bool:
    """Whether two outputs differ at the real tokens."""
    plain, padded = np.asarray(plain, "float64"), np.asarray(padded, "float64")
    real = padded[tuple(map(slice, plain.shape))]
    return not np.allclose(real, plain, _TOLERANCE, _TOLERANCE)


def _loser_before(call: _Call, calls: list[_Call], run: _Run) -> _Call | None:
    """Finds the earlier call in which an input of `call` lost its mask."""
    makers = {id(output): each for each in calls for output in each.outputs}
    for tensor in call.inputs:
        key = id(tensor)
        if run.stripped_by.get(key, call) is not call:
            return run.stripped_by[key]
        if tensor.ndim >= 3 and key not in run.masked:
            return _loser_before(makers[key], calls, run) or makers[key]
    return None


def _named(call: _Call) -> str:
    return f"The layer {call.layer.name!r} ({type(call.layer).__name__})"
