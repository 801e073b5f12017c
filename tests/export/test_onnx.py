"""Every kind of model gives TensorFlow's answers in ONNX Runtime."""

import json

import keras
import numpy as np
import onnx
import pytest
import tensorflow as tf

import awe_keras
from awe_keras import EntailmentClassifier, layers, models, presets
from awe_keras.cli import program
from awe_keras.data.labels import THREE_WAY
from awe_keras.export.onnx import converting
from awe_keras.inference.onnx import onnx_presets
from awe_keras.models.bundle import Bundle
from awe_keras.text.tokenizer import Tokenizer
from tests import tiny

pytestmark = pytest.mark.slow

SAMPLE = tiny.splits().dev
ODD = ["", "Zyzzyva isn't ÉTÉ", "2 dogs, not three", "dog " * 200, ""]
PAIRS = [*SAMPLE.premises, *ODD], [*SAMPLE.hypotheses, "a", *ODD[1:]]


def table(classifier):
    answers = classifier.predict(*PAIRS)
    return np.array([[*a.probabilities.values(), a.truncated] for a in answers])


def assert_alike(found, expected):
    assert found.class_names == expected.class_names
    assert found.entailment_label == expected.entailment_label
    np.testing.assert_allclose(table(found), table(expected), atol=1e-4)
    first, second = (
        each.explain("A dog isn't a zyzzyva.", "Two cats run")
        for each in (found, expected)
    )
    assert first.premise_tokens == second.premise_tokens
    assert list(first.alignments) == list(second.alignments)
    for name, scores in second.alignments.items():
        np.testing.assert_allclose(first.alignments[name], scores, atol=1e-4)


def sets_of_ops(path):
    graph = onnx.load(path, load_external_data=False)
    return [each.domain for each in graph.opset_import]


def own_classifier(encode):
    """Stock layers and ours, with the hypothesis as the first input."""
    keras.utils.set_random_seed(0)
    words = tiny.vectors().words
    inputs = [
        keras.Input((None,), dtype="int32", name=name)
        for name in ("hypothesis", "premise")
    ]
    embed = layers.FrozenEmbedding(len(words) + 1, tiny.vectors().dim)
    embed.set_table(tiny.vectors().codes, tiny.vectors().scales)
    features = keras.layers.concatenate([encode(embed(x)) for x in inputs])
    model = keras.Model(inputs, keras.layers.Dense(3, "softmax")(features))
    bundle = Bundle(model, Tokenizer(words), THREE_WAY, {}, THREE_WAY[0])
    return EntailmentClassifier(bundle)


@pytest.mark.parametrize(
    "run", [tiny.DEISTE_RUN, tiny.DECOMP_ATT_RUN, tiny.GOLDEN / "v2"]
)
def test_a_trained_model(run, tmp_path, capsys):
    flags = [f"--model={run}", f"--export_dir={tmp_path}", "--format=onnx"]
    assert program.main(["export", *flags]) == 0
    assert capsys.readouterr() == (f"{tmp_path / '1'}\n", "")
    assert_alike(*map(EntailmentClassifier.load, (tmp_path, run)))
    assert sets_of_ops(tmp_path / "1" / "model.onnx") == [""]


def test_the_comparison_with_keras_runs_without_tf32(monkeypatch):
    bundle, seen = Bundle.load(tiny.DEISTE_RUN), []
    call = layers.CalibratedSoftmax.call

    def spy(self, logits):
        if tf.executing_eagerly():
            config = tf.config.experimental
            seen.append(config.tensor_float_32_execution_enabled())
        return call(self, logits)

    monkeypatch.setattr(layers.CalibratedSoftmax, "call", spy)
    converting.converted(bundle)
    assert seen == [False]


@pytest.mark.parametrize("name", sorted(set(presets.VERSIONED.values())))
def test_a_presets_shipped_graph(name):
    for path in onnx_presets.graph_files(name):
        assert path.stat().st_size < 2e6  # It holds no table of words.
        assert sets_of_ops(path) == [""]
    assert_alike(
        EntailmentClassifier.load(name, engine="onnx"),
        EntailmentClassifier.load(name, engine="tensorflow"),
    )


def test_a_users_own_model_with_a_recurrent_layer(tmp_path):
    recurrent, gelu = keras.layers.GRU(4), keras.layers.Activation("gelu")
    own = own_classifier(lambda words: gelu(recurrent(words)))
    assert own.export(tmp_path, format="onnx") == tmp_path / "1"
    assert_alike(EntailmentClassifier.load(tmp_path), own)


def test_functions_that_onnx_lacks_are_spelt_out(tmp_path):
    ops = keras.ops
    own = own_classifier(
        lambda x: ops.log1p(ops.abs(ops.expm1(layers.MaskedMaxPooling()(x))))
    )
    light = EntailmentClassifier.load(own.export(tmp_path, format="onnx"))
    assert_alike(light, own)


def test_a_keras_file_is_converted_when_the_engine_is_named(tmp_path):
    converted = EntailmentClassifier.load(tiny.DECOMP_ATT_RUN, engine="onnx")
    converted.save(tmp_path / "a.keras")
    assert_alike(converted, EntailmentClassifier.load(tmp_path / "a.keras"))


def test_int8_changes_the_probabilities_a_little(tmp_path):
    keras.utils.set_random_seed(0)
    model = models.decomp_att(tiny.vectors(), 3, units=128)
    tokenizer = Tokenizer(tiny.vectors().words)
    awe_keras.export_model(
        model, tokenizer, THREE_WAY, tmp_path, format="onnx", int8=True
    )
    exact = EntailmentClassifier(Bundle(model, tokenizer, THREE_WAY, {}, None))
    gaps = np.abs(table(EntailmentClassifier.load(tmp_path)) - table(exact))
    assert 1e-5 < gaps.mean() < 0.02


def test_a_step_that_onnx_lacks_is_named_and_nothing_is_left(tmp_path, capfd):
    spectrum = keras.layers.Lambda(lambda x: keras.ops.erfinv(x / 9))
    own = own_classifier(lambda x: spectrum(layers.MaskedMaxPooling()(x)))
    with pytest.raises(ValueError, match=r"ONNX lacks.*Erfinv"):
        own.export(tmp_path, format="onnx")
    assert not list(tmp_path.iterdir())
    assert capfd.readouterr().err == ""


def test_versions_keep_their_format_and_their_classes(tmp_path):
    own = own_classifier(layers.MaskedMaxPooling())
    description = own.export(tmp_path, format="onnx") / "awe_keras.json"
    with pytest.raises(ValueError, match="another format"):
        own.export(tmp_path, force=True)
    with pytest.raises(ValueError, match="is one version"):
        own.export(tmp_path / "1", format="onnx")
    description.write_text(json.dumps({"class_names": ["a", "b"]}))
    with pytest.raises(ValueError, match="has the classes a, b"):
        own.export(tmp_path, format="onnx")
    assert own.export(tmp_path, True, "onnx") == tmp_path / "2"
    with pytest.raises(ValueError, match="saved_model or onnx"):
        own.export(tmp_path, format="tflite")
    with pytest.raises(ValueError, match="`int8` needs"):
        own.export(tmp_path, int8=True)
