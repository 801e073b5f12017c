import argparse

import numpy as np
import pytest

from awe_keras.data.answer_rows import AnswerRow
from benchmarks.grounding import accuracy, calibrating, sets
from scripts.checker_data import written_answers


def test_overlap_counts_words_and_pairs():
    assert accuracy.overlap(AnswerRow("A dog runs.", "A dog naps.")) == 3 / 5


def test_span_f1_counts_characters():
    rows = [AnswerRow("", "", False, None, [(0, 4)]), AnswerRow("", "", True)]
    assert accuracy.character_f1(rows, [[(2, 4)], [(0, 2)]]) == 0.5


def test_no_written_source_is_in_both_training_and_dev():
    dev = sets.read(sets.WRITTEN, argparse.Namespace())
    trained = {
        text.strip()
        for each in written_answers.documents()
        for text in each.sources.values()
    }
    assert len(dev) == 480
    assert trained.isdisjoint(
        t.strip() for row in dev for t in row.source.values()
    )


def test_the_fit_goes_by_each_rows_worst_part_and_leaves_its_fold_out():
    # Rows of two parts. In fold 0 the labels are the other way round.
    inputs = np.array([[-1, 1], [-2, 1], [-2, 1], [1, 1]] * 4, float)
    gold = np.array([False, True] + [True, False] * 3)
    folds = np.array([0, 0, 1, 1, 2, 2, 3, 3])
    found = {
        "a": calibrating.Scored(
            inputs, np.arange(16) // 2, np.full(8, -99.0), gold, folds
        )
    }
    assert calibrating.fit(found, [0, 1]) == pytest.approx(
        [np.log(3), 0], abs=0.01
    )
    assert calibrating.fit(found, [0, 1], fold=0)[0] > 5
