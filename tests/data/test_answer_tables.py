import csv
import gzip
import json

import numpy as np
import pandas as pd
import pytest

from awe_keras.data import answer_tables
from awe_keras.data.answer_rows import AnswerRow
from awe_keras.data.answer_tables import AnswerOptions

PASSAGES = ["Ferry times\nBoats leave hourly.", 'Dogs can\'t "roam".\n\nOK.']
ROWS = [
    AnswerRow(PASSAGES, "Boats leave hourly.", True, "When?", [], False, False),
    AnswerRow(PASSAGES[:1], " It is $9.", False, None, [(7, 9)], True, None),
    AnswerRow([], "Sorry, I do not know.", True, "Why?", None, None, True),
]


@pytest.fixture
def read(tmp_path):
    def read(*rows, **options):
        with open(path := tmp_path / "rows.csv", "w", newline="") as stream:
            csv.writer(stream).writerows(rows)
        return answer_tables.read(path, AnswerOptions(**options))

    return read


def write_gzipped(frame, path):
    lines = frame.to_json(orient="records", lines=True)
    path.write_bytes(gzip.compress(lines.encode()))


@pytest.mark.parametrize(
    "write",
    [
        lambda frame, path: frame.to_csv(path),
        lambda frame, path: frame.to_csv(path, sep="\t", index=False),
        lambda frame, path: frame.to_json(path, orient="records", indent=2),
        lambda frame, path: frame.to_parquet(path),
        lambda frame, path: frame.to_excel(path, engine="openpyxl"),
        write_gzipped,
    ],
    ids=["csv", "tsv", "json", "parquet", "xlsx", "gzip"],
)
def test_every_format_gives_the_same_rows(tmp_path, write):
    write(pd.DataFrame(ROWS), tmp_path / "rows.xlsx")
    assert answer_tables.labelled_rows(tmp_path / "rows.xlsx") == ROWS


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        [row._asdict() for row in ROWS],
        map(tuple, ROWS),
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).to_dict("list"),
    ],
    ids=["rows", "dicts", "tuples", "frame", "columns"],
)
def test_pythons_tables_give_the_same_rows(data):
    assert answer_tables.labelled_rows(data) == ROWS


@pytest.mark.parametrize(
    ("cell", "source"),
    [
        (str(PASSAGES), PASSAGES),
        (json.dumps(PASSAGES), PASSAGES),
        (str(np.array(PASSAGES * 3)), PASSAGES * 3),
        (str({"in_stock": False}), {"in_stock": False}),
        ("", []),
        ("[]", []),
        ('[{"price": 1.50}]', None),
        ("[1] Boats leave hourly. [2]", None),
        ("[" * 100_000 + "1, 2]", None),
        ("A line.\n" * 5000, None),
    ],
    ids=range(10),
)
def test_a_cell_is_read_as_the_value_that_was_saved(read, cell, source):
    (entry,) = read(["source", "claim"], [cell, "Boats leave."]).entries
    assert entry.answer.source == (cell if source is None else source)


@pytest.mark.parametrize(
    ("header", "roles"),
    [
        ("user_input retrieved_contexts response reference", "q s c -"),
        ("question contexts answer ground_truth", "q s c -"),
        ("input actual_output context retrieval_context", "q c - s"),
        ("Input Actual_Output Expected_Output Context", "q c - s"),
        ("source claim evidence context answer", "s c - - -"),
        ("premise hypothesis source answer", "s c - -"),
        ("question sentence answer", "q s c"),
        ("sentence1 sentence2", "s c"),
        ("evidence claim", "s c"),
    ],
)
def test_the_usual_names_are_known(read, header, roles):
    (entry,) = read(header.split(), roles.split()).entries
    question = "q" if "q" in roles else None
    assert entry.answer == AnswerRow("s", "c", None, question)
    assert list(entry.extra.values()) == ["-"] * roles.count("-")


def test_an_empty_column_is_no_rival(read):
    header = ["retrieval_context", "context", "actual_output"]
    assert read(header, ["", "s", "c"]).entries[0].answer.source == "s"


@pytest.mark.parametrize(
    ("header", "flag"),
    [
        ("context answer response", "hypothesis_column"),
        ("source contexts answer", "premise_column"),
        ("source claim claim", "hypothesis_column"),
        ("question sentence remark", "hypothesis_column"),
        ("kb bot user", "premise_column"),
    ],
)
def test_unclear_columns_must_be_chosen(read, header, flag):
    rows = header.split(), ["It is a dog.", "It is a cat.", "It is a cow."]
    with pytest.raises(ValueError, match=flag):
        read(*rows)
    chosen = {"premise_column": "3", "hypothesis_column": "2"}
    (entry,) = read(*rows, **chosen, question_column=rows[0][0]).entries
    assert entry.answer[:4] == (rows[1][2], rows[1][1], None, rows[1][0])


def test_pairs_need_no_header(read):
    (entry,) = read(["A dog runs.", "A dog moves.", "entailment"]).entries
    assert entry.answer == AnswerRow("A dog runs.", "A dog moves.", True)


def test_a_row_that_lacks_something_spares_the_others(tmp_path):
    rows = [
        {"id": 1, "claim": "c"},
        {"id": 2, "source": "s"},
        {"id": 3, "source": "s", "claim": {"text": "c"}},
        {"id": 4, "source": "s" * 4_000_000, "claim": "c"},
        {"id": 5, "claim": 42, "source": "s"},
    ]
    (path := tmp_path / "rows").write_text("\n".join(map(json.dumps, rows)))
    entries = answer_tables.read(path).entries
    answers = [([], "c"), ("s", ""), ([], ""), ([], ""), ("s", "42")]
    assert [each.answer[:2] for each in entries] == answers
    assert [each.extra.get("id") for each in entries] == [1, 2, 3, None, 5]
    assert "be text" in entries[2].error and "longer" in entries[3].error


def test_only_labelled_rows_and_true_booleans_teach(caplog):
    row = {"source": "s", "claim": "c", "talk": "keynote"}
    found = answer_tables.labelled_rows([row, row | {"supported": 0}])
    assert found == [AnswerRow("s", "c", False)]
    assert "without a label: 1" in caplog.text


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({}, "has no labels"),
        ({"label": 1}, "Cannot tell which"),
        ({"supported": 1, "unsupported_spans": [[0, 2]]}, "row 1 .*: Expected"),
        ({"supported": 1, "unsupported_spans": "c"}, "list of .start, end."),
    ],
)
def test_what_cannot_teach_is_refused(cells, message):
    with pytest.raises(ValueError, match=message):
        answer_tables.labelled_rows([{"source": "s", "claim": "c", **cells}])
