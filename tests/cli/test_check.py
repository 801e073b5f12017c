import csv
import json
import pathlib

import pytest

from awe_keras.applications.check import judges
from awe_keras.applications.check.verdicts import Reason
from awe_keras.checker import Checker
from awe_keras.inference import hub_files
from tests.applications.check.documents import HOTEL, PLAIN

TRUE, FALSE = "Parking costs $18 a day.", "Parking costs $19 a day."


@pytest.fixture
def check(run):
    pathlib.Path("hotel.md").write_text(HOTEL)
    pathlib.Path("plain.txt").write_text(f"{PLAIN}\x1b")

    def check(*flags, stdin=""):
        return run("check", *flags, model=None, stdin=stdin.encode())

    return check


def answer(check, text, *flags):
    sources = ["--source=plain.txt", "--source=hotel.md"]
    return check(*sources, "--claims=-", *flags, stdin=text)


def saved_rows(path):
    with open(path, newline="") as stream:
        return list(csv.DictReader(stream))


def write_rows(labels, column="supported"):
    rows = zip([TRUE, FALSE, f"Hi! {FALSE}"], labels, strict=True)
    with open("rows.csv", "w", newline="") as stream:
        csv.writer(stream).writerows(
            [("id", "source", "claim", column)]
            + [("=1+1", HOTEL, *row) for row in rows]
        )


def test_each_claim_gets_its_evidence_from_the_named_source(check):
    text = f"The shop is closed.\x1b {FALSE}"
    first, second = answer(check, text, "--json", "--output=out.jsonl").lines
    assert first["passages"][0]["source"] == "plain.txt"
    places = second["passages"]
    assert TRUE in [HOTEL[each["start"] : each["end"]] for each in places]
    saved = pathlib.Path("out.jsonl").read_text().splitlines()
    assert list(map(json.loads, saved)) == [first, second]
    shown = answer(check, text, "--output=report.html").out
    assert shown.count("Verdict") == 2 and "\x1b" not in shown
    assert "Not backed     $19\n" in shown and "hotel.md" in shown
    why = Reason(second["reason"]).explanation
    assert f"Unsupported (score {second['score']:.2f}). {why}" in shown
    assert "<mark>$19</mark>" in pathlib.Path("report.html").read_text()


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (FALSE, [], 0),
        (FALSE, ["--strict"], 3),
        (TRUE, ["--strict"], 0),
        (TRUE, ["--strict", "--threshold=1"], 3),
        (TRUE, ["--strict", "--threshold=0"], 0),
        ("See https://example.org/a.", ["--strict", "--threshold=0"], 3),
        ("", ["--strict"], 1),
    ],
)
def test_strict_tells_unsupported_from_failed(check, text, flags, status):
    assert answer(check, text, *flags).status == status


@pytest.mark.parametrize(
    "labels",
    [
        ("TRUE", "FALSE", ""),
        ("1", "0", "0"),
        ("yes", "no", "no"),
        ("entailment", "contradiction", "neutral"),
    ],
)
def test_labelled_rows_give_the_figures_and_a_threshold(check, labels):
    write_rows(labels)
    lines = check("--input=rows.csv").out.splitlines()
    auc, accuracy, best = (line[19:] for line in lines[-3:])
    assert auc == "1.000" and accuracy.startswith("100.0% at 0.5")
    threshold = best.partition(",")[0]
    tuned = check("--input=rows.csv", "--json", f"--threshold={threshold}")
    assert [each["supported"] for each in tuned.lines] == [True, False, False]
    assert "AUC" in tuned.err


def test_a_tables_results_keep_its_columns_and_point_into_its_cells(check):
    write_rows(["", "", ""])
    outcome = check("--input=rows.csv", "--json", "--strict", "--output=o.csv")
    assert outcome.status == 3 and "AUC" not in outcome.err
    last = outcome.lines[2]
    assert [last["claim"][a:b] for a, b in last["unsupported"]] == ["$19"]
    row = saved_rows("o.csv")[2]
    assert (row["id"], row["unsupported"]) == ("'=1+1", "$19")
    assert float(row["score"]) == last["score"]
    check("--input=rows.csv", "--output=o.html")
    assert pathlib.Path("o.html").read_text().count("<h2") == 3


def test_a_citation_counts_the_files(check):
    text = f"{TRUE} [1] {TRUE} [2] {TRUE} [3]"
    lines = answer(check, text, "--json").lines
    assert [each["supported"] for each in lines] == [False, True, False]
    assert lines[2]["reason"] == "citation"
    alone = check("--source=hotel.md", "--claims=-", "--strict", stdin=text)
    assert alone.status == 0


def test_the_question_reaches_the_checker(check):
    question = "Is the shop closed?"
    reasons = [
        answer(check, "Yes.", "--json", *flags).lines[0]["reason"]
        for flags in ([], [f"--question={question}"])
    ]
    assert reasons[0] == "unreadable" != reasons[1]
    row = json.dumps({"source": PLAIN, "claim": "Yes.", "asked": question})
    flags = "--input=-", "--json", "--question_column=asked"
    assert check(*flags, stdin=row).lines[0]["reason"] != "unreadable"


def test_the_flags_choose_who_judges(check, run, monkeypatch):
    asked = []

    def rejecting(name, threads):
        asked.append(name)
        return judges.Judge(lambda evidence, claims: [0.0] * len(claims))

    monkeypatch.setattr(judges, "of_hub_model", rejecting)
    for flag in ("--second_opinion", "--second_opinion=mine"):
        assert answer(check, TRUE, flag, "--json").lines[0]["passed_on"]
    assert asked == [hub_files.DEFAULT, "mine"]
    assert "holds no" in answer(check, TRUE, "--checker=mine").refusal
    Checker.load().save("mine")
    plain = answer(check, TRUE, "--json").lines
    assert answer(check, TRUE, "--checker=mine", "--json").lines == plain
    assert answer(check, TRUE, "--model=general", "--json").lines == plain
    assert answer(check, TRUE, "--model=scitail", "--json").lines != plain


@pytest.mark.parametrize(
    "flags",
    [
        "--source plain.txt page.html --claims=-",
        "--source=plain.txt --claims=page.html",
        "--input=page.html",
    ],
)
def test_the_output_never_replaces_an_input(check, flags):
    (page := pathlib.Path("page.html")).write_text(TRUE)
    outcome = check(*flags.split(), "--output=./page.html", stdin=TRUE)
    assert "would replace" in outcome.refusal and page.read_text() == TRUE


@pytest.mark.parametrize("output", ["o.csv", "o.html", "o.jsonl"])
def test_a_row_that_cannot_be_checked_fails_alone(check, output):
    rows = [
        ([PLAIN, HOTEL], ""),
        ([PLAIN, HOTEL], "👍"),
        (HOTEL, "a" * 500_001),
        (None, TRUE),
        ([PLAIN, HOTEL], TRUE),
    ]
    names = "retrieved_contexts", "response"
    lines = [json.dumps(dict(zip(names, row, strict=True))) for row in rows]
    flags = "--input=-", "--json", "--strict", f"--output={output}"
    outcome = check(*flags, stdin="\n".join(lines))
    assert outcome.status == 3 and "do not pass: 3. The first" in outcome.err
    assert [each["supported"] for each in outcome.lines] == [False] * 4 + [True]
    assert outcome.lines[3]["reason"] == "no_source"
    assert "at most 500,000" in pathlib.Path(output).read_text()


def test_the_users_columns_are_kept_and_results_can_be_checked_again(check):
    own = "error,truncated,score,input_score,evidence,probability_neutral"
    rows = f"source,claim,supported,{own}\n{TRUE},{TRUE},false,a,b,c,d,e,f"
    check("--input=-", "--output=o.csv", stdin=rows)
    (row,) = saved_rows("o.csv")
    assert list(row.values())[:6] == list("abcdef")
    assert (row["gold_label"], row["supported"]) == ("false", "true")
    (again,) = check("--input=o.csv", "--json").lines
    assert (again["gold_label"], again["source"]) == ("false", TRUE)


def test_labels_of_one_kind_give_no_auc(check):
    write_rows(["true"] * 3)
    outcome = check("--input=rows.csv")
    assert "all alike" in outcome.err and "AUC" not in outcome.out


@pytest.mark.parametrize(
    ("labels", "column"), [("100", "label"), ("abb", "supported")]
)
def test_unclear_labels_are_refused_until_mapped(check, labels, column):
    write_rows(labels, column)
    assert "--label_map" in check("--input=rows.csv").err
    mapping = f"--label_map={labels[0]}=entailment,{labels[1]}=neutral"
    assert "1.000" in check("--input=rows.csv", mapping).out


@pytest.mark.parametrize(
    ("flags", "stdin", "message"),
    [
        ("--source=- --claims=-", "", "Only one of"),
        ("--source=- --claims=a.txt", "PK\x03\x04", "is a Word file (.docx)"),
        ("--source=- --claims=a.txt", "%PDF-1.7", "is a PDF"),
        ("--source=- --claims=a.txt", "a\0b c d e f g h", "not plain text"),
        ("--source=- --claims=a.txt", "a\n" * 1_100_000, "limit of 2,000,000"),
        ("--source=a.txt --claims=-", "a" * 10**6, "limit of 500,000"),
        ("--source=a.txt", "", "Give --source and --claims"),
        ("--input=- --claims=a.txt", "", "Give --source and --claims"),
        ("--input=- --threshold=2", "", "--threshold from 0 to 1"),
        ("--input=- --output=a.pdf", "", "end in .html or .jsonl"),
        ("--input=-", "source,claim\n", "has no rows"),
        ("--input=-", "source,claim\na,b\na,b,c\n", "line 3: Expected 2"),
        ("--input=-", "context,answer,reply\na,b,c", "--hypothesis_column"),
        ("--input=- --question=Why", "", "--question_column"),
        ("--input=- --second_opinion", "", "cannot be combined"),
    ],
    ids=range(15),
)
def test_refusals_need_no_model(run, flags, stdin, message):
    pathlib.Path("a.txt").write_text("A dog runs.")
    outcome = run("check", *flags.split(), model="none", stdin=stdin.encode())
    assert message in outcome.refusal
