"""The layers among stock Keras layers, with masks left to Keras."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from awe_keras import layers
from tests.layers import harness

PREMISES = np.array([[3, 1, 4, 1, 5], [2, 6, 0, 0, 0], [7, 7, 8, 0, 0]])
HYPOTHESES = np.array([[4, 2, 0, 0], [5, 3, 6, 1], [8, 0, 0, 0]])


def sentence_features(premise_ids, hypothesis_ids):
    """Returns sequences from every layer, alone and merged with stock ones."""
    embed = keras.layers.Embedding(9, 6, "normal", mask_zero=True)
    premise, hypothesis = embed(premise_ids), embed(hypothesis_ids)
    u, v = layers.AsymmetricEmbedding(9, 6)(premise_ids, hypothesis_ids)
    beta, alpha = layers.AweDecompAttention(7)(premise, hypothesis, u, v)
    cosines = layers.Interaction()(premise, hypothesis)
    awe_cosines = layers.Interaction()(u, v)
    swapped = layers.SwappedInteraction()(cosines)
    importance = layers.Importance()(cosines, awe_cosines)
    dropped = keras.layers.Dropout(0.1)(cosines)
    position_conv = layers.PositionAwareConv(7)
    dynamic_conv = layers.DynamicConv(7)
    frozen = layers.FrozenEmbedding(5, 6)
    frozen.set_table(np.arange(24).reshape(4, 6), np.full(4, 0.01))
    concatenate = keras.layers.Concatenate
    return {
        "u": u,
        "v": v,
        "beta": beta,
        "alpha": alpha,
        "frozen": frozen(premise_ids),
        "compared": layers.Comparison(7)(alpha, hypothesis),
        "intra": layers.IntraAttention(7)(v),
        "dynamic": dynamic_conv(premise, importance),
        "dynamic_swapped": dynamic_conv(v, layers.Importance()(swapped)),
        "position": position_conv(premise, hypothesis, cosines, awe_cosines),
        "position_swapped": position_conv(hypothesis, premise, swapped),
        "position_dropped": position_conv(u, v, dropped),
        "dropped": keras.layers.Dropout(0.1)(beta),
        "added": keras.layers.Add()([premise, beta]),
        "joined_aligned": concatenate()([hypothesis, alpha]),
        "joined_awe": concatenate()([u, premise]),
        "joined_conv": concatenate()([premise, dynamic_conv(u, importance)]),
    }


@pytest.fixture(scope="module")
def model():
    keras.utils.set_random_seed(0)
    inputs = [keras.Input((None,), dtype="int32") for _ in range(2)]
    outputs = {}
    for name, words in sentence_features(*inputs).items():
        # The bias makes any padding that has lost its mask count.
        words = keras.layers.Dense(2, bias_initializer="ones")(words)
        stock = keras.layers.GlobalAveragePooling1D()(words)
        ours = layers.MaskedSumPooling()(words)
        outputs[name] = keras.layers.Concatenate()([stock, ours])
    return keras.Model(inputs, outputs)


@pytest.fixture(scope="module")
def alone(model):
    rows = [
        model([np.trim_zeros(ids)[None] for ids in pair])
        for pair in zip(PREMISES, HYPOTHESES, strict=True)
    ]
    return keras.tree.map_structure(lambda *x: np.concatenate(x), *rows)


def differing(actual, expected):
    return [
        name
        for name in expected
        if not np.allclose(actual[name], expected[name], rtol=0, atol=1e-5)
    ]


def test_a_pair_is_the_same_alone_and_in_a_padded_batch(model, alone):
    assert differing(model([PREMISES, HYPOTHESES]), alone) == []


@pytest.mark.slow
def test_masks_survive_saving_and_compiling(model, alone, tmp_path):
    model.save(tmp_path / "model.keras")
    reloaded = keras.saving.load_model(tmp_path / "model.keras")
    outputs = reloaded.predict_on_batch([PREMISES, HYPOTHESES])
    assert differing(outputs, alone) == []


def test_masks_leave_a_nested_model_and_reach_a_recurrent_layer():
    inputs = [keras.Input((None,), dtype="int32") for _ in range(2)]
    u, v = layers.AsymmetricEmbedding(9, 6)(*inputs)
    inner = keras.Model(inputs, layers.AweDecompAttention(7)(u, v))
    inputs = [keras.Input((None,), dtype="int32") for _ in range(2)]
    _, alpha = inner(inputs)
    model = keras.Model(inputs, keras.layers.GRU(3)(alpha))
    harness.assert_close(
        model([PREMISES[2:], HYPOTHESES[2:]]),
        model([PREMISES[2:, :3], HYPOTHESES[2:, :1]]),
    )


def _bilstm(supports_masking=False):
    stock = keras.layers
    encode = stock.Bidirectional(stock.LSTM(2, return_sequences=True))
    encode.supports_masking |= supports_masking
    return encode


# What docs/layers.md offers after a stock layer that drops the mask.
REMEDIES = {
    "masking": lambda words, ids: layers.DynamicConv(3)(
        keras.layers.Masking()(_bilstm()(words))
    ),
    "zero_output": lambda words, ids: layers.DynamicConv(3)(
        keras.layers.Masking()(
            keras.layers.GRU(
                2, return_sequences=True, zero_output_for_mask=True
            )(words)
        )
    ),
    "given_mask": lambda words, ids: layers.DynamicConv(3)(
        keras.ops.tanh(words), mask=keras.ops.not_equal(ids, 0)
    ),
}


def _encoder(encode):
    keras.utils.set_random_seed(0)
    ids = keras.Input((None,), dtype="int32")
    words = keras.layers.Embedding(9, 6, "normal", mask_zero=True)(ids)
    return keras.Model(ids, layers.MaskedSumPooling()(encode(words, ids)))


def _moved_by_padding(model):
    return np.abs(model(PREMISES[1:2]) - model(PREMISES[1:2, :2])).max()


@pytest.mark.filterwarnings("ignore:.*does not support masking")
@pytest.mark.parametrize("remedy", REMEDIES)
def test_the_remedies_for_a_dropped_mask_survive_saving(remedy, tmp_path):
    _encoder(REMEDIES[remedy]).save(tmp_path / "model.keras")
    reloaded = keras.saving.load_model(tmp_path / "model.keras")
    assert _moved_by_padding(reloaded) < 1e-6


@pytest.mark.filterwarnings("ignore:.*does not support masking")
@pytest.mark.parametrize("is_told", [False, True])
def test_a_recurrent_layer_keeps_the_mask_if_told_to_or_in_keras_3_15(is_told):
    model = _encoder(
        lambda words, _: layers.DynamicConv(3)(_bilstm(is_told)(words))
    )
    keeps = is_told or keras.version().startswith("3.15.")
    assert (_moved_by_padding(model) < 1e-6) == keeps


def test_a_layer_after_ours_sees_a_mask_while_the_model_is_built():
    inputs = [keras.Input((None,), dtype="int32") for _ in range(2)]
    _, v = layers.AsymmetricEmbedding(9, 6)(*inputs)
    model = keras.Model(inputs, v._keras_mask)
    np.testing.assert_array_equal(
        model([PREMISES, HYPOTHESES]), HYPOTHESES != 0
    )


def test_a_model_on_ragged_inputs_pads_ids_and_refuses_vectors():
    inputs = [keras.Input((None,), dtype="int32", ragged=True) for _ in "ph"]
    cosines = layers.Interaction()(*layers.AsymmetricEmbedding(9, 6)(*inputs))
    model = keras.Model(inputs, cosines)
    padded = [PREMISES, HYPOTHESES]
    ragged = [tf.RaggedTensor.from_tensor(ids, padding=0) for ids in padded]
    harness.assert_close(model(ragged), model(padded))
    with pytest.raises(ValueError, match="Pad the ids with 0"):
        layers.MaskedMaxPooling()(keras.layers.Embedding(9, 6)(inputs[0]))


@pytest.mark.parametrize(
    "pack",
    [
        lambda premise, hypothesis: (premise, hypothesis),
        lambda premise, hypothesis: [premise, hypothesis],
        lambda premise, hypothesis: {
            "premise": premise,
            "hypothesis": hypothesis,
        },
    ],
    ids=["tuple", "list", "dict"],
)
def test_the_two_roles_stay_apart(pack, tmp_path):
    premise = keras.Input((None,), dtype="int32", name="premise")
    hypothesis = keras.Input((None,), dtype="int32", name="hypothesis")
    layer = layers.AsymmetricEmbedding(9, 6)
    outputs = layer(hypothesis_ids=hypothesis, premise_ids=premise)
    keras.Model(pack(premise, hypothesis), outputs).save(tmp_path / "m.keras")
    model = keras.saving.load_model(tmp_path / "m.keras")
    harness.assert_close(
        model(pack(PREMISES, HYPOTHESES)), layer(PREMISES, HYPOTHESES)
    )


@pytest.mark.slow
def test_stock_fit_trains_the_layers_and_leaves_frozen_weights():
    keras.utils.set_random_seed(0)
    inputs = [keras.Input((None,), dtype="int32") for _ in range(2)]
    tables = layers.AsymmetricEmbedding(9, 6, trainable=False)
    u, v = tables(*inputs)
    importance = layers.Importance()(layers.Interaction()(u, v))
    pooled = layers.MaskedMaxPooling()(layers.DynamicConv(7)(u, importance))
    outputs = layers.CalibratedSoftmax()(keras.layers.Dense(3)(pooled))
    model = keras.Model(inputs, outputs)
    model.compile(keras.optimizers.Adam(0.1), "sparse_categorical_crossentropy")
    before = tables.get_weights()
    fitted = model.fit(
        [PREMISES, HYPOTHESES], np.arange(3), epochs=15, verbose=0
    )
    assert fitted.history["loss"][-1] < fitted.history["loss"][0] / 2
    harness.assert_close(tables.get_weights(), before, 0)
