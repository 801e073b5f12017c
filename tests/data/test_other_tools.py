"""Files as data set libraries, annotation tools and Excel write them."""

import json
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awe_keras.cli import predict, result_files
from awe_keras.data.labels import TWO_WAY, Prediction
from awe_keras.data.pair_files import (
    BadRow,
    FileOptions,
    Row,
    iter_rows,
    read_pairs,
)
from tests.data.test_pair_files import HEADER, PROPERTY, ROWS, triples


def lines(objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def pair(row=ROWS[0], **more):
    return {"text": row[0], "hypothesis": row[1], **more}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
def test_predictions_are_not_gold(tmp_path, suffix):
    def predicted(*gold):
        path = str(tmp_path / f"results{suffix}")
        answer = Prediction.of(TWO_WAY, [0.9, 0.1], False)
        with result_files.writer(path, predict.FIELDS) as write:
            rows = [Row(1, "a", "b", label, {}) for label in gold]
            write([predict.result_of(row, answer) for row in rows])
        return path

    path = predicted(None)
    with pytest.raises(ValueError, match="a model's predictions"):
        read_pairs(path)
    assert [row.label for row in iter_rows(path)] == [None]
    asked = read_pairs(path, FileOptions(label_column="label"))
    assert asked.labels == ["entailment"]
    mixed = read_pairs(predicted(None, "neutral"))
    assert (mixed.labels, mixed.skipped) == (["neutral"], {"no gold label": 1})


@pytest.mark.parametrize("for_teacher", [False, True])
@pytest.mark.parametrize(
    "label", [{"label": "ENTAILMENT"}, {"accept": ["ENTAILMENT"]}]
)
def test_prodigy_counts_only_what_was_accepted(write, label, for_teacher):
    answers = ["reject", "accept", "ignore"]
    path = write(lines(pair(answer=each, **label) for each in answers))
    pairs = read_pairs(path, FileOptions(keep_unlabelled=for_teacher))
    assert triples(pairs) == ROWS[:1]
    assert pairs.skipped == {"`answer` is not accept": 2}
    assert [row.label for row in iter_rows(path)] == [None, "entailment", None]


def test_doccano_gives_a_list_of_labels(write):
    rows = [pair(row, label=[row[2]]) for row in ROWS] + [pair(label=[])]
    pairs = read_pairs(write(lines(rows)))
    assert (triples(pairs), pairs.skipped) == (ROWS, {"no gold label": 1})
    path = write(lines([*rows, pair(label=["neutral", "entailment"])]))
    assert [type(row) for row in iter_rows(path)] == [Row] * 5
    with pytest.raises(ValueError, match="line 5: Expected one label"):
        read_pairs(path)


def annotation(label, **more):
    result = {"from_name": "nli", "value": {"choices": [label]}}
    return {"result": [result], "was_cancelled": False, **more}


def task(row, *annotations):
    return {
        "id": 1,
        "data": pair(row, label="imported"),
        "annotations": annotations,
        "predictions": [annotation("neutral")],
    }


@pytest.mark.parametrize("column", [None, "nli"])
@pytest.mark.parametrize("indent", [None, 2])
def test_label_studio_tasks(write, indent, column):
    wrong = annotation("other")
    tasks = [
        task(ROWS[0]),
        task(ROWS[0], annotation("neutral"), wrong),
        task(ROWS[0], annotation("Entailment"), annotation("Entailment")),
        task(ROWS[1], annotation(ROWS[1][2]), wrong | {"was_cancelled": True}),
        task(ROWS[2], annotation(ROWS[2][2], ground_truth=True), wrong),
    ]
    path = write(json.dumps(tasks, indent=indent))
    pairs = read_pairs(path, FileOptions(label_column=column))
    assert (triples(pairs), pairs.skipped) == (ROWS, {"no gold label": 2})


@PROPERTY
@given(
    key=st.sampled_from(
        "id data text annotations result from_name value choices".split()
    ),
    value=st.sampled_from([None, 1, "a", [], [None], [[]], [{}], {"a": 1}]),
)
def test_an_odd_task_gives_rows_or_a_message(write, key, value):
    odd = json.loads(
        json.dumps(task(ROWS[0], annotation("neutral"))),
        object_hook=lambda each: each | {key: value} if key in each else each,
    )
    path = write(json.dumps([odd]))
    try:
        assert len(read_pairs(path)) == 1
    except ValueError as error:
        assert str(error).startswith(str(path))


def test_label_studio_short_form(write):
    rows = [pair(annotation_id=1), pair(annotation_id=2, nli="entailment")]
    path = write(json.dumps(rows))
    with pytest.raises(ValueError, match="`label_column`"):
        read_pairs(path)
    assert (
        triples(read_pairs(path, FileOptions(label_column="nli"))) == ROWS[:1]
    )


def test_a_json_list_may_be_longer_than_a_row(write):
    row = json.dumps(pair(label="neutral", note="é" * 2000), ensure_ascii=False)
    path = write(f"[{','.join([row] * 2500)}]")
    assert sum(row.label == "neutral" for row in iter_rows(path)) == 2500


def test_a_bad_item_of_a_json_list_loses_no_other(write):
    items = [pair(note="é"), 7, pair("ab")]
    _, number, good = iter_rows(write(json.dumps(items)))
    assert "Expected a JSON object" in number.error
    assert good[:3] == (3, "a", "b")


def test_a_json_list_in_a_code_page_asks_for_its_name(write):
    text = json.dumps([pair(note="é")], ensure_ascii=False)
    with pytest.raises(ValueError, match="`encoding"):
        read_pairs(write(text.encode("cp1252")))


@pytest.mark.parametrize("end", ["", ', {"a', "] []"])
def test_a_broken_json_list(write, end):
    with pytest.raises(ValueError, match="line 2: This is not valid JSON"):
        read_pairs(write(f"[\n{json.dumps(pair(label='x'))}{end}"))


@pytest.mark.parametrize("gold", ["gold_label", "Gold Label\t"])
@pytest.mark.parametrize("named", [1, 5])
def test_glue_has_a_cell_for_each_annotator(write, named, gold):
    votes = [f"label{number + 1}" for number in range(named)]
    rows = [
        (*row[:2], *["neutral"] * count, row[2])
        for row, count in zip(ROWS, [5, 1, 4], strict=True)
    ]
    header = ("sentence1", "sentence2", *votes, gold)
    path = write("".join("\t".join(row) + "\n" for row in [header, *rows]))
    assert triples(read_pairs(path)) == ROWS


@pytest.fixture
def hugging_face(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    import pyarrow

    def saved(*names):
        info = {"features": {"label": {"names": names, "_type": "ClassLabel"}}}
        columns = {"premise": [*"abc"], "hypothesis": [*"def"]}
        stored = pyarrow.table(
            columns | {"label": [1, 0, -1]},
            metadata={"huggingface": json.dumps({"info": info})},
        )
        parquet.write_table(stored, tmp_path / "pairs")
        return tmp_path / "pairs"

    return saved


def test_hugging_face_names_its_labels(hugging_face):
    path = hugging_face("contradiction", "entailment")
    same = FileOptions(label_names=("Contradicts", "ENTAILS"))
    for pairs in (read_pairs(path), read_pairs(path, same)):
        assert pairs.labels == ["entailment", "contradiction"]
    for names in [("entailment", "contradiction"), ("entailment", "neutral")]:
        with pytest.raises(ValueError, match="names its labels"):
            read_pairs(path, FileOptions(label_names=names))


def test_stored_names_may_be_renamed(hugging_face, caplog):
    options = FileOptions(label_names=TWO_WAY)
    expected = ["not_entailment", "entailment"]
    assert read_pairs(hugging_face("0", "1"), options).labels == expected
    assert not caplog.messages
    assert read_pairs(hugging_face("same", "other"), options).labels == expected
    assert "names its labels ['same', 'other']" in caplog.text


def test_a_cell_without_a_value_is_a_bad_row(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [
        (*HEADER, "note"),
        ("a", '="b"&"c"', "neutral"),
        ("#NAME?", "b", "neutral"),
        ("a", "b", "=C2"),
        ("a_x000D_\nb", "c", "neutral", "=1+1"),
    ]:
        book.active.append(row)
    book.save(tmp_path / "book")
    *bad, good = iter_rows(tmp_path / "book", labelled=True)
    assert [type(row) for row in bad] == [BadRow] * 3
    assert "hypothesis is a formula without a saved value" in bad[0].error
    assert "premise is the spreadsheet error #NAME?" in bad[1].error
    assert "label is a formula" in bad[2].error
    assert good == Row(5, "a\nb", "c", "neutral", {"note": ""})


def test_a_formula_gives_its_saved_value(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [HEADER, ("=X1", "b", "neutral"), ("a", "b", "=X2")]:
        book.active.append(row)
    book.save(tmp_path / "unsaved")
    with (
        zipfile.ZipFile(tmp_path / "unsaved") as old,
        zipfile.ZipFile(tmp_path / "book", "w") as new,
    ):
        for name in old.namelist():
            xml = old.read(name).decode()
            for cell, value in [("X1", "a"), ("X2", "")]:
                saved = f' t="str"><f>{cell}</f><v>{value}</v>'
                xml = re.sub(f"><f>{cell}</f>(<v ?/>|<v></v>)", saved, xml)
            new.writestr(name, xml)
    pairs = read_pairs(tmp_path / "book")
    assert triples(pairs) == [("a", "b", "neutral")]
    assert pairs.skipped == {"no gold label": 1}


def test_a_visible_sheet_comes_before_a_hidden_one(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    hidden, visible = book.active, book.create_sheet()
    for row in [HEADER, ("old", "rows", "neutral")]:
        hidden.append(row)
    for row in ROWS:
        visible.append(row)
    hidden.sheet_state, book.active = "hidden", 1
    book.save(tmp_path / "book")
    assert triples(read_pairs(tmp_path / "book")) == ROWS
