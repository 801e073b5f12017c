import gzip
import json
import sys

import pytest

from awe_keras import EntailmentClassifier
from awe_keras.applications.check import scoring
from benchmarks import grounding, grounding_fit, grounding_sets, grounding_speed
from benchmarks.grounding_sets import Row
from scripts import fit_check


@pytest.fixture
def data_dir(tmp_path):
    (tmp_path / "grounding").mkdir()
    rows = [
        {
            "source": f"Room {number} has a red door. It costs $50.",
            "claim": f"Room {number} has a red {word}.",
            "supported": word == "door",
            "unsupported_spans": [] if word == "door" else [[18, 22]],
        }
        for number in range(10, 18)
        for word in ("door", "sofa")
    ]
    for name in (*grounding_sets.FITTED, grounding_sets.ANSWERS):
        text = "\n".join(map(json.dumps, rows))
        path = tmp_path / "grounding" / f"{name}.jsonl.gz"
        path.write_bytes(gzip.compress(text.encode()))
    return str(tmp_path)


def test_characters_are_counted_over_all_rows():
    rows = [Row("", "", "", False, spans) for spans in ([(0, 4)], [])]
    found = grounding.character_f1(rows, [[(2, 4)], [(0, 6)]])
    assert found == (0.25, 0.5, pytest.approx(1 / 3))


def test_no_row_is_judged_by_weights_that_saw_its_source(data_dir, monkeypatch):
    classifier = EntailmentClassifier.load("general")
    rows = grounding_sets.read(data_dir, ["wice", grounding_sets.ANSWERS])
    examined = grounding_sets.examine(rows, grounding_sets.Timed(classifier))

    def fit(seen):
        # The bias tells which fold these weights have not seen.
        (fold,) = {row.fold for row in rows} - {each.row.fold for each in seen}
        assert {each.row.set_name for each in seen} == {"wice"}
        weights = scoring.weights_for(None, True)
        return weights._replace(bias=fold, claim=0 * weights.claim)

    monkeypatch.setattr(grounding_fit, "fit", fit)
    names = classifier.class_names
    reports = grounding.held_out(examined, names, lambda row: row.fold)
    expected = [1 / (1 + 2.718281828**row.fold) for row in rows]
    assert [each.score for each in reports] == pytest.approx(expected)


@pytest.mark.slow
def test_the_benchmark_and_the_fit_run(data_dir, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(grounding_speed, "_SOURCE_WORDS", (20,))
    flag = f"--data_dir={data_dir}"
    monkeypatch.setattr(sys, "argv", ["", flag, "--peer_rows=0"])
    grounding.main()
    lines = capsys.readouterr().out.splitlines()
    assert lines[4].split()[-6:] == ["100.0"] * 6
    monkeypatch.setattr(scoring, "FILE", tmp_path / "weights.json")
    scoring.FILE.write_text("{}")
    monkeypatch.setattr(sys, "argv", ["", flag, "general-1"])
    fit_check.main()
    weights = json.loads(scoring.FILE.read_text())["general-1"]["claim"]
    assert weights["bias"] < 0 < weights["missing"]
