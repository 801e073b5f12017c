import dataclasses

import numpy as np
import pytest
import scipy.special
import tensorflow as tf

from awe_keras.awe.awe_tables import AweTables
from awe_keras.data import datasets, labels
from awe_keras.data.pair_files import FileOptions
from awe_keras.data.pairs import Splits
from awe_keras.evaluation import answers
from awe_keras.models import registry
from awe_keras.models.bundle import Bundle
from awe_keras.text import Tokenizer
from awe_keras.training import (
    fine_tuning,
    fitting,
    objective,
    preparation,
)
from awe_keras.training.classes import Classes
from awe_keras.training.loop import batching
from tests import tiny

pytestmark = pytest.mark.slow

TABLES = {"awe_vectors": str(tiny.DEISTE_RUN)}


def _fit(splits, recipe, strategy, start=None):
    prepared = preparation.prepare(splits, recipe, strategy, start=start)
    return fitting.fit(prepared, recipe, strategy)


def _relabelled(splits, names):
    name_of = dict(zip(labels.TWO_WAY, names, strict=True))
    return Splits(
        *(
            dataclasses.replace(each, labels=[name_of[n] for n in each.labels])
            for each in (splits.train, splits.dev)
        )
    )


@pytest.mark.parametrize("model", registry.MODELS)
def test_two_replicas_give_the_result_of_one(model, one_cpu, two_cpus):
    # The last batch has one row, so one replica gets none.
    splits = tiny.splits(65)
    # One block is quicker to trace.
    fewer = {"blocks": 1, "vector_dropout": 0.0} if model == "stacked" else {}
    recipe = tiny.recipe(model, batch_size=16, dropout=0.0, **fewer, **TABLES)
    expected, one = _fit(splits, recipe, one_cpu)
    found, two = _fit(splits, recipe, two_cpus)
    tiny.assert_same_weights(expected.model, found.model, 1e-4)
    assert two.history == [pytest.approx(one.history[0], abs=1e-5)]


def test_no_mined_pair_means_no_awe(one_cpu, caplog):
    recipe = tiny.recipe(positive_threshold=1.0)
    assert preparation.prepare(tiny.splits(), recipe, one_cpu).awe is None
    assert "No word pair was mined" in caplog.text


def test_own_labels_need_a_positive_class_for_awe(one_cpu, caplog):
    splits = _relabelled(tiny.splits(), ["yes", "no"])
    prepared = preparation.prepare(splits, tiny.recipe(), one_cpu)
    assert (prepared.classes.names, prepared.awe) == (("no", "yes"), None)
    assert "without AWE" in caplog.text
    named = Classes.of(splits, "yes")
    assert named.entailment_label == "yes"


def test_bad_classes_are_refused_before_training():
    splits = tiny.splits()
    with pytest.raises(ValueError, match="two classes or more"):
        Classes.of(_relabelled(splits, ["a", "a"]), None)
    with pytest.raises(ValueError, match="`entailment_label` among"):
        Classes.of(splits, "yes")
    other_test = _relabelled(splits, ["a", "b"]).dev
    with pytest.raises(ValueError, match="'a' is not one of"):
        Classes.of(dataclasses.replace(splits, test=other_test), None)


def test_not_entailment_supervises_the_sum_of_two_classes():
    logits = np.float32([[1, 2, 3], [1, 2, 3]])
    loss = objective.Objective(
        ["not_entailment", "neutral"], {}, labels.THREE_WAY, False
    )
    _, neutral, contradiction = scipy.special.softmax(logits[0])
    np.testing.assert_allclose(
        loss.row_losses(tf.constant(logits), loss.columns),
        -np.log([neutral + contradiction, neutral]),
        rtol=1e-5,
    )


def test_balanced_classes_weigh_the_same_in_total():
    loss = objective.Objective(list("aaab"), {}, ["a", "b"], True)
    np.testing.assert_allclose(
        loss.columns["label_weights"], [[2 / 3, 0]] * 3 + [[0, 2]]
    )


def test_soft_labels_replace_a_rows_label():
    soft = {1: {"entailment": 0.25, "not_entailment": 0.75}}
    loss = objective.Objective(["neutral"] * 2, soft, labels.THREE_WAY, False)
    logits = tf.math.log([[0.2, 0.3, 0.5]] * 2)
    np.testing.assert_allclose(
        loss.row_losses(logits, loss.columns),
        [-np.log(0.3), -0.25 * np.log(0.2) - 0.75 * np.log(0.8)],
        rtol=1e-5,
    )


def test_fine_tuning_keeps_the_models_length_and_shape():
    start = Bundle.load(tiny.DEISTE_RUN)
    longer = Tokenizer(start.tokenizer.vocabulary, max_length=512)
    start = dataclasses.replace(start, tokenizer=longer)
    recipe = fine_tuning.recipe_for(start, recipe="paper", dropout=0.5)
    assert recipe.max_length == 512
    assert recipe.architecture == start.architecture | {"dropout": 0.5}


def test_neutral_stays_a_class_if_training_had_it():
    arguments = np.eye(3)[[0, 2]], labels.THREE_WAY, labels.THREE_WAY[:2]
    assert answers.line_up(*arguments).accuracy == 1
    assert answers.line_up(*arguments, labels.THREE_WAY).accuracy == 0.5


def test_pairs_from_python_get_the_notes_that_files_get():
    rows = [("a", "b", label) for label in (*labels.THREE_WAY, "entailmnet")]
    dev = [*rows, ("a", "b", "-")]
    notes = " ".join(datasets.splits_from(rows, dev, FileOptions(), 0).notes)
    assert "misspelt" in notes
    assert "skipped dev rows" in notes


def test_training_rows_never_meet_their_own_counts(one_cpu):
    # Each pair's words occur nowhere else, so only its own count knows them.
    words = tiny.vectors().words
    units = tiny.vectors().floats() / tiny.vectors().lengths()[:, None]
    free, rows = list(range(len(words))), []
    while len(rows) < 8:
        first = free.pop(0)
        second = max(free, key=lambda row: units[first] @ units[row])
        free.remove(second)
        rows.append(
            (words[first], words[second], labels.THREE_WAY[len(rows) % 2 * 2])
        )
    splits = datasets.splits_from(rows, rows, FileOptions(), 0)
    prepared = preparation.prepare(
        splits, tiny.recipe(awe_method="counts"), one_cpu
    )
    (batch,) = batching.as_dataset(
        prepared.train, np.arange(8)[None, None], slice(1), False
    )
    own = prepared.awe
    ids = batch["premise"][:, 0], batch["hypothesis"][:, 0]
    held_out = AweTables(
        list("abcdefg"),
        batch["u"].numpy()[:, 0],
        batch["v"].numpy()[:, 0],
        True,
    )
    is_entailed = np.arange(8) % 2 == 0
    assert ((own.scores(*ids) > 0.5) == is_entailed).all()
    assert (
        (held_out.scores(np.arange(8), np.arange(8)) > 0.5) != is_entailed
    ).any()


@pytest.mark.parametrize("relearn", [False, True])
def test_fine_tuning_learns_new_tables_only_when_asked(relearn, one_cpu):
    start = Bundle.load(tiny.STACKED_RUN)
    settings = {"relearn_awe": True, "counts_dim": 8} if relearn else {}
    recipe = fine_tuning.recipe_for(start, **settings)
    prepared = preparation.prepare(tiny.splits(), recipe, one_cpu, start=start)
    assert prepared.awe.has_contradiction
    assert prepared.awe.dim == (8 if relearn else 12)
    with pytest.raises(
        ValueError, match=r"cannot be 'deiste'\. It is 'stacked'"
    ):
        fine_tuning.recipe_for(start, model="deiste")
    with pytest.raises(ValueError, match="`counts_dim` needs `relearn_awe`"):
        fine_tuning.recipe_for(start, counts_dim=8)


def test_relearning_from_data_without_word_pairs_is_refused(one_cpu):
    start = Bundle.load(tiny.DEISTE_RUN)
    recipe = fine_tuning.recipe_for(
        start, relearn_awe=True, positive_threshold=1.0
    )
    with pytest.raises(ValueError, match=r"No word pair.*`relearn_awe` out"):
        preparation.prepare(tiny.splits(), recipe, one_cpu, start=start)


def test_a_tiny_dev_set_leaves_the_temperature(one_cpu, caplog):
    start = Bundle.load(tiny.DEISTE_RUN)
    splits = tiny.splits(50)
    splits = dataclasses.replace(splits, dev=splits.dev.take([0]))
    recipe = fine_tuning.recipe_for(start, epochs=1)
    tuned, _ = _fit(splits, recipe, one_cpu, start=start)
    assert tuned.temperature == start.temperature != 1
    assert "Calibration needs 30 dev pairs and has 1" in caplog.text
