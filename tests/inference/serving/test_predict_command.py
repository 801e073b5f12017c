"""`python -m awe_keras predict --server`."""

import json

import numpy as np
import pytest

from awe_keras._utils import tensorflow_start
from awe_keras.cli import program
from tests.export import exports

PAIR = ["--premise=A dog runs.", "--hypothesis=An animal runs."]


@pytest.fixture(autouse=True)
def _keep_the_process_settings(monkeypatch):
    monkeypatch.setattr(tensorflow_start, "for_command", lambda: None)


def test_a_file_gets_the_servers_answers_in_order(url, deiste, tmp_path):
    texts = exports.random_pairs(150)
    source, output = tmp_path / "pairs.jsonl", tmp_path / "results.jsonl"
    source.write_text(
        "".join(
            json.dumps({"premise": premise, "hypothesis": hypothesis}) + "\n"
            for premise, hypothesis in zip(*texts, strict=True)
        )
    )
    flags = [f"--server={url}", f"--input={source}", f"--output={output}"]
    assert program.main(["predict", *flags]) == 0
    results = [json.loads(line) for line in output.read_bytes().splitlines()]
    np.testing.assert_allclose(
        [[*result["probabilities"].values()] for result in results],
        deiste.run(*texts)["probabilities"],
        atol=1e-5,
    )


def test_an_unknown_model_is_one_line_and_no_file(url, tmp_path, capsys):
    flags = [f"--server={url}2", f"--output={tmp_path / 'results.jsonl'}"]
    assert program.main(["predict", *flags, *PAIR]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("Error: ") and "No servable nli2" in line
    assert list(tmp_path.iterdir()) == []


def test_a_server_and_a_model_exclude_each_other(capsys):
    with pytest.raises(SystemExit):
        program.main(["predict", "--server=x", "--model=y", *PAIR])
    assert "not allowed with" in capsys.readouterr().err
