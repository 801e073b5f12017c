import keras
import numpy as np
import pytest

from awe_keras.models import roles

PACKS = {
    "list": lambda premise, hypothesis: [premise, hypothesis],
    "reversed list": lambda premise, hypothesis: [hypothesis, premise],
    "reversed tuple": lambda premise, hypothesis: (hypothesis, premise),
    "dict": lambda *ids: dict(zip(roles.ROLES, ids, strict=True)),
}


def _difference(names, pack, wrap=lambda output: output):
    ids = [keras.Input((None,), name=name) for name in names]
    return keras.Model(PACKS[pack](*ids), wrap(ids[0] - ids[1]))


def _answer(model):
    ordered = roles.in_role_order(model)
    return float(ordered([np.array([[5.0]]), np.array([[3.0]])])[0, 0])


@pytest.mark.parametrize("pack", PACKS)
@pytest.mark.parametrize(
    "names",
    [
        ("premise", "hypothesis"),
        ("Premises", "hypotheses_ids"),
        ("text", "hyp"),
        ("premise_ids", "claim"),
    ],
)
def test_names_say_which_input_is_the_premise(names, pack):
    assert _answer(_difference(names, pack)) == 2


def test_without_such_names_the_premise_is_first():
    model = _difference(("b", "a"), "list")
    assert roles.in_role_order(model) is model
    assert _answer(_difference(("a", "b"), "reversed list")) == -2


@pytest.mark.parametrize("wrap", [lambda x: [x], lambda x: {"scores": x}])
def test_the_one_output_is_unwrapped(wrap):
    assert _answer(_difference(("a", "b"), "list", wrap)) == 2
