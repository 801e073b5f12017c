import functools
import json

import keras
import numpy as np
import pytest
import tensorflow as tf

from awe_keras import EntailmentClassifier
from awe_keras.cli.program import main
from awe_keras.models import own_model, stored_classes
from awe_keras.models.bundle import Bundle
from awe_keras.text import WordVectors
from awe_keras.training import fitting
from awe_keras.training.awe.held_out import HeldOutModel
from awe_keras.training.loop import strategies
from tests import tiny
from tests.training import own_designs

SPLITS = tiny.splits()
PAIRS = SPLITS.test.premises, SPLITS.test.hypotheses


@pytest.fixture(autouse=True)
def _one_device(one_cpu, monkeypatch):
    monkeypatch.setattr(strategies, "create", lambda _: one_cpu)


def _train(model, **settings):
    return EntailmentClassifier.train(
        SPLITS.train,
        SPLITS.dev,
        model=model,
        word_vectors=tiny.VECTOR_FILE,
        **settings,
    )


def _answers(classifier):
    predictions = classifier.predict(*PAIRS)
    return [list(each.probabilities.values()) for each in predictions]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (lambda: {"length": 3}, r"premise's ids to be `keras.Input\(\(None,\)"),
        (lambda: {"head": keras.layers.Dense(1, "sigmoid")}, "2 probabilities"),
        (lambda: {"head": keras.layers.Dense(2)}, "end in a softmax"),
        (lambda: {"embed": keras.layers.Embedding(52, 4)}, "unknown words"),
        (lambda: {"embed": keras.layers.Embedding(99, 4)}, "tokenizer of its"),
    ],
)
def test_a_wrong_builder_is_told_before_training(
    arguments, message, monkeypatch
):
    monkeypatch.delattr(fitting, "fit")
    with pytest.raises(ValueError, match=message):
        _train(functools.partial(own_designs.averaged, **arguments()))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": lambda *_: None}, "return a `keras.Model`"),
        ({"model": "no_such_module:build"}, "Could not import no_such_module"),
        ({"model": own_designs.gated, "callbacks": [print]}, "Keras callbacks"),
    ],
)
def test_other_mistakes_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        _train(**settings)


def test_the_fingerprint_follows_the_design_and_not_the_names():
    def fingerprint(**arguments):
        builder = functools.partial(own_designs.averaged, **arguments)
        model = own_model.build(builder, tiny.vectors(), 2, None)
        return own_model.fingerprint(model)

    other = keras.layers.Dense(2, "softmax", use_bias=False)
    assert fingerprint() == fingerprint() != fingerprint(head=other)


def test_the_fingerprint_follows_an_edit_to_a_layers_call():
    def fingerprint(change):
        class Head(keras.layers.Dense):
            def call(self, inputs):
                return super().call(change(inputs))

        head = Head(2, "softmax")
        builder = functools.partial(own_designs.averaged, head=head)
        model = own_model.build(builder, tiny.vectors(), 2, None)
        return own_model.fingerprint(model)

    edits = [lambda x: x * 50, lambda x: x * 0.5, lambda x: x + 50]
    assert len(set(map(fingerprint, edits))) == 3
    assert fingerprint(lambda y: y * 50) == fingerprint(edits[0])


def test_a_missing_class_is_named_even_if_keras_has_one_of_that_name():
    config = {"class_name": "Histogram", "module": None}
    with pytest.raises(ValueError, match=r"names __main__\.Histogram"):
        stored_classes.refuse_foreign_code(config)
    with pytest.raises(ValueError, match="needs the class Histogram"):
        stored_classes.own_layers(config)


def test_held_out_vectors_stand_in_for_the_tables_that_it_was_given():
    tables = Bundle.load(tiny.STACKED_RUN).awe_tables()
    floats = np.random.default_rng(0).normal(size=(len(tables.words), 32))
    vectors = WordVectors.from_floats(tables.words, floats)
    model = own_model.build(own_designs.gated, vectors, 2, tables)
    held_out = HeldOutModel(model, tables)
    ids = [np.array([[3, 4]], "int32"), np.array([[5, 6]], "int32")]
    u, v = tables.premise_table[ids[0]], tables.hypothesis_table[ids[1]]

    def answer(u):
        names = "premise", "hypothesis", "u", "v"
        batch = dict(zip(names, map(tf.constant, [*ids, u, v]), strict=True))
        return np.exp(held_out.model(held_out.inputs(batch)))

    np.testing.assert_allclose(answer(u), model(ids), atol=1e-6)
    assert not np.allclose(answer(v), answer(u), atol=1e-6)


class _Kill(keras.callbacks.Callback):
    def on_epoch_begin(self, epoch, logs=None):
        if epoch == 2:
            raise KeyboardInterrupt


@pytest.mark.slow
def test_it_learns_resumes_saves_and_exports(tmp_path):
    settings = {"epochs": 12, "learning_rate": 0.03}
    settings["awe_vectors"] = tiny.STACKED_RUN
    whole = _train(own_designs.gated, **settings)
    assert whole.evaluate(SPLITS.test).accuracy > 0.7
    assert any(isinstance(o, own_designs.Gate) for o in whole.model.layers)

    settings["output_dir"] = tmp_path / "run"
    with pytest.raises(KeyboardInterrupt):
        _train(own_designs.gated, callbacks=[_Kill()], **settings)
    resumed = _train(own_designs.gated, **settings)
    metrics = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert metrics["resumed_from_step"] == 8
    np.testing.assert_allclose(_answers(resumed), _answers(whole), atol=1e-5)

    with pytest.raises(ValueError, match="trusted=True"):
        EntailmentClassifier.load(tmp_path / "run")
    tuned = resumed.fine_tune(SPLITS.train, SPLITS.dev, epochs=1)
    assert tuned.evaluate(SPLITS.test).accuracy > 0.7
    assert (resumed.export(tmp_path / "tf") / "saved_model.pb").is_file()
    light = EntailmentClassifier.load(
        resumed.export(tmp_path / "onnx", format="onnx")
    )
    np.testing.assert_allclose(_answers(light), _answers(whole), atol=1e-4)
    for classifier in (resumed, light):
        assert len(classifier.check("A dog runs.", "A dog moves.")) == 1
        assert len(classifier.rank("A dog runs.", ["A dog.", "A cat."])) == 2
        explanation = classifier.explain("A dog runs.", "A cat runs.")
        assert explanation.hypothesis_effects.any()


@pytest.mark.slow
def test_keras_callbacks_watch_steer_and_stop_training(tmp_path):
    history = keras.callbacks.History()
    callbacks = [
        keras.callbacks.LearningRateScheduler(lambda epoch: 1e-9),
        keras.callbacks.EarlyStopping("val_accuracy", patience=2),
        keras.callbacks.TensorBoard(tmp_path),
        history,
    ]
    _train(own_designs.averaged, awe=False, epochs=50, callbacks=callbacks)
    assert history.epoch == [0, 1, 2]
    assert np.ptp(history.history["val_loss"]) < 1e-5
    assert list(tmp_path.glob("validation/events.*"))


@pytest.mark.slow
def test_the_command_trains_a_builder_by_its_path(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    flags = [
        "--model=tests.training.own_designs:averaged",
        f"--word_vectors={tiny.VECTOR_FILE}",
        *("--dataset=sample", "--noawe", "--epochs", "1", "--export=false"),
    ]
    assert main(["train", *flags]) == 0
    folder = capsys.readouterr().out.split()[-1]
    assert folder.startswith("runs/tests_training_own_designs_averaged_sample")
    # It has none but safe classes.
    assert (
        main(["predict", "--premise=a", "--hypothesis=b", "--model", folder])
        == 0
    )
