"""A checker's folder of version 1 opens, and scores as it did."""

import json

import numpy as np
import pytest

from awe_keras import Checker
from tests import tiny

FOLDER = tiny.GOLDEN / "checker_v1"


def test_the_golden_folder_gives_its_recorded_scores():
    checker = Checker.load(FOLDER)
    for case in json.loads((FOLDER / "scores.json").read_text("utf-8")):
        report = checker.check(
            case["source"], case["claim"], question=case["question"]
        )
        assert [each.score for each in report] == pytest.approx(
            case["scores"], abs=1e-4
        )


def test_a_folder_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"holds no checker\.npz"):
        Checker.load(tmp_path)
    (tmp_path / "checker.npz").write_bytes(
        (FOLDER / "checker.npz").read_bytes()[:999]
    )
    with pytest.raises(ValueError, match="damaged or cut short"):
        Checker.load(tmp_path)
    np.savez(tmp_path / "checker.npz", format_version=2)
    with pytest.raises(ValueError, match="Upgrade awe_keras"):
        Checker.load(tmp_path)
