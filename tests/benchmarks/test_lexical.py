import math
import sys

import numpy as np
import pytest

from awe_keras import AsymmetricVectors
from awe_keras.text import WordVectors
from benchmarks import lexical

UNKNOWN = -np.inf
FILES = {
    "wbless": """word1 word2 label
        cat animal True
        animal cat False
        zzz animal True
        cat stone False""",
    "bibless": """word1 word2 relation
        cat animal hyper
        animal cat rhyper
        stone animal hyper
        zzz animal hyper
        cat stone other""",
    "hyperlex_rnd": """word1 word2 score fold
        cat animal 6 test
        cat stone 1 test
        animal cat 3 train""",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lexical").mkdir()
    for name, text in FILES.items():
        lines = ["\t".join(line.split()) + "\n" for line in text.splitlines()]
        (tmp_path / "lexical" / f"{name}.tsv").write_text("".join(lines))
    return tmp_path / "lexical"


@pytest.fixture
def vectors():
    # With one-hot premise rows, the hypothesis table lists the logits.
    logits = [[0, 0, 0, 0], [0, 0, 3, -2], [0, -1, 0, 1], [0, -2, -3, 0]]
    words = ["cat", "animal", "stone"]
    return AsymmetricVectors(words, np.eye(4), np.array(logits, float).T)


def test_average_precision_shares_ties():
    scores = np.array([3, 2, 2, UNKNOWN])
    found = lexical.average_precision(scores, np.array([1, 1, 0, 1], bool))
    assert found == pytest.approx((1 + 2 / 3 + 3 / 4) / 3)


def test_direction_ties_get_half_credit():
    credit = lexical.direction_credit(
        np.array([2, 2, 1, 1, UNKNOWN]),
        np.array([1, 1, 2, 1, UNKNOWN]),
        np.array([1, -1, -1, 1, 1]),
    )
    assert credit.tolist() == [1, 0, 1, 0.5, 0.5]


def test_threshold_is_not_scored_on_the_pair_that_chose_it():
    # Whichever pair chooses, its threshold gets the other wrong.
    scores, is_related = np.array([0.0, 1.0]), np.array([True, False])
    assert lexical.thresholded_accuracy(scores, is_related) == 0


@pytest.mark.parametrize(("credit", "expected"), [(1.0, 1.0), (0.5, 0.75)])
def test_separable_pairs_earn_their_credit(credit, expected):
    is_related = np.arange(1000) % 2 == 0
    found = lexical.thresholded_accuracy(is_related * 1.0, is_related, credit)
    assert found == pytest.approx(expected, abs=1e-3)


def test_unknown_words_are_never_related():
    scores = np.full(5, UNKNOWN)
    assert lexical.thresholded_accuracy(scores, np.ones(5, bool)) == 0


def test_spearman_puts_unknown_pairs_in_the_middle():
    ratings = np.array([1, 2, 3])
    assert lexical.spearman(np.array([0, UNKNOWN, 9]), ratings) == 1
    assert lexical.spearman(np.full(3, UNKNOWN), ratings) == 0


def test_baselines_match_hand_worked_values():
    contents = {
        "words": ["animal", "stone", "cat"],
        "codes": np.array([[100, 0], [0, 5], [75, 100]], "int8"),
        "scales": np.array([1, 2, 3], "float32"),
    }
    cosine, frequency = lexical.baselines(WordVectors(**contents))
    assert cosine.score("cat", "animal") == cosine.score("animal", "cat") == 0.6
    assert frequency.score("cat", "animal") == pytest.approx(math.log(3))


def test_measures_count_uncovered_pairs(folder, vectors):
    scorer = lexical.Scorer("tiny", vectors, vectors.score)
    expected = {
        "WBLESS coverage": 3 / 4,
        "WBLESS average precision": (1 + 2 / 4) / 2,
        "BiBLESS coverage": 4 / 5,
        "BiBLESS direction accuracy": (1 + 1 + 0 + 0.5) / 4,
        "HyperLex coverage": 1,
        "HyperLex Spearman, all": 1,
        "HyperLex Spearman, test": 1,
    }
    found = lexical.measure(scorer, lexical.read_sets(folder))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_three_way_accuracy_needs_the_relation_and_its_direction(
    folder, vectors
):
    sets = lexical.read_sets(folder)
    # Two pairs are right, one is reversed, one is unknown, one is unrelated.
    sets["bibless"] *= 400
    found = lexical.measure(lexical.Scorer("", vectors, vectors.score), sets)
    assert found["BiBLESS three-way accuracy"] == pytest.approx(0.6, abs=0.01)


def test_command_prints_a_column_a_scorer(folder, vectors, monkeypatch, capsys):
    vectors.save(folder)
    flags = [f"--awe_vectors={folder}", f"--data_dir={folder.parent}"]
    monkeypatch.setattr(sys, "argv", ["lexical", *flags])
    lexical.main()
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == f"| Measure | {folder} | cosine | word frequency |"
    assert lines[2].startswith("| WBLESS coverage | 0.750 |")
    assert len(lines) == 11


def test_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"No wbless\.tsv.*--data_dir"):
        lexical.read_sets(tmp_path)


def test_missing_column_is_named(folder):
    (folder / "bibless.tsv").write_text("word1\tword2\na\tb\nc\td\n")
    with pytest.raises(ValueError, match=r"bibless\.tsv.*word2, relation"):
        lexical.read_sets(folder)
