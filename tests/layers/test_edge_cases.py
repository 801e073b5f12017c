"""Extreme values, and the messages for wrong options and shapes."""

import re

import keras
import numpy as np
import pytest
import tensorflow as tf

from awe_keras import layers
from awe_keras.layers import distinct_words, masking, packing
from tests.layers import harness
from tests.layers.batches import Batch
from tests.layers.cases import CASES


def test_opposite_words_have_a_finite_importance():
    assert layers.Importance()(-np.ones((1, 1, 2))).numpy().tolist() == [[1.0]]


def test_a_zero_vector_has_cosine_zero_and_finite_gradients():
    inputs = {
        "premise": np.zeros((1, 2, 3), "float32"),
        "hypothesis": np.ones((1, 4, 3), "float32"),
    }
    layer = layers.Interaction()
    assert not harness.run(layer, inputs)[0].any()
    gradients = harness.gradients(layer, inputs, of_inputs=True)
    assert all(np.isfinite(gradient).all() for gradient in gradients)


@pytest.mark.parametrize(
    "name",
    [
        "AweDecompAttention",
        "CalibratedSoftmax",
        "Interaction",
        "IntraAttention",
        "NegativeSamplingLoss",
    ],
)
def test_products_beyond_float16_stay_finite(name):
    case = CASES[name]
    inputs = {
        key: 500 * x if x.dtype.kind == "f" else x
        for key, x in case.inputs().items()
    }
    outputs = harness.run(case.layer(dtype="mixed_float16"), inputs)
    assert all(np.isfinite(x).all() and x.any() for x in outputs)


def test_the_first_of_equally_good_matches_gives_the_position():
    layer = layers.PositionAwareConv(4)
    words, other = np.ones((1, 1, 2)), np.ones((1, 3, 2))
    first, tied, last = (
        layer(words, other, np.array([[scores]]))
        for scores in ([0.9, 0, 0], [0.9, 0, 0.900001], [0, 0, 0.9])
    )
    harness.assert_close(tied, first)
    assert not np.allclose(last, first, atol=1e-4)


def test_both_alignments_start_with_equal_weight():
    case = CASES["AweDecompAttention"]
    layer = layers.AweDecompAttention(3)
    layer(**case.symbols())
    assert float(keras.ops.sigmoid(layer.eta_logit)) == 0.5


def test_one_unknown_row_serves_the_whole_batch():
    inputs = CASES["NegativeSamplingLoss"].inputs()
    rows = {key: inputs[key][0] for key in ("unknown_u", "unknown_v")}
    tiled = {key: np.tile(row, (3, 1)) for key, row in rows.items()}
    harness.assert_close(
        harness.run(layers.NegativeSamplingLoss(), inputs | rows),
        harness.run(layers.NegativeSamplingLoss(), inputs | tiled),
    )


def test_words_are_reused_only_inside_the_block():
    def table_rows():
        # Equal ids break their promise here, which shows what was shared.
        inputs = tf.reshape(tf.range(4.0), (1, 4, 1))
        ids = tf.constant([[7, 7, 7, 2]])
        products = distinct_words.project_words(
            inputs, ids > 0, ids, tf.ones((1, 1))
        )
        return len(np.unique(products))

    with pytest.raises(KeyError), layers.reusing_words():
        assert table_rows() == 2
        with layers.reusing_words(False):
            assert table_rows() == 4
        raise KeyError
    assert table_rows() == 4


def test_packed_rows_are_handed_on_only_with_their_own_mask():
    rows = tf.constant([[1.0], [2.0], [3.0]])
    mask = tf.constant([[True, True], [True, False]])
    other_mask = tf.constant([[False, True], [True, True]])
    with layers.reusing_words():
        batch = packing.unpack(rows, mask)
        assert packing.pack(batch, mask) is rows
        assert packing.pack(batch, other_mask).numpy().tolist() == [
            [2],
            [3],
            [0],
        ]
    assert packing.pack(batch, mask).numpy().tolist() == [[1], [2], [3], [0]]


def test_attention_takes_scores_of_any_size():
    scores = tf.constant([[[900.0, 900.0, 5e3], [-900.0, -900.0, 0.0]]])
    mask = tf.constant([[True, True, False]])
    for empty_logit, second_row in (None, [0.5, 0.5, 0]), (0.0, [0, 0, 0]):
        weights = masking.attention_weights(
            scores, mask, "float32", empty_logit
        )
        assert weights.numpy().tolist() == [[[0.5, 0.5, 0], second_row]]


@pytest.mark.parametrize(
    ("name", "left_out", "short_cut"),
    [
        ("DynamicConv", (), "Unique"),
        ("DynamicConv", ("ids",), "Where"),
        ("FrozenEmbedding", (), "Unique"),
        ("Fusion", (), "Where"),
        ("NumberRelations", (), "Where"),
        ("PositionAwareConv", (), "Unique"),
        ("PositionAwareConv", ("ids", "other_ids"), "Where"),
        ("Surroundings", (), "Where"),
    ],
)
def test_a_graph_that_reuses_words_takes_any_shape(name, left_out, short_cut):
    case = CASES[name]
    layer = case.layer()
    specs = {
        key: tf.TensorSpec(symbol.shape, symbol.dtype)
        for key, symbol in case.symbols().items()
        if key not in left_out
    }
    function = tf.function(lambda inputs: layer(**inputs), autograph=False)
    with layers.reusing_words():
        traced = function.get_concrete_function(specs)
    assert short_cut in {op.type for op in traced.graph.get_operations()}
    for batch in Batch(), Batch((1,), (1,)), Batch((0, 0), (0, 0)):
        inputs = {key: case.inputs(batch)[key] for key in specs}
        outputs = harness.arrays(traced(harness.tensors(inputs)))
        harness.assert_close(outputs, harness.run(layer, inputs))


@pytest.mark.parametrize(
    ("name", "option"),
    [
        (name, option)
        for name, case in CASES.items()
        for option, value in case.options.items()
        if type(value) is int or option == "sharpness"
    ],
)
def test_a_size_of_zero_is_refused(name, option):
    case = CASES[name]
    with pytest.raises(ValueError, match=f"Expected `{option}` .* Received: 0"):
        case.layer_class(**case.options | {option: 0})


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        (name, argument)
        for name, case in CASES.items()
        for argument, kind in case.arguments.items()
        if ":" not in kind or name.endswith("Embedding")
    ],
)
def test_an_extra_axis_is_refused_while_building(name, argument):
    case = CASES[name]
    symbols = case.symbols()
    symbols[argument] = keras.KerasTensor(
        (None, 1, *symbols[argument].shape[1:])
    )
    with pytest.raises(ValueError, match=f"Expected `{argument}` of shape"):
        case.layer_class(**case.options)(**symbols)


@pytest.mark.parametrize(
    ("name", "argument", "axis", "what"),
    [
        ("AweDecompAttention", "hypothesis", 2, "width"),
        ("AweDecompAttention", "hypothesis_awe", 1, "length"),
        ("AweDecompAttention", "hypothesis_awe", 2, "width"),
        ("AweDecompAttention", "premise", 0, "batch size"),
        ("AweDecompAttention", "premise_awe", 1, "length"),
        ("Comparison", "aligned", 1, "length"),
        ("Comparison", "aligned", 2, "width"),
        ("DynamicConv", "importance", 1, "length"),
        ("Importance", "awe_interaction", 2, "length"),
        ("Interaction", "hypothesis", 2, "width"),
        ("Interaction", "premise", 0, "batch size"),
        ("NegativeSamplingLoss", "unknown_v", 1, "width"),
        ("PositionAwareConv", "awe_interaction", 1, "length"),
        ("PositionAwareConv", "inputs", 1, "length"),
        ("PositionAwareConv", "other", 1, "length"),
    ],
)
def test_an_axis_of_one_is_not_broadcast(name, argument, axis, what):
    case = CASES[name]
    inputs = case.inputs(masks=False)
    inputs[argument] = inputs[argument].take([0], axis)
    message = f"Expected the same {what}. Received: .*1 in `{argument}`"
    with pytest.raises(ValueError, match=message):
        harness.run(case.layer_class(**case.options), inputs)


@pytest.mark.parametrize(
    ("name", "mask"),
    [
        (name, argument)
        for name, case in CASES.items()
        for argument in case.arguments
        if argument.endswith("mask")
    ],
)
def test_a_mask_of_length_one_is_refused(name, mask):
    case = CASES[name]
    inputs = case.inputs()
    message = re.escape(f"Expected a mask of shape {inputs[mask].shape}.")
    inputs[mask] = inputs[mask][:, :1]
    with pytest.raises(ValueError, match=message):
        harness.run(case.layer(), inputs)


@pytest.mark.parametrize("missing", ["premise_awe", "hypothesis_awe"])
def test_asymmetric_vectors_come_in_pairs(missing):
    case = CASES["AweDecompAttention"]
    inputs = case.inputs()
    del inputs[missing]
    with pytest.raises(ValueError, match="or neither"):
        harness.run(layers.AweDecompAttention(3), inputs)
    with pytest.raises(ValueError, match="in every call"):
        harness.run(case.layer(), inputs)


def test_rounding_does_not_make_a_twin_unmatched():
    u, v = np.ones((1, 1, 8), "float32"), np.ones((1, 2, 8), "float32")
    cosines = np.float32([[[1 - 2e-7, 0.9]]])
    outputs = layers.WordRelations()(u, v, cosines)
    assert not any(each.numpy().any() for each in outputs)
