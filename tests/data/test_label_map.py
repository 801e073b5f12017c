import pytest

from awe_keras.data.labels import THREE_WAY, TWO_WAY
from awe_keras.data.pair_files import FileOptions
from awe_keras.data.pairs import in_classes
from awe_keras.data.tables import pairs_from


def labelled(*labels, **options):
    rows = [("a", "b", label) for label in labels]
    return pairs_from(rows, FileOptions(**options))


@pytest.mark.parametrize(
    "label_map",
    [
        {"OK": "Entails", -1: "neutral", True: "entailment", "unsure": None},
        "ok=entailment, -1=neutral,true=entailment,unsure=-",
    ],
)
def test_any_spelling_can_be_mapped(label_map):
    pairs = labelled("Ok", "-1.0", True, "unsure", "x", label_map=label_map)
    assert pairs.labels == ["entailment", "neutral", "entailment", "x"]
    assert pairs.skipped == {"no gold label": 1}


def test_a_label_is_mapped_once():
    swap = {"x": "y", "y": "x"}
    pairs = labelled("x", 1, label_names=("x", "y"), label_map=swap)
    assert pairs.labels == ["y", "x"]
    assert pairs_from(pairs, FileOptions(label_map=swap)).labels == ["x", "y"]


@pytest.mark.parametrize("label_map", ["yes", "a=b=c", {"yes": 1}, 3, "{a"])
def test_a_bad_map_shows_a_good_one(label_map):
    with pytest.raises(ValueError, match="`label_map="):
        FileOptions(label_map=label_map)


def test_names_need_an_order():
    with pytest.raises(ValueError, match="list of names"):
        FileOptions(label_names={"neutral": 1, "entailment": 0})


@pytest.mark.parametrize(
    ("labels", "meant"),
    [
        ("enc", THREE_WAY),
        ((True, False), TWO_WAY),
        (("True", "Unknown", "False"), THREE_WAY),
        (("SUPPORTS", "NOT ENOUGH INFO", "REFUTES"), THREE_WAY),
    ],
)
def test_usual_words_are_scored_as_what_they_mean(labels, meant, caplog):
    pairs = labelled(*labels)
    assert set(pairs.labels).isdisjoint(meant)
    assert in_classes(pairs, pairs.labels) == pairs
    assert not caplog.messages
    for class_names in (TWO_WAY, THREE_WAY):
        assert in_classes(pairs, class_names).labels == list(meant)
    assert f"{pairs.labels[0]!r} as entailment" in caplog.text


def test_other_words_need_a_map():
    with pytest.raises(ValueError, match=r"'yes' is not one .*`label_map`"):
        in_classes(labelled("yes", "partly"), TWO_WAY)
