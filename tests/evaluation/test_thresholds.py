import numpy as np
import pytest
from sklearn import metrics

from awe_keras.evaluation import thresholds


@pytest.mark.parametrize("seed", range(5))
def test_the_figures_agree_with_scikit_learn_even_with_ties(seed):
    chance = np.random.default_rng(seed)
    gold = chance.random(60) < 0.7
    scores = ((chance.random(60) + 0.3 * gold) / 1.3).round(1)
    found = thresholds.separation(scores, gold, 0.4)

    def accuracy(threshold):
        return metrics.balanced_accuracy_score(gold, scores >= threshold)

    best = max(map(accuracy, np.unique(scores)))
    assert found.auc == pytest.approx(metrics.roc_auc_score(gold, scores))
    assert found.balanced_accuracy == pytest.approx(accuracy(0.4))
    assert found.best_balanced_accuracy == pytest.approx(best)
    assert accuracy(found.best_threshold) == pytest.approx(best)


def test_the_best_threshold_keeps_the_digits_that_it_needs():
    found = thresholds.separation([0.50001, 0.50003], [False, True])
    assert found.best_threshold == 0.50002
