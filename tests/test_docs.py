"""Runs every page's examples in order, and follows its links."""

import contextlib
import os
import re
import shutil
import subprocess
import sys

import pytest

from awe_keras.training.loop import strategies
from tests import tiny

PAGES = sorted(
    [
        *tiny.ROOT.glob("*.md"),
        *tiny.ROOT.glob("docs/**/*.md"),
        *tiny.ROOT.glob("awe_keras/presets/*.md"),
    ]
)


def _examples(page):
    text = page.read_text(encoding="utf-8")
    return re.findall(r"^```(python|bash)\n(.*?)^```$", text, re.M | re.S)


def _anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return {
        re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        for heading in headings
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [*filter(_examples, PAGES)], ids=lambda page: page.name
)
def test_a_pages_examples_run(page, tmp_path, monkeypatch, one_cpu):
    if "import keras_hub" in page.read_text(encoding="utf-8"):
        pytest.importorskip("keras_hub", exc_type=ImportError)
    shutil.copytree(tiny.DEISTE_RUN, tmp_path / "runs" / "sample")
    monkeypatch.setattr(strategies, "create", lambda _: one_cpu)
    # Two strategies on several devices cannot share a process.
    monkeypatch.setattr(
        "tensorflow.distribute.MirroredStrategy", lambda: one_cpu
    )
    monkeypatch.setenv("PYTHONPATH", str(tiny.ROOT))
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), os.pathsep)
    names = {}
    with contextlib.chdir(tmp_path):
        for language, code in _examples(page):
            if language == "python":
                exec(compile(code, page.name, "exec"), names)
            else:
                command = ["bash", "-euo", "pipefail", "-c", code]
                result = subprocess.run(command, capture_output=True, text=True)
                assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    text = re.sub(
        r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S
    )
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in _anchors(target), f"{path}#{anchor}"
