"""The example on a keras-hub encoder. It downloads MiniLM."""

import keras
import numpy as np
import pytest
import tensorflow as tf

from scripts import cpp_loader, server_ops
from tests import tiny

# keras-hub 0.32 does not import on every Keras that the package admits.
keras_hub = pytest.importorskip("keras_hub", exc_type=ImportError)
from examples import pretrained_encoder as example  # noqa: E402

pytestmark = pytest.mark.slow

PREMISES = ["A puppy naps.", "", "Les élèves " + "really " * 150, b"\xff dog"]
HYPOTHESES = ["A young dog sleeps in the warm sun.", "A cat.", "", "A dog."]


@pytest.fixture(scope="module")
def tokenizer():
    return keras_hub.tokenizers.Tokenizer.from_preset(
        example.ENCODER, strip_accents=True
    )


@pytest.fixture(scope="module")
def model(tokenizer, two_cpus):
    keras.utils.set_random_seed(0)
    data = example.batches(tiny.splits(16).train, tokenizer, batch_size=8)
    with two_cpus.scope():
        backbone = keras_hub.models.Backbone.from_preset(
            example.ENCODER, dropout=0.0
        )
        model = example.build(backbone, tokenizer)
        backbone.trainable = False
        example.fit(model, data, data, epochs=2, learning_rate=1e-3)
    return model


def _ids(tokenizer, texts):
    return tf.function(example.to_ids)(tokenizer, tf.constant(texts))[0]


def _answers(model, tokenizer, premises, hypotheses, padding=0):
    ids = [_ids(tokenizer, texts) for texts in (premises, hypotheses)]
    return model([tf.pad(each, [(0, 0), (0, padding)]) for each in ids])


def test_it_learns_on_two_replicas(model):
    losses = model.history.history["val_loss"]
    assert losses[-1] < losses[0]


def test_answers_depend_on_neither_padding_nor_the_batch(model, tokenizer):
    together = _answers(model, tokenizer, PREMISES, HYPOTHESES, padding=5)
    alone = [
        _answers(model, tokenizer, [premise], [hypothesis])[0]
        for premise, hypothesis in zip(PREMISES, HYPOTHESES, strict=True)
    ]
    np.testing.assert_allclose(together, alone, atol=1e-5)
    assert np.ptp(together[:, 0]) > 0.01


def test_the_export_answers_alike_with_the_servers_ops(
    model, tokenizer, tmp_path
):
    example.export(model, tokenizer, str(tmp_path))
    assert server_ops.faults(server_ops.read_graph(tmp_path)) == []
    texts = {"premise": PREMISES, "hypothesis": HYPOTHESES}
    with cpp_loader.CppModel(tmp_path) as loaded:
        outputs = loaded.run("serving_default", texts)
        with pytest.raises(ValueError):
            loaded.run("serving_default", texts | {"premise": ["A dog."]})
    expected = _answers(model, tokenizer, PREMISES, HYPOTHESES)
    np.testing.assert_allclose(outputs["probabilities"], expected, atol=1e-5)
    assert outputs["truncated"].tolist() == [False, False, True, False]
