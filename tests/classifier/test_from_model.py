"""A model from Keras's own `fit`, as a classifier."""

import keras
import numpy as np
import pytest

from awe_keras import EntailmentClassifier, layers, models
from awe_keras.text import Tokenizer
from awe_keras.training.loop import strategies
from tests import tiny
from tests.training import own_designs

SPLITS = tiny.splits()
PAIRS = SPLITS.test.premises, SPLITS.test.hypotheses
# Not in the order that the package's own training gives.
NAMES = ["not_entailment", "entailment"]


def _tokenizer():
    return Tokenizer(tiny.vectors().words)


@pytest.fixture(autouse=True)
def _one_device(one_cpu, monkeypatch):
    monkeypatch.setattr(strategies, "create", lambda _: one_cpu)


def _stock(*head):
    keras.utils.set_random_seed(0)
    size = _tokenizer().vocabulary_size
    ids = [keras.Input((None,)) for _ in range(2)]
    embed = keras.layers.Embedding(size + 1, 16, "he_normal", mask_zero=True)
    words = [embed(keras.ops.minimum(each, size)) for each in ids]
    interaction = layers.Interaction()(*words)
    _, aligned = layers.Alignment(8)(*words, interaction)
    compared = layers.Comparison(16, match_features=True)(words[1], aligned)
    outputs = own_designs.Gate()(layers.MaskedMaxPooling()(compared))
    for layer in head or [keras.layers.Dense(2, "softmax")]:
        outputs = layer(outputs)
    return keras.Model(ids, outputs)


class _Subclass(keras.Model):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.inner = _stock()

    def call(self, inputs):
        return self.inner(inputs)


DESIGNS = {
    "dense": _stock,
    "softmax": lambda: _stock(keras.layers.Dense(2), keras.layers.Softmax()),
    "subclass": _Subclass,
    "ours": lambda: models.deiste(tiny.vectors(), filters=4),
}


def _answers(model):
    return np.asarray(model([_tokenizer()(side) for side in PAIRS]))


@pytest.mark.parametrize("design", DESIGNS)
def test_it_answers_as_the_model_does(design):
    model = DESIGNS[design]()
    classifier = EntailmentClassifier.from_model(model, _tokenizer(), NAMES)
    assert classifier.class_names == tuple(NAMES)
    assert classifier.entailment_label == "entailment"
    np.testing.assert_allclose(
        classifier.probabilities(*PAIRS), _answers(model), atol=1e-5
    )


@pytest.mark.slow
def test_it_saves_explains_ranks_and_exports(tmp_path):
    model = _stock()
    mine = EntailmentClassifier.from_model(
        model, _tokenizer(), ["no", "yes"], entailment_label="yes"
    )
    mine.save(tmp_path / "mine.keras")
    assert (mine.export(tmp_path / "tf") / "saved_model.pb").is_file()
    for each in (
        EntailmentClassifier.load(tmp_path / "mine.keras", trusted=True),
        EntailmentClassifier.load(
            mine.export(tmp_path / "onnx", format="onnx")
        ),
    ):
        found = each.probabilities(*PAIRS)
        np.testing.assert_allclose(found, _answers(model), atol=1e-4)
        best, _ = each.rank("A dog runs.", ["A dog runs.", "A cat."])
        scores = each.probabilities(
            ["A dog runs."] * 2, ["A dog runs.", "A cat."]
        )
        assert best.score == pytest.approx(scores[:, 1].max(), abs=1e-5)
        assert each.explain("A dog runs.", "A cat.").hypothesis_effects.any()


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_fine_tuning_starts_from_its_answers(design):
    model = DESIGNS[design]()
    mine = EntailmentClassifier.from_model(model, _tokenizer(), NAMES)
    few = SPLITS.dev.take(range(20))  # Too few to change the temperature.
    tuned = mine.fine_tune(SPLITS.train, few, epochs=1, learning_rate=1e-9)
    assert tuned.class_names == ("entailment", "not_entailment")
    np.testing.assert_allclose(
        tuned.probabilities(*PAIRS), _answers(model)[:, ::-1], atol=1e-4
    )


@pytest.mark.slow
def test_it_learns_new_classes_in_a_stored_run(tmp_path):
    model = _stock()
    before = _answers(model)
    mine = EntailmentClassifier.from_model(model, _tokenizer(), ["a", "b"])
    settings = {"epochs": 15, "learning_rate": 0.03, "output_dir": tmp_path}
    tuned = mine.fine_tune(SPLITS.train, SPLITS.dev, **settings)
    assert tuned.evaluate(SPLITS.train).accuracy > 0.8
    np.testing.assert_array_equal(_answers(model), before)
    again = tuned.fine_tune(SPLITS.train, SPLITS.dev, epochs=1)
    assert again.evaluate(SPLITS.train).accuracy > 0.8


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: EntailmentClassifier(model), "from_model"),
        (
            lambda model: EntailmentClassifier.from_model(
                model, _tokenizer(), ["a", "b", "c"]
            ),
            "3 probabilities",
        ),
        (
            lambda model: EntailmentClassifier.from_model(
                model, _tokenizer(), NAMES
            ).fine_tune(SPLITS.train, awe_dim=8),
            "takes no `awe_dim`",
        ),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(_stock())
