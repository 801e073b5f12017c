"""The graph's rules, on graphs small enough to read."""

import numpy as np
import onnx
import onnxruntime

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
        "{ y = Exp(a)  again = Exp(a)  z = Sub(again, a)  unused = Sin(a) }",
    )
    y, z = session.run(["y", "z"], {"a": np.ones(1, "float32")})
    assert ops == ["Exp", "Sub"] and y - z == 1
