import json
import pathlib
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from awe_keras import AsymmetricVectors
from awe_keras.models.bundle import Bundle
from tests import tiny

COMMANDS = ["predict", "evaluate", "explain", "rank", "check", "words"]
PREMISE = "A small puppy runs in the park."
HYPOTHESES = ["A cat sleeps.", "A dog runs.", "A bird eats.\x1b[0m"]
TABLES = f"--awe_vectors={tiny.DEISTE_RUN}"


def test_help_imports_nothing_slow():
    process = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "awe_keras", "--help"],
        cwd=tiny.ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split()[-1] for line in process.stderr.splitlines()}
    assert "awe_keras.cli.program" in imported
    assert not imported & {"tensorflow", "keras", "numpy", "matplotlib"}
    assert all(command in process.stdout for command in COMMANDS)


@pytest.mark.parametrize("command", [*COMMANDS, "export"])
def test_each_command_has_help_and_one_line_for_a_wrong_flag(run, command):
    outcome = run(command, "--help")
    assert outcome.status == 0 and "--model" in outcome.out
    outcome = run(command, "--wrong\nflag", model=None)
    assert outcome.status == 2 and "See --help" in outcome.refusal


def test_a_missing_model_is_one_line(run):
    outcome = run("export", "--export_dir=out", model="nowhere")
    assert "No model at nowhere" in outcome.refusal


def test_evaluate_counts_what_predict_gets_right(run, classifier):
    rows = [f"{PREMISE}\t{text}\tentails\n" for text in HYPOTHESES]
    data = "".join([*rows, "A dog.\tA cat.\t-\n"]).encode()
    (report,) = run("evaluate", "--input=-", "--json", stdin=data).lines
    answers = classifier.predict([PREMISE] * 3, HYPOTHESES)
    right = [answer.label == "entailment" for answer in answers]
    assert report["accuracy"] == pytest.approx(np.mean(right))
    assert (report["examples"], report["skipped"]) == (3, {"no gold label": 1})
    table = run("evaluate", "--input=-", stdin=data).out
    assert f"{report['accuracy']:.1%}" in table and "\x1b" not in table


@pytest.mark.parametrize(
    "model", [tiny.DEISTE_RUN, tiny.DECOMP_ATT_RUN, tiny.STACKED_RUN]
)
@pytest.mark.slow
def test_explain_aligns_each_word_both_ways(run, model):
    flags = [f"--premise={PREMISE}", "--hypothesis=A dog", "--output=a.html"]
    (found,) = run("explain", *flags, "--json", model=model).lines
    assert found["hypothesis_tokens"] == ["a", "dog"]
    for by in ("similarity", "awe"):
        assert np.shape(found["alignments"][by]) == (8, 2)
    assert "puppy" in pathlib.Path("a.html").read_text()


def test_an_effect_is_what_predict_loses_without_the_word(classifier):
    result = classifier.explain(PREMISE, "A dog runs.")
    without = classifier.predict("A small runs in the park.", "A dog runs.")
    label = result.prediction.label
    lost = result.prediction.probabilities[label] - without.probabilities[label]
    assert result.premise_effects[2] == pytest.approx(lost, abs=1e-5)


@pytest.mark.parametrize(
    "text",
    ["", "🐕 犬 \x1b[2J \udcff", "dog " * 250_000],
    ids=["empty", "odd", "huge"],
)
def test_explain_answers_for_any_text(run, text):
    outcome = run("explain", f"--premise={text}", f"--hypothesis={text[:9]}")
    assert outcome.status == 0 and "nan" not in outcome.out
    assert outcome.out.replace("\n", "").isprintable()
    assert ("Truncated" in outcome.out) == (len(text) > 100)


@pytest.mark.parametrize("fixed", ["premise", "hypothesis"])
def test_rank_orders_by_entailment(run, classifier, fixed):
    lines = run("rank", f"--{fixed}={PREMISE}", "--json", *HYPOTHESES).lines
    sides = [[PREMISE] * 3, HYPOTHESES][:: 1 if fixed == "premise" else -1]
    answers = classifier.predict(*sides)
    scores = [answer.probabilities["entailment"] for answer in answers]
    assert [line["score"] for line in lines] == sorted(scores, reverse=True)
    for line in lines:
        assert line["text"] == HYPOTHESES[line["index"]]
        assert line["score"] == scores[line["index"]]


def test_rank_reads_a_file_and_reports_truncation(run):
    text = "\n\n".join([*HYPOTHESES, "dog " * 250_000]).encode("utf-16")
    outcome = run("rank", "--premise=", "--input=-", "--count=3", stdin=text)
    assert len(outcome.out.splitlines()) == 4 and "\x1b" not in outcome.out
    assert "truncated to the model's length: 1" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ("explain --premise=a --hypothesis=b --output=a.pdf", "", ".png or"),
        ("evaluate --input=-", "premise,hypothesis\na,b\n", "label"),
        ("rank --premise=a", "", "Give the candidates"),
        ("rank --premise=a --hypothesis=b c", "", "not allowed with"),
        ("rank --premise=a b --count=0", "", "above 0"),
        ("rank --premise=a --input=-", "\n", "Expected 1 to 100,000"),
        ("rank --premise=a --input=- --encoding=x", "a", "Unknown --encoding"),
        ("words", "", "Give a word"),
    ],
    ids=lambda text: text[:30],
)
def test_refusals_need_no_model(run, arguments, stdin, message):
    pathlib.Path("a.txt").write_text("A dog runs.")
    outcome = run(*arguments.split(), model="missing", stdin=stdin.encode())
    assert message in outcome.refusal


def test_words_scores_both_ways_from_a_folder_or_a_model(run):
    vectors = AsymmetricVectors.load(tiny.DEISTE_RUN)
    (entry,) = run("words", TABLES, "Dog", "--json", model=None).lines
    assert run("words", "Dog", "--json").lines == [entry]
    above, below = entry["entails"][0], entry["follows_from"][0]
    assert above["word"] == vectors.entailed_by("dog")[0]
    assert above["score"] == vectors.score("dog", above["word"])
    assert below["word"] == vectors.entailing("dog")[0]
    assert below["score"] == vectors.score(below["word"], "dog")
    assert below["reverse_score"] == vectors.score("dog", below["word"])


def test_words_names_an_unknown_word_and_shows_the_others(run):
    outcome = run("words", TABLES, "--count=2", "zebra", "dog", model=None)
    assert "'zebra'" in outcome.refusal
    assert len(outcome.out.splitlines()) == 7


def test_words_refuses_a_model_without_awe(run, monkeypatch):
    bare = Bundle(None, None, (), {}, None)
    monkeypatch.setattr(Bundle, "load", lambda *_: bare)
    monkeypatch.setattr(Bundle, "awe_tables", lambda self: None)
    assert "without AWE" in run("words", "dog").refusal


def test_gensim_loads_the_saved_tables_exactly(run):
    assert run("words", TABLES, "--output_dir=out", model=None).status == 0
    vectors = AsymmetricVectors.load(tiny.DEISTE_RUN)
    for role in ("premise", "hypothesis"):
        loaded = KeyedVectors.load_word2vec_format(f"out/{role}.vec")
        assert loaded.index_to_key == vectors.words
        table = getattr(vectors, f"{role}_table")
        np.testing.assert_array_equal(loaded.vectors, table[1:])


def test_export_over_other_classes_needs_force(run):
    last = pathlib.Path("out/1/assets.extra/awe_keras.json")
    last.parent.mkdir(parents=True)
    last.write_text(json.dumps({"class_names": ["yes", "no"]}))
    assert "yes, no" in run("export", "--export_dir=out").refusal
    outcome = run("export", "--export_dir=out", "--force_export")
    assert pathlib.Path(outcome.out.strip()) == pathlib.Path("out/2")
    assert pathlib.Path("out/2/saved_model.pb").is_file()
