"""An export without this package, and an export that is killed."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from tests import tiny
from tests.export import exports

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not hasattr(os, "fork"), reason="Needs fork."),
]

TEXTS = exports.random_pairs(5)


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("killed")


@pytest.fixture(scope="module")
def report(export_of, work):
    versions = [export_of(kind).folder for kind in exports.RUNS]
    result = subprocess.run(
        [sys.executable, "-m", "tests.export.fresh_process", work, *versions],
        input=json.dumps({"premise": TEXTS[0], "hypothesis": TEXTS[1]}),
        capture_output=True,
        text=True,
        cwd=tiny.ROOT,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_plain_tensorflow_runs_an_export(report, export_of):
    assert report["imported"] == []
    for kind, found in zip(exports.RUNS, report["answers"], strict=True):
        expected = export_of(kind).run(*TEXTS)["probabilities"]
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_cpp_loader_refuses_ops_that_it_lacks(report):
    assert "not registered 'CaseFoldUTF8'" in report["refusal"]


def test_a_killed_export_leaves_no_version_or_a_whole_one(report, work, deiste):
    def contents(folder):
        return {path.relative_to(folder) for path in folder.rglob("*")}

    *killed, last = report["exit_codes"]
    assert (set(killed), last) == ({-signal.SIGKILL}, 0)
    assert (work / str(len(killed)) / "1").is_dir()
    left = list(work.glob("*/*"))
    unfinished = [path for path in left if not path.name.isdecimal()]
    assert len({len(contents(path)) for path in unfinished}) >= 5
    for version in set(left) - set(unfinished):
        assert contents(version) == contents(deiste.folder)
