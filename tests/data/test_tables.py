import collections
import dataclasses
import types

import numpy as np
import pytest

from awe_keras.data.pair_files import FileOptions
from awe_keras.data.pairs import Pairs
from awe_keras.data.tables import pairs_from

PAIRS = Pairs(["a", "c"], ["b", "d"], ["entailment", "neutral"])
ROWS = [("a", "b", "Entails"), ("c", "d", "neutral")]
NAMES = ["sentence1", "sentence2", "gold_label"]


@pytest.mark.parametrize(
    "data",
    [
        PAIRS,
        ROWS,
        np.array(ROWS),
        [dict(zip(NAMES, row, strict=True)) for row in ROWS],
        dict(zip(NAMES, zip(*ROWS, strict=True), strict=True)),
    ],
)
def test_python_values(data):
    assert pairs_from(data) == PAIRS


def test_path(write):
    assert pairs_from(write("a,b,entails\nc,d,neutral\n")) == PAIRS


def test_data_frame_with_numbered_and_missing_labels():
    pandas = pytest.importorskip("pandas")
    assert pairs_from(pandas.DataFrame(ROWS)) == PAIRS
    frame = pandas.DataFrame(
        [("a", "b", 0), ("c", "d", 1), ("e", "f", None)], columns=NAMES
    )
    options = FileOptions(label_names=("entailment", "neutral"))
    for data in (frame, frame.convert_dtypes()):
        pairs = pairs_from(data, options)
        assert pairs.labels == PAIRS.labels
        assert pairs.skipped == {"no gold label": 1}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([*ROWS, (None, "b", "x")], "row 3.*premise to be text.*None"),
        ([("a", float("nan"), "x")], "hypothesis to be text.*nan"),
        ([("a", "b")], "no label column"),
        ([(1, *ROWS[0])], "row 1.*`premise_column`"),
        (["abc"], "Expected a tuple or a dict"),
        ([("a", "b", 1)], "`label_names"),
        ([{"premise": "a"}], "no hypothesis column"),
        ({"premise": "a"}, "dict of lists"),
        ([], "no labelled pairs"),
        (None, "Expected a path"),
    ],
)
def test_bad_values_name_the_cause(data, message):
    with pytest.raises(ValueError, match=message):
        pairs_from(data)


FIELDS = ["hypothesis", "label", "premise"]
TURNED = [("b", "entailment", "a"), ("d", "neutral", "c")]
COLUMNS = dict(zip(FIELDS, map(list, zip(*TURNED, strict=True)), strict=True))


class ByColumns:
    """Like a polars frame, it yields columns when it is iterated over."""

    columns = FIELDS

    def __len__(self):
        return len(TURNED)

    def __getitem__(self, name):
        return COLUMNS[name]

    def __iter__(self):
        return iter(COLUMNS.values())


def frame():
    return pytest.importorskip("pandas").DataFrame(COLUMNS, index=[7, 3])


@pytest.mark.parametrize(
    "make",
    [
        lambda: map(collections.namedtuple("Row", FIELDS)._make, TURNED),
        lambda: map(collections.namedtuple("Row", "x y z")._make, ROWS),
        lambda: [dataclasses.make_dataclass("R", FIELDS)(*r) for r in TURNED],
        lambda: iter([FIELDS, *TURNED]),
        lambda: frame().itertuples(),
        lambda: (row for _, row in frame().iterrows()),
        lambda: frame().to_dict(),
        lambda: frame().to_dict("series"),
        lambda: frame().to_records(index=False),
        lambda: pytest.importorskip("pyarrow").table(COLUMNS),
        ByColumns,
    ],
)
def test_rows_and_tables_are_read_by_their_names(make):
    assert pairs_from(make()) == PAIRS


def test_a_hugging_face_data_set_names_its_labels():
    class Dataset(ByColumns):
        column_names = FIELDS

        def __getitem__(self, name):
            return [1, 0] if name == "label" else COLUMNS[name]

    names = types.SimpleNamespace(names=["neutral", "entailment"])
    Dataset.features = {"label": names}
    assert pairs_from(Dataset()) == PAIRS


def test_tuples_follow_numbered_columns():
    assert pairs_from(TURNED, FileOptions("3", "1", "2")) == PAIRS


@pytest.mark.parametrize(
    "data",
    [
        [("entailment", "A dog runs.", "It moves.")],
        ([*"abc"], [*"def"], ["entailment", "neutral", "neutral"]),
        [collections.namedtuple("Row", "hypothesis x label")(*ROWS[0])],
    ],
)
def test_rows_in_another_order_are_refused(data):
    with pytest.raises(ValueError, match="premise"):
        pairs_from(data)
