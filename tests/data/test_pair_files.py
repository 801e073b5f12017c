import csv
import datetime
import gzip
import io
import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from awe_keras.data.pair_files import (
    BadRow,
    FileOptions,
    Row,
    iter_rows,
    read_pairs,
)
from awe_keras.data.readers.rows import MAX_ROW_CHARACTERS

HEADER = ("premise", "hypothesis", "label")
ROWS = [
    ("A man, tired, sits in a café.", "A man sits.", "entailment"),
    ('She said "hi" to José.', "She is silent.", "contradiction"),
    ("Two dogs run; it’s late.", "The dogs race.", "neutral"),
]
PROPERTY = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def json_lines(rows=ROWS):
    objects = (dict(zip(HEADER, row, strict=True)) for row in rows)
    return "".join(json.dumps(value) + "\n" for value in objects)


def triples(pairs):
    return list(
        zip(pairs.premises, pairs.hypotheses, pairs.labels, strict=True)
    )


VARIANTS = {
    "csv": table(),
    "semicolons": table(delimiter=";"),
    "quoted tsv": table(delimiter="\t"),
    "all quoted": table(delimiter="\t", quoting=csv.QUOTE_ALL),
    "raw tsv": "".join("\t".join(row) + "\n" for row in ROWS),
    "headerless": table(ROWS),
    "headerless semicolons": table(ROWS, delimiter=";"),
    "label first": table([(c, a, b) for a, b, c in ROWS]),
    "spaces before quotes": table(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "crlf": table(lineterminator="\r\n"),
    "cr": table(lineterminator="\r"),
    "no last newline": table().rstrip(),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "utf-16 without bom": table().encode("utf-16-le"),
    "utf-32": table().encode("utf-32"),
    "gzip": gzip.compress(table().encode()),
    "other names": table([("Sentence_A", "SENTENCE B", "Gold-Label"), *ROWS]),
    "trailing commas": table([HEADER, *[(*row, "") for row in ROWS]]),
    "label spellings": table()
    .replace("entailment", "ENTAILS")
    .replace("neutral", "Ｎeutral."),
    "json lines": json_lines(),
    "json lines, gzip": gzip.compress(json_lines().encode("utf-16")),
    "json lists": "\n".join(map(json.dumps, ROWS)),
    "json lists, header": "\n".join(map(json.dumps, [HEADER, *ROWS])),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variant_equals_the_clean_file(write, name):
    pairs = read_pairs(write(VARIANTS[name]))
    assert (triples(pairs), pairs.skipped) == (ROWS, {})


def test_every_skipped_row_has_a_reason(write):
    text = "My pairs\n\n" + table() + ",,\na,b,-\na,b,-1\na,b,\n,b,neutral\n"
    pairs = read_pairs(write(text + table()))
    assert triples(pairs) == ROWS * 2
    assert pairs.skipped == {
        "above the header": 1,
        "blank": 2,
        "no gold label": 3,
        "empty text": 1,
        "repeated header": 1,
    }


def test_stray_quotes_in_a_tsv_are_text(write):
    rows = [
        ('"It opens here', "First one.", "neutral"),
        ("No quote.", "Second one.", "neutral"),
        ('and closes here"', "Third one.", "neutral"),
        ('"Across', 'two cells"', "neutral"),
        ('"A whole quotation."', 'A 5" nail.', "neutral"),
    ]
    path = write("".join("\t".join(row) + "\n" for row in rows))
    assert triples(read_pairs(path)) == rows


def test_a_tsv_may_mix_quoted_cells_with_plain_quotes(write):
    path = write(
        '"A ""big"" dog."\tIt is.\tneutral\nA 5" nail.\tIt is.\tneutral'
    )
    assert read_pairs(path).premises == ['A "big" dog.', 'A 5" nail.']


def test_a_late_pair_of_stray_quotes_joins_no_rows(write):
    rows = [("A dog runs.", "It moves.", "neutral")] * 3000
    rows += [('"It opens', "One.", "neutral"), ('closes"', "Two.", "neutral")]
    path = write("".join("\t".join(row) + "\n" for row in rows))
    assert triples(read_pairs(path)) == rows


def test_rows_keep_their_lines_and_other_columns(write):
    rows = iter_rows(write('id,premise,hypothesis\n7,"a\n\nb",c\n\n8,,\n'))
    assert list(rows) == [
        Row(2, "a\n\nb", "c", None, {"id": "7"}),
        Row(6, "", "", None, {"id": "8"}),
    ]
    assert rows.blank_rows == 1


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        (table(ROWS), b"one cell", "hypothesis is missing"),
        (table(ROWS), b"a,b,c,d", "Quote any cell"),
        (table(ROWS), b'"never,closed,neutral', "never closes"),
        (table(ROWS), b"caf\xe9,b,neutral", "`encoding"),
        (json_lines(), b'{"premise": "a', "not valid JSON"),
        (json_lines(), b'{"premise": "a"}', "no hypothesis column"),
        (json_lines(), b'{"premise": null, "hypothesis": ""}', None),
        (json_lines(), b'{"premise": 3, "hypothesis": "b"}', "to be text"),
        (json_lines(), b'{"text": "\\ud800", "claim": ""}', "half of a Uni"),
        (json_lines(), b"[" * 5000, "nested too deeply"),
    ],
    ids=range(10),
)
def test_one_bad_row_loses_no_other(write, good, bad, cause):
    rows = list(iter_rows(write(good.encode() + bad + b"\n" + good.encode())))
    assert [row[1:4] for row in rows if isinstance(row, Row)] == ROWS * 2
    errors = [row for row in rows if isinstance(row, BadRow)]
    assert [(row.line, cause in row.error) for row in errors] == (
        [(4, True)] if cause else []
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no labelled pairs"),
        (table() + "a\n", "line 5: The hypothesis is missing"),
        ("Just some prose\nand more prose\n", "line 1: .*one column"),
        (table([("x", "y", "z"), *ROWS]), "among .x., .*`premise_column"),
        (table([row[:2] for row in ROWS]), "no label column"),
        (table([(1, *row) for row in ROWS]), "cannot tell them"),
        (
            "premise,premise,hypothesis,label\na,b,c,d\n",
            r"Either .premise. or .premise \(2\)",
        ),
        (table([HEADER, ("a", "b", 0)]), "line 2: .*`label_names"),
        (json.dumps({"premise": "a"}, indent=2), "one JSON document"),
        (gzip.compress(table().encode())[:-12], "cut-off gzip"),
        ("# Pairs\n" + json_lines(), "line 1: This is not valid JSON"),
        (f"```csv\n{table()}```", "Markdown fence"),
        (b"\xd0\xcf\x11\xe0", "Office file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not plain text"),
        (b"PK\x03\x04 cut", "not an xlsx"),
        (b"PAR1\x15 cut", "not a Parquet"),
    ],
    ids=range(16),
)
def test_errors_name_the_file_and_the_cause(write, content, message):
    path = write(content)
    with pytest.raises(ValueError, match=message) as error:
        read_pairs(path)
    assert str(path) in str(error.value)
    assert "\n" not in str(error.value)


def test_missing_file_and_bad_options_fail_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file"):
        iter_rows(tmp_path / "absent")
    with pytest.raises(ValueError, match="is a folder"):
        iter_rows(tmp_path)
    with pytest.raises(ValueError, match="Unknown `encoding"):
        FileOptions(encoding="klingon")


@pytest.mark.parametrize("columns", [("b", "A", "c"), ("2", "1", "3")])
def test_columns_by_name_or_number(write, columns):
    path = write(table([("a", "b", "c"), *[(h, p, c) for p, h, c in ROWS]]))
    assert triples(read_pairs(path, FileOptions(*columns))) == ROWS


def test_numbers_take_their_names(write):
    path = write(table([HEADER, ("a", "b", 1), ("c", "d", "0.0")]))
    options = FileOptions(label_names=("Entails", "other"))
    assert read_pairs(path, options).labels == ["other", "entailment"]
    assert [row.label for row in iter_rows(path)] == ["1", "0.0"]
    with pytest.raises(ValueError, match="label 1 has no name"):
        read_pairs(path, FileOptions(label_names=("only",)))


def test_custom_labels_ignore_letter_case(write):
    path = write(table([HEADER, ("a", "b", "Spam"), ("c", "d", "SPAM ")]))
    assert read_pairs(path).labels == ["Spam", "Spam"]


@pytest.mark.parametrize("before", [0, 10_000])
@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("café", "cp1252"),
        ("it’s", "cp1252"),
        ("„Gruß“", "cp1252"),  # Its last two bytes are valid UTF-8.
        ("Łódź", "cp1250"),
        ("Собака", "cp1251"),
        ("café", "mac_roman"),
    ],
)
def test_a_code_page_is_never_guessed(write, word, encoding, before):
    rows = [("A dog runs.", "It moves.", "neutral")] * before
    rows.append((f"The {word} is here.", "It is.", "neutral"))
    assert triples(read_pairs(write(table(rows)))) == rows
    path = write(table(rows).encode(encoding))
    with pytest.raises(ValueError, match=f"line {before + 1}: .*`encoding"):
        read_pairs(path)
    assert triples(read_pairs(path, FileOptions(encoding=encoding))) == rows


@pytest.mark.parametrize(
    "text",
    [
        table([("Thème", "Prémisse", "Suite"), ("pets", "A dog.", "A pet.")]),
        table([HEADER, ("Menu:\nA café.", "It is.", "neutral")]),
        table([HEADER, ("Menu:\nA café.", "It is.", "x")], delimiter="\t"),
        json_lines([("a", "b", "x"), *[("é", "b", "x")] * 3]).replace(
            "\\u00e9", "é"
        ),
    ],
    ids=["header", "csv cell", "tsv cell", "json lines"],
)
def test_the_encoding_is_named_wherever_the_accent_is(write, text):
    with pytest.raises(ValueError, match="`encoding"):
        read_pairs(write(text.encode("cp1252")))


@pytest.mark.parametrize("render", [table, json_lines])
def test_one_megabyte_sentence_reads(write, render):
    rows = [('a, "b" ' * 150_000 + "c", "It is.", "neutral"), *ROWS]
    assert triples(read_pairs(write(render(rows)))) == rows


def test_the_limit_of_pythons_csv_module_is_left_alone(write):
    rows = [("A dog, " * 20 + "a cat.", "It is.", "neutral")]
    before = csv.field_size_limit(100)
    try:
        assert triples(read_pairs(write(table(rows)))) == rows
        assert csv.field_size_limit() == 100
    finally:
        csv.field_size_limit(before)


def test_overlong_row_is_refused_without_being_held(write):
    good = table(ROWS).encode()
    path = write(good + b"x" * (10 * MAX_ROW_CHARACTERS) + b"\n" + good)
    tracemalloc.start()
    rows = list(iter_rows(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [row.line for row in rows] == [1, 2, 3, 4, 5, 6, 7]
    assert "longer than" in rows[3].error
    assert peak < 3 * MAX_ROW_CHARACTERS


def test_reads_a_gzipped_pipe():
    code = (
        "from awe_keras.data.pair_files import read_pairs;"
        "print(len(read_pairs('-')))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", code], input=VARIANTS["gzip"]
    )
    assert output.strip() == b"3"


def test_workbook_with_a_cover_sheet_and_a_title(tmp_path, monkeypatch):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in [["Title"], [], [None, *HEADER], *[[None, *r] for r in ROWS]]:
        sheet.append(row)
    book.save(tmp_path / "book")
    assert triples(read_pairs(tmp_path / "book")) == ROWS
    piped = io.TextIOWrapper(io.BytesIO((tmp_path / "book").read_bytes()))
    monkeypatch.setattr(sys, "stdin", piped)
    assert [row.line for row in iter_rows("-")] == [4, 5, 6]
    assert not piped.closed
    (tmp_path / "gz").write_bytes(gzip.compress(piped.buffer.getvalue()))
    assert triples(read_pairs(tmp_path / "gz")) == ROWS


def test_parquet_extras_fit_json(tmp_path, monkeypatch):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    frame = pandas.DataFrame(ROWS, columns=HEADER)
    frame = frame.assign(day=datetime.date(2020, 1, 2), score=float("inf"))
    frame.to_parquet(tmp_path / "table")
    rows = list(iter_rows(tmp_path / "table"))
    assert [row[1:4] for row in rows] == ROWS
    assert rows[0].extra == {"day": "2020-01-02", "score": None}
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(ValueError, match="pip install pyarrow"):
        read_pairs(tmp_path / "table")


def rows_of(alphabet):
    text = st.text(alphabet, min_size=1, max_size=12).map(str.strip)
    text = text.filter(bool)
    label = st.sampled_from(["entailment", "neutral"])
    return st.lists(st.tuples(text, text, label), min_size=1, max_size=6)


@PROPERTY
@given(
    rows=rows_of('ab ,;|"\né😀\\'),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_reads_what_the_csv_module_writes(
    write, rows, delimiter, quoting, ending, encoding
):
    text = table(
        [HEADER, *rows],
        delimiter=delimiter,
        quoting=quoting,
        lineterminator=ending,
    )
    assert triples(read_pairs(write(text.encode(encoding)))) == rows


@PROPERTY
@given(rows=rows_of('ab ,;"'))
def test_no_quote_costs_a_raw_tsv_a_row(write, rows):
    text = "".join("\t".join(row) + "\n" for row in [HEADER, *rows])
    read = iter_rows(write(text))
    assert [row.label for row in read] == [row[2] for row in rows]


@PROPERTY
@given(rows=rows_of(st.characters(exclude_categories=["Cs"])))
def test_json_lines_hold_any_text(write, rows):
    assert triples(read_pairs(write(json_lines(rows)))) == rows


@PROPERTY
@given(
    start=st.sampled_from([b"", table().encode(), json_lines().encode()]),
    noise=st.binary() | st.text('a1,\t"\n\r{}[]:\0').map(str.encode),
)
def test_any_bytes_give_rows_or_one_clear_line(write, start, noise):
    path = write(start + noise)
    try:
        json.dumps(list(iter_rows(path)), allow_nan=False)
    except ValueError as error:
        assert str(error).startswith(str(path))
        assert "\n" not in str(error)
