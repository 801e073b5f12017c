import dataclasses

import keras
import numpy as np
import pytest

from awe_keras.data.pairs import Pairs
from awe_keras.training import balancing, jobs, runs
from tests import tiny


@pytest.mark.parametrize(
    ("counts", "given", "expected"),
    [
        ({"a": 570, "b": 30}, None, True),
        ({"a": 570, "b": 30}, False, False),
        ({"a": 400, "b": 200}, None, False),
        ({"a": 400, "b": 200}, True, True),
        ({"a": 300, "b": 300, "slip": 2}, None, False),
        (
            dict.fromkeys(["entailment", "neutral", "contradiction"], 200)
            | {"not_entailment": 20},
            None,
            False,
        ),
    ],
)
def test_a_rare_class_turns_balancing_on(counts, given, expected):
    gold = [label for label, count in counts.items() for _ in range(count)]
    recipe = tiny.recipe(balance_classes=given)
    assert balancing.is_wanted(recipe, Pairs(gold, gold, gold)) == expected


def _balancer(gold):
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(2)])
    return model, balancing.Balancer(model, np.eye(2, dtype=bool)[gold])


@pytest.mark.parametrize("rare", [3, 300])
def test_the_boundary_moves_between_the_classes(rare):
    gold = np.repeat([0, 1], [rare, 19 * rare])
    margins = np.where(gold, -8.0, -4.0) + np.resize([-3, 0, 3], len(gold))
    model, balancer = _balancer(gold)
    balancer.apply(np.stack([margins, 0 * margins], axis=1))
    first, second = model.get_weights()[1]
    assert first - second == pytest.approx(6, abs=0.01)
    assert balancer.noise == pytest.approx(0.5 / rare)


def test_nothing_moves_if_dev_lacks_a_class():
    _, balancer = _balancer([1, 1])
    assert balancer.shift(np.array([[0, 5.0], [0, 7.0]])).tolist() == [0, 0]


@pytest.mark.slow
def test_a_run_finds_a_rare_class_and_reports_its_recall(tmp_path, one_cpu):
    whole = tiny.splits(1000)
    is_rare = np.array(whole.train.labels) == "entailment"
    rows = np.flatnonzero(~is_rare | (is_rare.cumsum() <= 15))
    splits = dataclasses.replace(whole, train=whole.train.take(rows))
    job = jobs.for_model(tiny.recipe(epochs=8, awe=False), splits)
    scores = runs.train_model(job, one_cpu, tmp_path)["test"]
    assert min(scores["recall"].values()) > 0.5
    assert scores["balanced_accuracy"] == np.mean([*scores["recall"].values()])
