"""The version folder, and users' own models."""

import json
import pathlib

import keras
import numpy as np
import pytest
import tensorflow as tf

import awe_keras
from awe_keras import layers
from awe_keras._utils import versions
from awe_keras.export import exporting
from awe_keras.export.signatures import Signatures
from awe_keras.text.tokenizer import Tokenizer
from scripts import check_export, server_ops
from scripts.cpp_loader import CppModel

pytestmark = pytest.mark.slow

CLASSES = ["yes", "no"]


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(["a", "dog", "animal"])


def own_model(
    keys=None, length=None, clip=True, activation="softmax", mask_zero=True
):
    keras.utils.set_random_seed(0)
    names = keys or ("first", "second")
    ids = [keras.Input((length,), dtype="int32", name=name) for name in names]
    # A lookup table of the model's own, which sends unknown words to row 1.
    rows = keras.layers.IntegerLookup(vocabulary=[1, 2, 3], mask_token=0)
    embedding = keras.layers.Embedding(5, 3, "he_normal", mask_zero=mask_zero)
    pooled = [
        layers.MaskedMaxPooling()(embedding(rows(each) if clip else each))
        for each in ids
    ]
    outputs = keras.layers.Dense(2, activation)(keras.ops.hstack(pooled))
    inputs = dict(zip(keys, ids, strict=True)) if keys else ids
    return keras.Model(inputs, outputs)


@pytest.fixture
def quick_export(monkeypatch, tokenizer, tmp_path):
    """Exports to `tmp_path` with a stand-in for the slow graph."""

    def save(root, folder, signatures):
        pathlib.Path(folder).mkdir()
        pathlib.Path(folder, "saved_model.pb").touch()

    monkeypatch.setattr(tf.saved_model, "save", save)
    model = own_model()
    return lambda names=CLASSES, folder=tmp_path, **options: (
        awe_keras.export_model(model, tokenizer, names, folder, **options)
    )


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_folder_describes_itself(deiste):
    bundle, extra = deiste.bundle, deiste.folder / "assets.extra"
    assert names_in(deiste.folder.parent) == ["1"]
    assert json.loads((extra / "awe_keras.json").read_bytes()) == {
        "format_version": 1,
        "class_names": list(bundle.class_names),
        "max_length": bundle.tokenizer.max_length,
    }
    words = (extra / "vocabulary.txt").read_text("utf-8").split("\n")
    assert words == bundle.tokenizer.vocabulary


def test_each_weight_is_stored_once(export):
    stored = tf.train.list_variables(str(export.folder / "variables/variables"))
    shapes = [tuple(s) for name, s in stored if name.endswith("VARIABLE_VALUE")]
    variables = export.bundle.model.variables
    assert sorted(shapes) == sorted(tuple(each.shape) for each in variables)
    graph = (export.folder / "saved_model.pb").read_bytes()
    largest = max(export.bundle.model.get_weights(), key=np.count_nonzero)
    assert largest.tobytes() not in graph


def test_warm_up_requests_run_every_signature(export):
    assert (export.folder / "assets.extra/tf_serving_warmup_requests").is_file()
    answers = check_export.replay(export.loaded, export.folder)
    assert len(answers) <= 1000
    assert {name for name, _ in answers} == set(export.loaded.signatures)
    for _, outputs in answers:
        scores = outputs.get("probabilities", outputs.get("similarity"))
        assert scores.size and np.isfinite(scores).all()


def test_the_next_version_follows_the_highest_number(quick_export, tmp_path):
    for name in ["2", "009", ".partial-99", "77.old", "٩٩"]:
        (tmp_path / name).mkdir()
    assert [quick_export().name, quick_export().name] == ["10", "11"]


def test_a_withdrawn_versions_number_is_not_used_again(quick_export, tmp_path):
    quick_export()
    for number in "23":
        version = quick_export()
        assert version.name == number
        version.rename(tmp_path / f"{number}.withdrawn")
        assert versions.last_version(tmp_path).name == "1"


@pytest.mark.parametrize("names", [["no", "yes"], ["yes", "maybe"]])
def test_other_classes_are_refused_unless_forced(quick_export, tmp_path, names):
    quick_export()
    with pytest.raises(ValueError, match="has the classes yes, no"):
        quick_export(names)
    assert names_in(tmp_path) == ["1"]
    assert quick_export(names, force=True).name == "2"


def test_a_damaged_description_is_named(quick_export):
    (quick_export() / exporting.DESCRIPTION).write_text("{")
    with pytest.raises(ValueError, match=r"awe_keras\.json is damaged"):
        quick_export()


def test_overlapping_exports_get_a_version_each(quick_export, monkeypatch):
    save, folders = tf.saved_model.save, []

    def save_while_another_finishes(*arguments, **options):
        monkeypatch.setattr(tf.saved_model, "save", save)
        folders.append(quick_export())
        save(*arguments, **options)

    monkeypatch.setattr(tf.saved_model, "save", save_while_another_finishes)
    folders.append(quick_export())
    assert [folder.name for folder in folders] == ["1", "2"]


def test_a_full_disk_leaves_nothing(quick_export, monkeypatch, tmp_path):
    def fail(*_):
        raise tf.errors.ResourceExhaustedError(None, None, "No space\nleft")

    monkeypatch.setattr(tf.io, "TFRecordWriter", fail)
    with pytest.raises(OSError, match=r"Could not write .*: No space$"):
        quick_export()
    assert names_in(tmp_path) == []


def test_a_file_or_a_version_is_no_export_folder(quick_export):
    version = quick_export()
    with pytest.raises(ValueError, match="is one version"):
        quick_export(folder=version)
    with pytest.raises(ValueError, match="is a file"):
        quick_export(folder=version / "saved_model.pb", force=True)


@pytest.mark.parametrize("keys", [None, ("premise", "hypothesis")])
def test_an_own_model_keeps_its_roles_and_tables(keys, tokenizer, tmp_path):
    model = own_model(keys)
    folder = awe_keras.export_model(model, tokenizer, CLASSES, tmp_path)
    texts = {"premise": ["A dog", "zebra"], "hypothesis": ["animal", "a dog"]}
    ids = {role: tokenizer(texts[role]) for role in texts}
    expected = model(ids if keys else list(ids.values()))
    with CppModel(folder) as loaded:
        assert set(loaded.signatures) == {"serving_default", "token_ids"}
        found = loaded.run("serving_default", texts)["probabilities"]
        swapped = dict(zip(texts, reversed(texts.values()), strict=True))
        other = loaded.run("serving_default", swapped)["probabilities"]
    np.testing.assert_allclose(found, expected, atol=1e-5)
    assert not np.allclose(found, other, atol=1e-3)
    assert server_ops.faults(server_ops.read_graph(folder)) == []


def test_inputs_in_the_other_order_are_served_by_their_names(tokenizer):
    model = own_model(("premise", "hypothesis"))
    premise, hypothesis = model.input["premise"], model.input["hypothesis"]
    swapped = keras.Model([hypothesis, premise], model.output)
    ids = {"premise": tf.constant([[1, 2]]), "hypothesis": tf.constant([[3]])}
    served = Signatures(swapped, tokenizer, CLASSES).ids(*ids.values())
    np.testing.assert_allclose(served["probabilities"], model(ids), atol=1e-6)


@pytest.mark.parametrize(
    ("options", "names", "message"),
    [
        ({"keys": ("a", "b")}, CLASSES, "the keys `premise` and `hypothesis`"),
        ({"length": 7}, CLASSES, "any batch size and length"),
        ({"mask_zero": False}, CLASSES, "[Pp]adding"),
        ({"clip": False}, CLASSES, "unknown words"),
        ({"activation": None}, CLASSES, "end in a softmax"),
        ({}, ["a", "b", "c"], "3 probabilities"),
        ({}, ["a", "a"], "distinct strings"),
        ({}, [0, 1], "distinct strings"),
        ({}, "ab", "distinct strings"),
        ({}, {"yes", "no"}, "a list of distinct strings"),
        ({}, {"yes": 1, "no": 0}, "a list of distinct strings"),
        (None, CLASSES, "functional model"),
    ],
)
def test_an_unfit_model_is_refused(
    options, names, message, tokenizer, tmp_path
):
    model = keras.Sequential() if options is None else own_model(**options)
    with pytest.raises(ValueError, match=message) as caught:
        awe_keras.export_model(model, tokenizer, names, tmp_path)
    assert "\n" not in str(caught.value)
    assert names_in(tmp_path) == []
