"""The teacher's cache and label mapping, and training from its answers."""

import dataclasses
import json
import sys
import types

import pytest

from awe_keras import EntailmentClassifier
from awe_keras.data import datasets, labels
from awe_keras.data.pair_files import FileOptions, read_pairs
from awe_keras.data.pairs import UNLABELLED, Pairs, Splits, joined
from awe_keras.inference.teacher import Teacher, class_names_of
from awe_keras.training import jobs
from awe_keras.training.distillation import teaching
from awe_keras.training.loop import strategies
from scripts import tune_teacher
from tests import tiny

pytestmark = pytest.mark.slow

ORDER = ["contradiction", "entailment", "neutral"]
SAME, OTHER = [0.125, 0.75, 0.125], [0.25, 0.25, 0.5]


@pytest.fixture
def asked(monkeypatch):
    """Replaces the transformer, and records each batch that it is given."""
    batches = []

    def label(self, pairs):
        if any("stop" in premise for premise, _ in pairs):
            raise KeyboardInterrupt
        batches.append(list(pairs))
        return [(ORDER, SAME if p == h else OTHER, False) for p, h in pairs]

    monkeypatch.setattr(Teacher, "_label", label)
    monkeypatch.setattr(Teacher, "revision", None)
    return batches


def test_answers_come_by_name_in_order_and_only_once(asked):
    texts = ["a long one", "b", "b"], ["a long one", "c", "c"]
    first = Teacher("one").predict(*texts)
    assert [each.label for each in first] == ["entailment"] + ["neutral"] * 2
    assert Teacher("one").predict(*texts) == first
    assert asked == [[("b", "c"), ("a long one", "a long one")]]
    Teacher("two").predict(*texts)
    assert len(asked) == 2


def test_a_teacher_that_changed_under_its_name_labels_again(monkeypatch):
    commit, asked = "1a", []

    def label(self, pairs):
        asked.append(self.revision)
        return [(ORDER, SAME, False)] * len(pairs)

    hub = types.SimpleNamespace(
        hf_hub_download=lambda _, name: f"cache/snapshots/{commit}/{name}"
    )
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    monkeypatch.setattr("awe_keras._utils.installs.require", lambda *_: None)
    monkeypatch.setattr(Teacher, "_label", label)
    for commit in ("1a", "1a", "2b", "1a"):  # noqa: B007
        Teacher("one").predict(["a"], ["b"])
    assert asked == ["1a", "2b"]


def test_an_interrupted_job_keeps_its_finished_batches(asked):
    premises = [f"{number}" for number in range(100)]
    with pytest.raises(KeyboardInterrupt):
        Teacher("one").predict([*premises, "stop now"], ["h"] * 101)
    Teacher("one").predict(premises, ["h"] * 100)
    assert list(map(len, asked)) == [64, 36]


def test_a_damaged_cache_is_named(asked):
    teacher = Teacher("one")
    teacher.predict(["a"], ["b"])
    teacher._cache.write_text("no database")
    with pytest.raises(OSError, match=r"teacher's cache .*\.sqlite"):
        teacher.predict(["a"], ["b"])


def test_labels_are_mapped_by_name_and_never_guessed():
    def names(*given):
        return class_names_of("one", dict(enumerate(given)))

    assert names("CONTRADICTION", "Entailment", "neutral") == ORDER
    assert names("neutral", "entails") == ["not_entailment", "entailment"]
    with pytest.raises(ValueError, match="LABEL_0, LABEL_1"):
        names("LABEL_0", "LABEL_1")


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ValueError, match=r"awe_keras\[teachers\]"):
        Teacher("one").predict(["a"], ["b"])


def _splits(*train_labels):
    rows = len(train_labels)
    dev = Pairs(["x", "x"], ["x", "y"], [UNLABELLED, train_labels[0]])
    return Splits(Pairs(["a"] * rows, ["a"] * rows, list(train_labels)), dev)


def test_gold_labels_are_mixed_with_the_teachers(asked):
    splits = _splits("contradiction", UNLABELLED)
    taught = teaching.enriched(splits, tiny.recipe(teacher="one"))
    assert taught.train.labels == ["contradiction", "entailment"]
    assert taught.dev.labels == ["entailment", "contradiction"]
    assert taught.soft_labels == {
        0: dict(zip(ORDER, [0.5625, 0.375, 0.0625], strict=True)),
        1: dict(zip(ORDER, SAME, strict=True)),
    }
    assert sum("model-labelled" in note for note in taught.notes) == 2
    recipe = tiny.recipe(teacher="one", teacher_share=1)
    assert teaching.enriched(splits, recipe).soft_labels[0] == dict(
        zip(ORDER, SAME, strict=True)
    )
    recipe = tiny.recipe(teacher="one", teacher_share=0)
    assert list(teaching.enriched(splits, recipe).soft_labels) == [1]


def test_two_way_data_stays_two_way(asked):
    splits = _splits("not_entailment", "entailment", UNLABELLED)
    taught = teaching.enriched(splits, tiny.recipe(teacher="one"))
    assert taught.soft_labels[2] == {"entailment": 0.75, "not_entailment": 0.25}
    assert any("so the model is two-way" in note for note in taught.notes)


def test_making_no_pairs_is_reported(asked):
    recipe = tiny.recipe(teacher="one", neighbour_pairs=5)
    taught = teaching.enriched(_splits("contradiction"), recipe)
    assert "Made 0 pairs, with a neighbouring premise." in taught.notes


def test_a_share_without_a_teacher_is_refused():
    with pytest.raises(ValueError, match="`teacher_share` needs a `teacher`"):
        tiny.recipe(teacher_share=0.9)


def test_a_teacher_cannot_teach_other_labels(asked):
    with pytest.raises(ValueError, match=r"standard labels.*spam"):
        teaching.enriched(_splits("spam"), tiny.recipe(teacher="one"))
    assert not asked


def test_made_pairs_join_the_training_split_only(asked):
    splits = tiny.splits()
    recipe = tiny.recipe(
        teacher="one", teacher_share=0, rule_pairs=60, teacher_pairs=20
    )
    taught = teaching.enriched(splits, recipe)
    assert (taught.dev, taught.test) == (splits.dev, splits.test)
    assert taught.train.take(range(200)) == splits.train
    assert 0 < len(taught.soft_labels) <= 20 < len(taught.train) - 200
    assert set(taught.train.labels) == set(labels.TWO_WAY)


@pytest.mark.parametrize(
    "text",
    [
        "a b c\td e f\ng h i\tj k l\n",
        "premise,hypothesis\na b c,d e f\ng h i,j k l\n",
        "premise,hypothesis,label\na b c,d e f,\ng h i,j k l\n",
        json.dumps({"premise": "a", "hypothesis": "b"})
        + "\n"
        + json.dumps({"premise": "c", "hypothesis": "d"}),
    ],
)
def test_files_need_no_labels_for_a_teacher_except_test(tmp_path, text):
    path = tmp_path / "pairs"
    path.write_text(text)
    files = {"train_file": path, "dev_file": path}
    options = FileOptions(keep_unlabelled=True)
    splits = datasets.load_splits(**files, options=options)
    assert splits.train.labels == [UNLABELLED] * 2
    with pytest.raises(ValueError, match="label"):
        datasets.load_splits(**files, test_file=path, options=options)


def test_a_student_learns_from_unlabelled_pairs(asked, monkeypatch, one_cpu):
    monkeypatch.setattr(strategies, "create", lambda _: one_cpu)
    train = tiny.splits().train
    pairs = list(zip(train.premises, train.hypotheses, strict=True))
    pairs += [(text, text) for text in train.premises]
    settings = tiny.settings(teacher="one", awe=False, epochs=6)
    student = EntailmentClassifier.train(pairs, learning_rate=0.02, **settings)
    assert student.class_names == labels.THREE_WAY
    answers = student.predict(*zip(pairs[0], pairs[-1], strict=True))
    assert [each.label for each in answers] == ["neutral", "entailment"]


def test_a_teacher_replaces_neither_disputed_nor_misplaced_labels(tmp_path):
    path, options = tmp_path / "pairs.csv", FileOptions(keep_unlabelled=True)
    path.write_text("premise,hypothesis,label\na,b,-\nc,d,\ne,f,neutral\n")
    assert read_pairs(path, options).labels == [UNLABELLED, "neutral"]
    path.write_text("premise,hypothesis,verdict\na,b,entails\n")
    with pytest.raises(ValueError, match="labels in the column 'verdict'"):
        read_pairs(path, options)


def test_a_retrained_teacher_is_other_data(tmp_path):
    recipe = tiny.recipe(teacher=str(tmp_path))
    before = jobs.for_model(recipe, tiny.splits()).config
    (tmp_path / "model.safetensors").touch()
    assert jobs.for_model(recipe, tiny.splits()).config != before


def test_a_two_way_set_beside_a_three_way_one_keeps_its_labels(asked):
    splits = _splits("contradiction", "neutral", "entailment", "not_entailment")
    splits = dataclasses.replace(splits, train_sizes=(2, 2))
    taught = teaching.enriched(splits, tiny.recipe(teacher="one"))
    assert list(taught.soft_labels) == [0, 1]


def test_a_hypothesis_gets_the_closest_premise_that_is_new_to_it(asked):
    rows = [
        ("A dog runs on the grass.", "A dog is running.", "entailment"),
        ("A dog is running over grass.", "A dog runs over grass.", "neutral"),
        ("Prices rose in March.", "Prices fell.", "contradiction"),
    ]
    train = Pairs(*map(list, zip(*rows, strict=True)))
    recipe = tiny.recipe(teacher="one", teacher_share=0, neighbour_pairs=9)
    teaching.enriched(Splits(train, train), recipe)
    assert sorted(asked[0]) == [
        (rows[1][0], rows[0][1]),
        (rows[0][0], rows[1][1]),
    ]


def test_tuning_a_teacher_sees_each_pair_once():
    train = tiny.splits(700).train
    seen = joined(tune_teacher._batches(train, seed=0))
    rows = [
        sorted(zip(each.premises, each.hypotheses, each.labels, strict=True))
        for each in (train, seen)
    ]
    assert rows[0] == rows[1]
    assert seen.premises != train.premises
