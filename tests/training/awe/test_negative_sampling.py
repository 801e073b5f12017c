import numpy as np
import pytest

from awe_keras import AsymmetricVectors
from awe_keras.training.awe import negative_sampling
from tests import tiny

pytestmark = pytest.mark.slow

PAIRS = [
    ("puppy", "dog"),
    ("dog", "animal"),
    ("cat", "animal"),
    ("rose", "flower"),
    ("oak", "tree"),
    ("van", "car"),
]


@pytest.fixture(scope="module")
def vectors(one_cpu):
    tables = negative_sampling.train_tables(PAIRS, one_cpu, dim=12)
    return AsymmetricVectors.of(tables)


def test_mined_pairs_score_high_in_their_direction_only(vectors):
    for first, second in PAIRS:
        assert vectors.score(first, second) > 0.9
        assert vectors.score(second, first) < 0.1
    assert vectors.score("rose", "tree") < 0.1


@pytest.mark.parametrize("pair", [("x", "y"), ("x", "dog"), ("puppy", "y")])
def test_unknown_words_entail_nothing(vectors, pair):
    assert 0 <= vectors.score(*pair) < 0.1


def test_two_replicas_train_the_same_tables(vectors, two_cpus):
    tables = negative_sampling.train_tables(PAIRS, two_cpus, dim=12)
    for name in ("premise_table", "hypothesis_table"):
        np.testing.assert_allclose(
            getattr(tables, name), getattr(vectors, name), atol=1e-4
        )


def test_saved_tables_load_whole(vectors, tmp_path):
    vectors.save(tmp_path)
    loaded = AsymmetricVectors.load(tmp_path)
    assert loaded.words == vectors.words
    assert loaded.score("Puppy", "DOG") == vectors.score("puppy", "dog")


def test_tables_of_format_version_1_open():
    assert AsymmetricVectors.load(tiny.DEISTE_RUN).score("puppy", "dog") > 0.9


def test_a_cut_table_file_is_named(tmp_path):
    whole = (tiny.DEISTE_RUN / "awe_tables.npz").read_bytes()
    (tmp_path / "awe_tables.npz").write_bytes(whole[:-40])
    with pytest.raises(ValueError, match="damaged or cut short"):
        AsymmetricVectors.load(tmp_path)


def test_training_from_sentences_mines_the_direction():
    vectors = AsymmetricVectors.train(
        tiny.splits().train, word_vectors=tiny.VECTOR_FILE, awe_dim=8
    )
    assert vectors.score("puppy", "dog") > 0.5 > vectors.score("dog", "puppy")
