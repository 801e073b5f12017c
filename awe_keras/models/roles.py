"""Which of a model's two inputs is the premise."""

import keras

ROLES = ("premise", "hypothesis")


def in_role_order(model: keras.Model) -> keras.Model:
    """Returns the same layers as a model of `[premise_ids, hypothesis_ids]`.

    If the inputs are a dict, its keys say which is the premise. If they are a
    list, the premise comes first, unless the inputs' names say otherwise.
    """
    if len(model.inputs) != 2 or len(model.outputs) != 1:
        raise ValueError(
            "Expected a model from two inputs, the premise's ids and the "
            "hypothesis's, to one output of probabilities."
        )
    if isinstance(model.input, dict):
        if set(model.input) != set(ROLES):
            raise ValueError(
                "Expected a dict of inputs to have the keys `premise` and "
                f"`hypothesis`. Received: {', '.join(model.input)}."
            )
        inputs = [model.input[role] for role in ROLES]
    else:
        inputs = sorted(model.inputs, key=_place)
    given = model.input if isinstance(model.input, list) else [None]
    if given[0] is inputs[0] and model.output is model.outputs[0]:
        return model
    return keras.Model(inputs, model.outputs[0], name=model.name)


def _place(ids: keras.KerasTensor) -> int:
    """-1 for a name such as `premise_ids`, 1 for `hypotheses`, or else 0."""
    name = ids.name.lower()
    return ("hyp" in name) - ("prem" in name)
