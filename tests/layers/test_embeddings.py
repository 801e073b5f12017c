import json

import keras
import numpy as np
import pytest

from awe_keras import layers
from awe_keras.awe.awe_tables import AweTables
from tests.layers import harness

VOCABULARY = ["", "[UNK]", "Cat", "zebra", "dog", "cat", "ÉTÉ"]
IDS = np.array([[1, 2, 3, 4, 5, 6, 99, 0]])
ROWS = [0, 3, 0, 1, 3, 4, 0]


@pytest.fixture
def tables():
    u, v = np.random.RandomState(0).normal(size=(2, 5, 3)).astype("float32")
    return AweTables(["dog", "animal", "cat", "été"], u, v)


def expected_vectors(tables):
    return [
        np.pad(table[ROWS], [(0, 1), (0, 0)])[None]
        for table in (tables.premise_table, tables.hypothesis_table)
    ]


def test_from_vectors_follows_the_callers_ids(tables):
    layer = layers.AsymmetricEmbedding.from_vectors(tables, VOCABULARY)
    harness.assert_close(layer(IDS, IDS), expected_vectors(tables), 0)
    assert layer.num_rows == 4  # "animal" is not kept.


def test_from_vectors_reads_a_folder_and_saves_without_it(tables, tmp_path):
    tables.save(tmp_path)
    layer = layers.AsymmetricEmbedding.from_vectors(tmp_path, VOCABULARY)
    ids = keras.Input((None,), dtype="int32")
    keras.Model(ids, layer(ids, ids)).save(tmp_path / "model.keras")
    (tmp_path / "awe_tables.npz").unlink()
    model = keras.saving.load_model(tmp_path / "model.keras")
    harness.assert_close(model(IDS), expected_vectors(tables), 0)
    assert not model.trainable_weights


def test_from_vectors_can_train_the_tables_but_not_the_rows(tables):
    layer = layers.AsymmetricEmbedding.from_vectors(
        tables, VOCABULARY, trainable=True, name="mine"
    )
    names = [weight.name for weight in layer.trainable_weights]
    assert names == ["premise_table", "hypothesis_table"]
    assert layer.name == "mine"


@pytest.mark.parametrize(
    "vocabulary",
    [
        ["[PAD]", "Dog", "##cat", "été"],
        ["<pad>", "▁Dog", "cat", "▁été"],
        ["<pad>", "Ġdog", "cat", "ĠÃ©tÃ©"],
        ["<pad>", "dog</w>", "<cat>", "été</w>"],
        [b"", b"dog", b"zebra", "été".encode()],
        {"Ġdog": 1, "ĠÃ©tÃ©": 3, "<pad>": 0},
    ],
)
def test_subword_marks_are_understood(tables, vocabulary):
    layer = layers.AsymmetricEmbedding.from_vectors(tables, vocabulary)
    u, _ = layer(np.array([[1, 2, 3]]), np.array([[1]]))
    harness.assert_close(u[0], tables.premise_table[[1, 0, 4]], 0)


@pytest.mark.parametrize("words", [["dog_NOUN", "cat_NOUN"], ["苹果", "狗"]])
def test_a_vocabulary_that_cannot_match_is_refused(tables, words):
    with pytest.raises(ValueError, match="know only 0 of the 2 words"):
        layers.AsymmetricEmbedding.from_vectors(tables, ["", "[UNK]", *words])


def test_the_padding_word_does_not_replace_the_unknown_row(tables):
    layer = layers.AsymmetricEmbedding.from_vectors(tables, ["dog", "cat"])
    u, _ = layer(np.array([[99]]), np.array([[1]]))
    harness.assert_close(u[0], tables.premise_table[:1])


def test_from_vectors_names_a_missing_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        layers.AsymmetricEmbedding.from_vectors(tmp_path / "nowhere", ["", "a"])


def frozen_layer(rows, dim, **options):
    layer = layers.FrozenEmbedding(rows + 1, dim, **options)
    layer.set_table(np.full((rows, dim), 100), np.full(rows, 0.005))
    return layer


def test_vectors_stay_out_of_the_config(tables):
    words = ["", "dog", *map(str, range(5000))]
    for layer in (
        frozen_layer(5000, 3),
        layers.AsymmetricEmbedding.from_vectors(tables, words),
    ):
        assert len(json.dumps(layer.get_config())) < 500


def test_an_unknown_word_matches_itself_and_no_other():
    layer = frozen_layer(4, 300)
    # These share one or the other of their two sign rows.
    ids = 5 + np.array([[0, 1, 1024, 1025, 2048, 2**20 - 1]])
    cosines = layers.Interaction()(layer(ids), layer(ids[:, ::-1]))
    cosines = np.asarray(cosines)[0, :, ::-1]
    np.testing.assert_allclose(np.diag(cosines), 1, atol=1e-5)
    assert np.abs(cosines - np.eye(6)).max() < 0.25


def test_an_unknown_word_is_as_long_as_a_typical_one():
    vectors = frozen_layer(4, 16)(np.array([[1, 777]]))
    np.testing.assert_allclose(np.linalg.norm(vectors[0], axis=1), 2, 1e-6)


def test_unknown_words_get_the_same_vectors_in_every_release():
    vectors = frozen_layer(4, 8)(np.array([[5, 70_001]]))
    assert np.sign(vectors[0]).tolist() == [
        [-1, 1, -1, 1, -1, -1, -1, -1],
        [1, -1, 1, 1, 1, -1, -1, 1],
    ]


def test_large_ids_survive_float16():
    ids = np.array([[4097.0, 70_001.0]], "float32")
    half = frozen_layer(4, 32, dtype="mixed_float16")
    harness.assert_close(half(ids), frozen_layer(4, 32)(ids), 1e-3)
