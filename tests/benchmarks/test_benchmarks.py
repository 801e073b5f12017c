"""The benchmarks run and report. Their figures are not judged here."""

import json
import subprocess
import sys

import pytest

from benchmarks import gpu, releases
from tests import tiny

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        sys.platform != "linux", reason="the benchmarks read /proc"
    ),
]


_HUNGRY_RELEASE = """
__all__ = ["EntailmentClassifier"]
filled = b"x" * 300_000_000
class EntailmentClassifier:
    load = classmethod(lambda cls, name: cls())
    predict = check = lambda self, first, second: None
"""


def _run(*arguments):
    return subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=tiny.ROOT,
        capture_output=True,
        text=True,
    )


def test_every_fast_path_gives_the_runs_accuracy(tmp_path):
    result = _run(
        *(
            "benchmarks.speed",
            f"--models={tiny.DEISTE_RUN}",
            "--dataset=sample",
        ),
        *("--nopeer", "--notraining", "--rounds=1", f"--output_dir={tmp_path}"),
    )
    assert result.returncode == 0, result.stderr
    predictors = json.loads((tmp_path / "speed.json").read_text())["predictors"]
    recorded = json.loads((tiny.DEISTE_RUN / "metrics.json").read_text())
    accuracies = [figures["accuracy"] for figures in predictors.values()]
    assert accuracies == [recorded["test"]["accuracy"]] * 3
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")


def test_the_other_checkouts_own_code_is_timed(tmp_path):
    (tmp_path / "awe_keras").mkdir()
    (tmp_path / "awe_keras" / "__init__.py").write_text(_HUNGRY_RELEASE)
    pairs = ["A dog runs."], ["It runs."]
    found = releases.measure(tmp_path, pairs, [("A dog runs.", "It runs.")], 1)
    peaks = [each for name, each in found.items() if name.endswith("MB")]
    assert len(peaks) == 4
    assert all(ours < 300 < theirs for (ours,), (theirs,) in peaks)
    assert len(releases.table(found)) == 2 + len(found)


def test_the_gpu_check_says_when_there_is_no_gpu():
    result = _run("benchmarks.gpu")
    assert result.returncode == 1
    assert "sees no GPU" in result.stderr


def test_the_gpu_check_compares_python_and_an_export(capsys):
    assert gpu._wrong_answers(str(tiny.DEISTE_RUN), tiny.splits().train) == 0
    assert capsys.readouterr().out.count(": ok\n") == 4
