"""Runs the docs' Spark program, where Spark is installed."""

import importlib.util
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from awe_keras import EntailmentClassifier
from tests import tiny

_LOCAL = {
    "PYSPARK_PYTHON": sys.executable,
    "PYSPARK_SUBMIT_ARGS": (
        "--master local[2] --conf spark.ui.enabled=false pyspark-shell"
    ),
    "PYTHONPATH": str(tiny.ROOT),
    "SPARK_LOCAL_HOSTNAME": "localhost",
    "SPARK_LOCAL_IP": "127.0.0.1",
}


@pytest.mark.slow
@pytest.mark.skipif(
    not importlib.util.find_spec("pyspark"), reason="pyspark is not installed."
)
def test_spark_gives_the_classifiers_answers(tmp_path):
    page = (tiny.ROOT / "docs" / "devices.md").read_text("utf-8")
    (program,) = re.findall(r"```text\n(from pyspark.*?)```", page, re.S)
    dev = tiny.splits().dev
    pairs = pd.DataFrame(
        {"premise": dev.premises, "hypothesis": dev.hypotheses}
    )
    pairs.loc[0, "premise"] = None
    # Each file is a task of its own.
    (tmp_path / "pairs.parquet").mkdir()
    for part in range(2):
        pairs[part::2].to_parquet(
            tmp_path / "pairs.parquet" / f"{part}.parquet"
        )

    command = [sys.executable, "-c", program]
    subprocess.run(command, cwd=tmp_path, env=os.environ | _LOCAL, check=True)

    assert len([*tmp_path.glob("labelled.parquet/part-*")]) == 2
    found = pd.read_parquet(tmp_path / "labelled.parquet")
    assert sorted(found.hypothesis) == sorted(dev.hypotheses)
    expected = EntailmentClassifier.load("general").predict(
        found.premise, found.hypothesis
    )
    assert list(found.label) == [each.label for each in expected]
    scores = [each.probabilities["entailment"] for each in expected]
    np.testing.assert_allclose(found.score, scores, atol=1e-5)
