"""The graph's rules, on graphs small enough to read."""

import numpy as np
import onnx
import onnxruntime
import pytest

from awe_keras.export.onnx import tuning


def tuned(signature, body):
    header = '<ir_version: 8, opset_import: ["": 18]>'
    model = tuning.tuned(
        onnx.parser.parse_model(f"{header} g {signature} {body}")
    )
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return [node.op_type for node in model.graph.node], session


def test_a_selection_by_products_becomes_one_that_survives_infinity():
    ops, session = tuned(
        "(bool[N] c, float[N] a, float[N] b) => (float[N] y)",
        """{
            yes = Cast<to=1>(c)  opposite = Not(c)  no = Cast<to=1>(opposite)
            first = Mul(a, yes)  second = Mul(no, b)  y = Add(second, first)
        }""",
    )
    a, b = np.array([[1, -np.inf], [2, 3]], "float32")
    found = session.run(None, {"c": np.array([True, False]), "a": a, "b": b})
    assert (ops, found[0].tolist()) == (["Where"], [1, 3])


def test_a_sum_over_two_different_conditions_is_left_alone():
    _, session = tuned(
        "(bool[N] c, bool[N] d, float[N] a) => (float[N] y)",
        """{
            yes = Cast<to=1>(c)  opposite = Not(d)  no = Cast<to=1>(opposite)
            first = Mul(a, yes)  second = Mul(no, a)  y = Add(second, first)
        }""",
    )
    c, a = np.array([True, False]), np.ones(2, "float32")
    assert session.run(None, {"c": c, "d": ~c, "a": a})[0].tolist() == [2, 0]


def test_repeats_are_merged_and_outputs_keep_their_names():
    ops, session = tuned(
        "(float[N] a) => (float[N] y, float[N] z)",
        """{
            power = Exp(a)  again = Exp(a)  unused = Sin(a)
            y = Abs(power)  z = Sub(again, a)
        }""",
    )
    y, z = session.run(["y", "z"], {"a": np.ones(1, "float32")})
    assert sorted(ops) == ["Abs", "Exp", "Sub"] and y - z == 1


TAKE = """
    <int32 size = {3}, float limit = {%s}> {
        real = Cast<to=1>(i)  c = Less(real, limit)  shifted = Add(i, size)
        rows = Where(c, shifted, i)  y = Gather(table, rows)
    }"""


@pytest.mark.parametrize(
    ("limit", "index", "expected"),
    [(0, [-1, 1], [7, 6]), (-1, [-2, 0], [6, 5])],
)
def test_only_the_shift_of_negative_indices_is_left_to_gather(
    limit, index, expected
):
    ops, session = tuned(
        "(float[3] table, int32[N] i) => (float[N] y)", TAKE % limit
    )
    feed = {"table": np.float32([5, 6, 7]), "i": np.int32(index)}
    assert session.run(None, feed)[0].tolist() == expected
    assert (ops == ["Gather"]) == (limit == 0)


@pytest.mark.parametrize(
    ("rows", "width", "expected"),
    [
        ("M", 2, ["Gemm"]),
        (1, 2, ["MatMul", "Add"]),
        ("M", 1, ["MatMul", "Add"]),
    ],
)
def test_a_sum_joins_a_product_unless_it_repeats_that(rows, width, expected):
    ops, session = tuned(
        f"(float[{rows},3] a, float[3,{width}] b, float[N,2] c)"
        " => (float[N,2] y)",
        "{ product = MatMul(a, b)  y = Add(c, product) }",
    )
    shapes = {"a": (1 if rows == 1 else 4, 3), "b": (3, width), "c": (4, 2)}
    feed = {name: np.ones(shape, "float32") for name, shape in shapes.items()}
    assert (ops, session.run(None, feed)[0].tolist()) == (
        expected,
        [[4, 4]] * 4,
    )
