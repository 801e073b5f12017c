import json

import numpy as np
import pytest
import scipy.special
import scipy.stats
from sklearn import metrics

from awe_keras.data.labels import THREE_WAY, TWO_WAY
from awe_keras.data.pairs import Pairs
from awe_keras.evaluation import answers, calibration, reports


def report_of(probabilities, gold, names=THREE_WAY):
    texts = [f"text {row}\x1b[2J" for row in range(len(gold))]
    pairs = Pairs(texts, texts, gold, {"blank": 2})
    truncated = np.arange(len(gold)) == 0
    return reports.report(pairs, names, np.array(probabilities), truncated)


def test_scores_match_scikit_learn():
    generator = np.random.default_rng(0)
    probabilities = generator.dirichlet([1, 2, 3], 200)
    gold, predicted = generator.integers(3, size=200), probabilities.argmax(1)
    names = [THREE_WAY[each] for each in gold]
    report = report_of(probabilities, names)
    assert report.accuracy == metrics.accuracy_score(gold, predicted)
    np.testing.assert_allclose(
        [list(vars(scores).values()) for scores in report.classes.values()],
        np.transpose(metrics.precision_recall_fscore_support(gold, predicted)),
    )
    confusion = [list(row.values()) for row in report.confusion.values()]
    assert confusion == metrics.confusion_matrix(gold, predicted).tolist()
    loss = answers.line_up(probabilities, THREE_WAY, names).loss
    assert loss == pytest.approx(metrics.log_loss(gold, probabilities))
    sureness = sorted(probabilities[gold != predicted].max(1), reverse=True)
    assert [each.confidence for each in report.mistakes] == sureness[:10]


@pytest.mark.parametrize(("right", "count"), [(0, 1), (5, 5), (81, 263)])
def test_the_interval_matches_scipy(right, count):
    test = scipy.stats.binomtest(right, count)
    expected = tuple(test.proportion_ci(method="wilson"))
    found = reports.wilson_interval(right / count, count)
    assert found == pytest.approx(expected)


def test_a_report_prints_safely_and_survives_json():
    report = report_of([[0.9, 0.1], [0.8, 0.2]], list(TWO_WAY), TWO_WAY)
    found = json.loads(json.dumps(report.to_dict(), allow_nan=False))
    assert (found["examples"], found["truncated"]) == (2, 1)
    assert found["classes"]["not_entailment"]["precision"] == 0
    assert found["mistakes"][0]["premise"] == "text 1\x1b[2J"
    text = str(report)
    assert "50.0% (95% interval 9.5% to 90.5%)" in text
    assert "80.0%  entailment (gold: not_entailment)" in text
    assert "2 (blank)" in text and "\x1b" not in text


def test_three_classes_meet_two_way_labels_at_one_half():
    report = report_of([[0.6, 0.2, 0.2], [0.4, 0.3, 0.3]], list(TWO_WAY))
    assert (report.accuracy, tuple(report.classes)) == (1, TWO_WAY)


def test_two_classes_meet_three_way_labels():
    probabilities = [[0.9, 0.1], [0.2, 0.8], [0.7, 0.3]]
    report = report_of(probabilities, list(THREE_WAY), TWO_WAY)
    assert list(report.confusion["not_entailment"].values()) == [1, 1]


def test_two_way_rows_among_three_way_ones_count_once():
    report = report_of(
        [[0.1, 0.1, 0.8], [0.45, 0.35, 0.2], [0.7, 0.1, 0.2]],
        ["contradiction", "not_entailment", "not_entailment"],
    )
    confusion = [list(row.values()) for row in report.confusion.values()]
    assert confusion == [[0, 0, 0], [0, 1, 0], [1, 0, 1]]
    assert report.accuracy == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("gold", "message"), [([], "no labelled pair"), (["spam"], "'spam' is not")]
)
def test_labels_that_cannot_be_scored_are_refused(gold, message):
    with pytest.raises(ValueError, match=message):
        report_of([[0.5, 0.5]] * len(gold), gold, TWO_WAY)


def test_calibration_error_by_hand():
    # One bin is 0.9 sure and half right; two hold one right answer each.
    probabilities = np.array([[0.9, 0.1], [0.1, 0.9], [0.7, 0.3], [1.0, 0.0]])
    scored = answers.line_up(probabilities, TWO_WAY, ["entailment"] * 4)
    expected = (2 * 0.4 + 0.3 + 0) / 4
    assert calibration.calibration_error(scored) == pytest.approx(expected)


def test_the_temperature_makes_confidence_equal_accuracy():
    logits = np.tile([4.0, 0.0], (4, 1))
    is_gold = np.eye(2, dtype=bool)[[0, 0, 0, 1]]
    temperature = calibration.fit_temperature(logits, is_gold)
    assert scipy.special.expit(4 / temperature) == pytest.approx(0.75, abs=1e-4)
    flawless = calibration.fit_temperature(logits[:3], is_gold[:3])
    assert flawless == pytest.approx(0.5, abs=1e-3)
