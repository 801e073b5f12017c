import dataclasses

import numpy as np
import pandas as pd
import pytest
import scipy.special

from awe_keras import EntailmentClassifier
from awe_keras.data import labels
from awe_keras.models import parts
from awe_keras.models.bundle import Bundle
from awe_keras.training.loop import strategies
from tests import tiny

pytestmark = pytest.mark.slow

PAIR = ("A small puppy naps in the park.", "A dog sleeps in the park.")


@pytest.fixture(scope="module")
def classifier():
    return EntailmentClassifier.load(tiny.DEISTE_RUN)


@pytest.fixture(autouse=True)
def _train_on_one_device(monkeypatch, one_cpu):
    monkeypatch.setattr(strategies, "create", lambda _: one_cpu)


def _saved(classifier, tmp_path):
    classifier.save(tmp_path / "saved.keras")
    return Bundle.load(tmp_path / "saved.keras")


def test_strings_give_one_answer_and_lists_give_a_list(classifier):
    one = classifier.predict(*PAIR)
    assert one.label == "entailment"
    assert list(one.probabilities) == ["entailment", "not_entailment"]
    assert classifier.predict([PAIR[0]], pd.Series([PAIR[1]])) == [one]
    assert classifier.predict([], []) == []


@pytest.mark.parametrize(
    "text",
    ["", "🙂", "猫が好き", "\x00\x1b", "\ud800", "dog " * 250_000],
    ids=len,
)
def test_any_text_gets_a_finite_answer(classifier, text):
    for answer in classifier.predict([text, PAIR[0]], [PAIR[1], text]):
        assert sum(answer.probabilities.values()) == pytest.approx(1)
        assert answer.truncated == (len(text) > 1000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a", ["b", "c"]), "`premise` to be a list"),
        ((["a"], ["b", "c"]), "as many premises as hypotheses"),
        ((["a", None], ["b", "c"]), r"string at `premise\[1\]`"),
    ],
)
def test_bad_arguments_are_named(classifier, arguments, message):
    with pytest.raises(ValueError, match=message):
        classifier.predict(*arguments)


def test_a_dataframe_trains_in_one_call():
    splits = tiny.splits(600)
    train = splits.train
    frame = pd.DataFrame(
        {"text": train.premises, "claim": train.hypotheses, "y": train.labels}
    )
    trained = EntailmentClassifier.train(
        frame,
        premise_column="text",
        hypothesis_column="claim",
        label_column="y",
        **tiny.settings(epochs=8, learning_rate=0.02, awe=False),
    )
    assert trained.evaluate(splits.test).accuracy > 0.85


def test_fine_tuning_adds_words_and_starts_from_the_model(classifier, tmp_path):
    train = tiny.splits(20).train
    premises = [f"{premise} puppyish" for premise in train.premises]
    tuned = classifier.fine_tune(
        dataclasses.replace(train, premises=premises),
        epochs=1,
        learning_rate=1e-9,
    )
    old, new = Bundle.load(tiny.DEISTE_RUN), _saved(tuned, tmp_path)
    assert new.tokenizer.vocabulary == [*old.tokenizer.vocabulary, "puppyish"]
    pairs = zip(
        old.model.trainable_weights, new.model.trainable_weights, strict=True
    )
    for before, after in pairs:
        np.testing.assert_allclose(after.numpy(), before.numpy(), atol=1e-6)
    assert new.awe_tables().words == old.awe_tables().words


def test_fine_tuning_to_other_labels_replaces_only_the_head(
    classifier, tmp_path
):
    train = dataclasses.replace(tiny.splits(21).train, labels=list("abc") * 7)
    tuned = classifier.fine_tune(train, epochs=1, learning_rate=1e-9)
    assert list(tuned.predict(*PAIR).probabilities) == ["a", "b", "c"]
    old, new = Bundle.load(tiny.DEISTE_RUN), _saved(tuned, tmp_path)
    kernels = [b.model.get_layer("dynamic").kernel.numpy() for b in (old, new)]
    np.testing.assert_allclose(*kernels, atol=1e-6)


def _logits(bundle):
    model = parts.logits_model(bundle.model)
    return model([bundle.tokenizer([text]) for text in PAIR]).numpy()[0]


def _relabelled(names):
    pairs = tiny.splits(24).train
    return dataclasses.replace(pairs, labels=[*names] * (24 // len(names)))


def test_splitting_and_merging_classes_keeps_the_answer(classifier, tmp_path):
    expected = scipy.special.softmax(_logits(Bundle.load(tiny.DEISTE_RUN)))
    entailed, other = expected
    settings = {"epochs": 1, "learning_rate": 1e-9}

    split = classifier.fine_tune(_relabelled(labels.THREE_WAY), **settings)
    found = scipy.special.softmax(_logits(_saved(split, tmp_path)))
    assert found == pytest.approx([entailed, other / 2, other / 2], rel=1e-4)

    merged = split.fine_tune(
        _relabelled(["no", "yes"]), entailment_label="yes", **settings
    )
    found = scipy.special.softmax(_logits(_saved(merged, tmp_path)))
    assert found == pytest.approx([other, entailed], rel=1e-4)


@pytest.mark.parametrize("is_harmful", [False, True])
def test_fine_tuning_never_ends_worse(classifier, caplog, is_harmful):
    splits = tiny.splits(200)
    flipped = [labels.TWO_WAY[y == "entailment"] for y in splits.train.labels]
    tuned = classifier.fine_tune(
        dataclasses.replace(splits.train, labels=flipped),
        splits.dev,
        epochs=1,
        learning_rate=0.3 if is_harmful else 1e-9,
    )
    assert ("only did worse on dev" in caplog.text) == is_harmful
    before, after = (each.evaluate(splits.dev) for each in (classifier, tuned))
    assert after.accuracy == before.accuracy


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "decomp_att"}, "`model`"),
        ({"awe": False}, "`awe`"),
        ({"filters": 99}, "`filters` cannot be 99"),
    ],
)
def test_fine_tuning_refuses_another_model(classifier, settings, message):
    with pytest.raises(ValueError, match=message):
        classifier.fine_tune(tiny.splits(20).train, **settings)


def test_probabilities_are_the_predictions_as_an_array(classifier):
    pairs = ["A dog runs.", "A cat."], ["A dog.", "A dog."]
    assert classifier.probabilities(*pairs).tolist() == [
        [each.probabilities[name] for name in classifier.class_names]
        for each in classifier.predict(*pairs)
    ]
    assert classifier.probabilities([], []).shape == (0, 2)
