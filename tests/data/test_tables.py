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
        ([*ROWS, (None, "b", "x")], "Row 2.*premise to be text.*None"),
        ([("a", float("nan"), "x")], "hypothesis to be text.*nan"),
        ([("a", "b")], r"Expected \(premise, hypothesis, label\)"),
        (["abc"], r"Expected \(premise, hypothesis, label\)"),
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
