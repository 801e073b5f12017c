import csv
import json
import pathlib

import pytest

from tests.applications.check.documents import HOTEL, PLAIN

TRUE, FALSE = "Parking costs $18 a day.", "Parking costs $19 a day."


@pytest.fixture
def check(run):
    pathlib.Path("hotel.md").write_text(HOTEL)
    pathlib.Path("plain.txt").write_text(f"{PLAIN}\x1b")

    def check(*flags, stdin=""):
        return run("check", *flags, model="general", stdin=stdin.encode())

    return check


def answer(check, text, *flags):
    sources = ["--source=plain.txt", "--source=hotel.md"]
    return check(*sources, "--claims=-", *flags, stdin=text)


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
    (place,) = second["passages"]
    assert HOTEL[place["start"] : place["end"]] == second["evidence"] == TRUE
    saved = pathlib.Path("out.jsonl").read_text().splitlines()
    assert list(map(json.loads, saved)) == [first, second]
    shown = answer(check, text, "--output=report.html").out
    assert shown.count("Verdict") == 2 and "\x1b" not in shown
    assert "Not backed     19\n" in shown and "hotel.md" in shown
    assert "<mark>19</mark>" in pathlib.Path("report.html").read_text()


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (FALSE, [], 0),
        (FALSE, ["--strict"], 3),
        (TRUE, ["--strict"], 0),
        (TRUE, ["--strict", "--threshold=1"], 3),
        (FALSE, ["--strict", "--threshold=0"], 0),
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
    tuned = check("--input=rows.csv", "--json", f"--threshold={best[:4]}")
    assert [each["supported"] for each in tuned.lines] == [True, False, False]
    assert "AUC" in tuned.err


def test_a_tables_results_keep_its_columns_and_point_into_its_cells(check):
    write_rows(["", "", ""])
    outcome = check("--input=rows.csv", "--json", "--strict", "--output=o.csv")
    assert outcome.status == 3 and "AUC" not in outcome.err
    last = outcome.lines[2]
    assert [last["claim"][a:b] for a, b in last["unsupported"]] == ["19"]
    with open("o.csv", newline="") as stream:
        row = list(csv.DictReader(stream))[2]
    assert (row["id"], row["unsupported"]) == ("'=1+1", "19")
    assert float(row["score"]) == last["score"]
    check("--input=rows.csv", "--output=o.html")
    assert pathlib.Path("o.html").read_text().count("<h1") == 3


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
        ("--source=- --claims=a.txt", "🐕", "no sentence in the source"),
        ("--source=- --claims=a.txt", "%PDF-1.7", "not plain text"),
        ("--source=- --claims=a.txt", "a\n" * 1_100_000, "limit of 2,000,000"),
        ("--source=a.txt --claims=-", "a" * 10**6, "limit of 500,000"),
        ("--source=a.txt", "", "Give --source and --claims"),
        ("--input=- --claims=a.txt", "", "Give --source and --claims"),
        ("--input=- --threshold=2", "", "--threshold from 0 to 1"),
        ("--input=- --output=a.pdf", "", "end in .html or .jsonl"),
        ("--input=-", "source,claim\n", "has no rows"),
        ("--input=-", "source,claim\na,b\na,?\n", "line 3: There is no sent"),
    ],
    ids=range(11),
)
def test_refusals_need_no_model(run, flags, stdin, message):
    pathlib.Path("a.txt").write_text("A dog runs.")
    outcome = run("check", *flags.split(), model="none", stdin=stdin.encode())
    assert message in outcome.refusal
