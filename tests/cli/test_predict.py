import csv
import gzip
import io
import json
import os
import pathlib
import shutil
import subprocess
import sys

import pytest

from awe_keras.cli import predict
from awe_keras.cli.program import main
from awe_keras.data.labels import Prediction
from awe_keras.data.pair_files import BadRow, Row
from tests import tiny

PAIR = {"premise": "A puppy runs.", "hypothesis": "A dog runs."}
PAIR_FLAGS = [f"--{role}={text}" for role, text in PAIR.items()]


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def read_table(path):
    with open(path, encoding="utf-8", newline="") as file:
        delimiter = "\t" if path.endswith("tsv") else ","
        return list(csv.DictReader(file, delimiter=delimiter))


class Echo:
    def __init__(self):
        self.sizes = []

    def predict(self, premises, hypotheses):
        self.sizes.append(len(premises))
        return [Prediction(text, {text: 1.0}) for text in premises]


def test_one_pair_gets_the_classifiers_answer(run, classifier):
    outcome = run("predict", *PAIR_FLAGS)
    assert outcome.lines == [PAIR | vars(classifier.predict(*PAIR.values()))]
    assert (outcome.status, outcome.err) == (0, "")


def test_a_bad_row_keeps_its_place_and_the_others_their_results(run):
    pathlib.Path("in.csv").write_text(
        "id,premise,hypothesis,label\n"
        "1,A puppy runs.,A dog runs.,Entails\n"
        ",,,\n"
        "2,too,many,cells,here\n"
        "3,A cat naps.,A dog runs.,\n"
    )
    outcome = run("predict", "--input=in.csv", "--output=out/a.jsonl")
    lines = pathlib.Path("out/a.jsonl").read_text().splitlines()
    first, bad, last = map(json.loads, lines)
    assert (first["id"], first["gold_label"]) == ("1", "entailment")
    assert list(bad) == ["line", "error"] and bad["line"] == 4
    assert last["id"] == "3" and "gold_label" not in last
    assert (outcome.status, outcome.out) == (1, "")
    assert "1 (blank)" in outcome.err and "bad rows: 1" in outcome.err
    assert os.listdir("out") == ["a.jsonl"]


def test_file_flags_reach_the_reader(run):
    (line,) = run(
        "predict",
        "--input=-",
        "--premise_column=b",
        "--hypothesis_column=a",
        "--label_column=c",
        "--label_names=no,yes",
        "--encoding=cp1251",
        stdin="a,b,c\nкот,пёс,1\n".encode("cp1251"),
    ).lines
    assert list(line.values())[:3] == ["пёс", "кот", "yes"]


def test_other_columns_are_never_overwritten(run):
    extra = {"error": 1, "input_error": 2, "probabilities": 3, "label": "x"}
    row = PAIR | {"gold_label": "neutral"} | extra
    (line,) = run("predict", "--input=-", stdin=json_lines(row)).lines
    assert "error" not in line
    assert (line["input_input_error"], line["input_error"]) == (1, 2)
    assert (line["input_probabilities"], line["input_label"]) == (3, "x")
    assert line["gold_label"] == "neutral"


def test_any_text_gets_a_finite_answer_and_sends_no_escape_code(run):
    texts = ["", "🐕", "犬が走る", "\x1b[2J\x9b\0\u202e\x7f", "dog " * 250_000]
    rows = [PAIR | {"premise": text} for text in texts]
    outcome = run("predict", "--input=-", stdin=json_lines(*rows))
    for text, line in zip(texts, outcome.lines, strict=True):
        assert line["premise"] == text.strip()
        assert sum(line["probabilities"].values()) == pytest.approx(1)
        assert line["truncated"] == (len(text) > 100)
    assert outcome.out.replace("\n", "").isprintable()
    assert "truncated to the model's length: 1" in outcome.err
    assert outcome.status == 0


def test_output_is_utf8_whatever_the_locale(run, monkeypatch):
    stdout = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", stdout)
    # Python gives an argument's undecodable bytes as lone surrogates.
    flags = ["--premise=犬", "--hypothesis=\udcff"]
    assert main(["predict", f"--model={tiny.DEISTE_RUN}", *flags]) == 0
    assert '"犬"' in stdout.buffer.getvalue().decode()


@pytest.mark.parametrize("output", ["out.csv", "out.tsv"])
def test_tables_hold_no_formula(run, output):
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1"]
    rows = [PAIR | {"=head": text} for text in [*formulas, "-1.5", 'a,"\nb']]
    run("predict", "--input=-", f"--output={output}", stdin=json_lines(*rows))
    cells = [row["'=head"] for row in read_table(output)]
    assert cells == [f"'{text}" for text in formulas] + ["-1.5", 'a,"\nb']


def test_a_table_has_columns_that_come_late(run, monkeypatch):
    monkeypatch.setattr(predict, "_CHUNK_ROWS", 1)
    late = {"probability_entailment": "mine", "tags": ["é"], "more": 1}
    rows = json_lines({"premise": 1, "hypothesis": ""}, PAIR, PAIR | late)
    outcome = run("predict", "--input=-", "--output=out.csv", stdin=rows)
    bad, plain, wide = read_table("out.csv")
    assert outcome.status == 1
    assert bad["error"].startswith("Line 1: Expected the premise")
    assert (plain["tags"], plain["truncated"]) == ("", "false")
    assert (wide["tags"], wide["more"]) == ('["é"]', "1")
    assert wide["input_probability_entailment"] == "mine"
    assert 0 <= float(wide["probability_entailment"]) <= 1


def test_a_failure_leaves_the_last_output_alone(run):
    pathlib.Path("out.jsonl").write_text("earlier")
    cut = gzip.compress(json_lines(PAIR))[:-9]
    outcome = run("predict", "--input=-", "--output=out.jsonl", stdin=cut)
    assert "cut-off gzip" in outcome.refusal
    assert os.listdir() == ["out.jsonl"]
    assert pathlib.Path("out.jsonl").read_text() == "earlier"


def test_a_link_and_a_pipe_are_written_through(run):
    os.symlink("target", "link")
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    run("predict", *PAIR_FLAGS, "--output=link")
    run("predict", *PAIR_FLAGS, "--output=pipe")
    with open(reader, "rb") as pipe:
        assert pipe.read() == pathlib.Path("target").read_bytes()
    assert os.path.islink("link")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Give --premise and --hypothesis"),
        (["--premise=a"], "Give --premise and --hypothesis"),
        (["--input=in.csv", *PAIR_FLAGS], "or else --input"),
        (["--input=no\x1b.csv"], r"no file no\u001b.csv"),
        (["--input=in.csv", "--output=./in.csv"], "would replace the input"),
        (["--input=in.csv", "--output=."], "is a folder"),
        (["--input=in.csv", "--output=a.xlsx"], "Cannot write .xlsx"),
    ],
)
def test_mistakes_are_named_before_a_model_is_loaded(run, flags, message):
    pathlib.Path("in.csv").write_text("premise,hypothesis\n")
    assert message in run("predict", *flags, model="missing").refusal


def test_any_model_is_fed_in_order_and_at_most_a_chunk_ahead():
    written = []

    def rows():
        for line in range(2500):
            assert line - len(written) < 1024
            good = Row(line, str(line), "", None, {})
            yield good if line % 100 else BadRow(line, "bad")

    counts = predict.predict_rows(Echo().predict, rows(), written.extend)
    places = [int(each.get("label") or each["line"]) for each in written]
    assert places == list(range(2500))
    assert counts == {"pairs": 2475, "bad": 25, "truncated": 0}


@pytest.mark.parametrize(
    "row",
    [
        Row(1, "a" * 600_000, "", None, {}),
        Row(1, "", "", None, {"notes": ["a" * 600_000]}),
    ],
)
def test_large_rows_make_small_chunks(row):
    model = Echo()
    predict.predict_rows(model.predict, [row] * 5, lambda results: None)
    assert model.sizes == [2, 2, 1]


def test_the_output_cannot_replace_the_model(run):
    shutil.copytree(tiny.GOLDEN / "onnx_v1", "mine")
    words = pathlib.Path("mine/1/vocabulary.txt")
    before = words.read_bytes()
    outcome = run("predict", *PAIR_FLAGS, f"--output={words}", model="mine")
    assert "would replace the input" in outcome.refusal
    assert words.read_bytes() == before


def test_the_output_cannot_replace_redirected_input(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("premise,hypothesis\na,b\n")
    command = [sys.executable, "-m", "awe_keras", "predict", "--input=-"]
    with path.open() as stream:
        result = subprocess.run(
            [*command, f"--output={path}"], stdin=stream, capture_output=True
        )
    assert b"would replace the input" in result.stderr
    assert path.read_text() == "premise,hypothesis\na,b\n"
