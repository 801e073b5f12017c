import ast
import runpy

import pytest

from tests import tiny
from tests.export.fixtures import *  # noqa: F403

EXAMPLES = tiny.ROOT / "examples"


def _run(name, *arguments, monkeypatch):
    monkeypatch.setattr("sys.argv", [name, *arguments])
    return runpy.run_path(str(EXAMPLES / name), run_name="__main__")


def test_the_own_model_is_the_one_that_its_guide_runs():
    program = (EXAMPLES / "own_model.py").read_text().partition("\n\n")[2]
    assert program in (tiny.ROOT / "docs" / "own-model.md").read_text("utf-8")


def test_the_encoders_guide_has_the_examples_functions():
    source = (EXAMPLES / "pretrained_encoder.py").read_text("utf-8")
    guide = (tiny.ROOT / "docs" / "pretrained-encoder.md").read_text("utf-8")
    for node in ast.parse(source).body:
        if getattr(node, "name", "main") != "main":
            assert ast.get_source_segment(source, node) in guide


def test_the_guard_blocks_only_the_wrong_answer(monkeypatch, capsys):
    names = _run("guard.py", monkeypatch=monkeypatch)
    right, wrong = capsys.readouterr().out.splitlines()
    assert right.endswith("within 30 days.")
    assert wrong.endswith(names["REFUSAL"])


@pytest.mark.slow
def test_the_client_prints_the_servers_labels(server, monkeypatch, capsys):
    _run("serving_client.py", server.urls["http"], monkeypatch=monkeypatch)
    assert capsys.readouterr().out.splitlines() == [
        "A dog runs. entailment",
        "A cat sleeps. not_entailment",
    ]
