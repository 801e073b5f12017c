import numpy as np
import pytest

from awe_keras import AsymmetricVectors


def test_the_word2vec_files_give_the_score(tmp_path):
    u, v = np.random.default_rng(0).normal(size=(2, 2, 8))
    vectors = AsymmetricVectors.of_relations(["man", "woman"], u, v)
    vectors.save_word2vec(tmp_path)

    def dot_product(folder):
        premises, hypotheses = (
            np.loadtxt(folder / f"{side}.vec", skiprows=1, usecols=range(1, 5))
            for side in ("premise", "hypothesis")
        )
        return premises[0] @ hypotheses[1]

    e, c = dot_product(tmp_path), dot_product(tmp_path / "contradiction")
    expected = np.exp(e) / np.exp([e, c, 3]).sum()
    assert vectors.score("man", "woman") == pytest.approx(expected, rel=1e-5)


@pytest.mark.slow
def test_a_taxonomys_pairs_score_high_and_in_their_direction():
    # A tree in which each word entails all of those above it.
    pairs = [
        (f"W{word}", f"w{word >> shift}")
        for word in range(2, 256)
        for shift in range(1, word.bit_length())
    ]
    vectors = AsymmetricVectors.from_word_pairs(pairs)
    forward = np.array([vectors.score(*pair) for pair in pairs])
    backward = np.array([vectors.score(*pair[::-1]) for pair in pairs])
    assert np.mean((forward > 0.5) & (backward < 0.5)) > 0.95
    assert vectors.score("zebra", "w1") < 0.1


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ("pairs.csv", "Read a file with"),
        ([], "at least one pair"),
        (["ox", "ax"], r"two words at `pairs\[0\]`"),
        ([("a", "b"), ("a", None)], r"two words at `pairs\[1\]`"),
        ([("a", "b", "entailment")], "two words"),
    ],
)
def test_what_is_no_list_of_word_pairs_is_refused(pairs, message):
    with pytest.raises(ValueError, match=message):
        AsymmetricVectors.from_word_pairs(pairs)


def test_a_layers_tables_come_back_with_untrained_rows_unknown():
    from awe_keras import layers

    embedding = layers.AsymmetricEmbedding(3, 4)
    vectors = AsymmetricVectors.from_embedding(
        embedding, ["", "Dog", "animal"], [("dog", "animal")]
    )
    assert vectors.words == ["dog", "animal"]
    u, v = embedding.get_weights()
    np.testing.assert_array_equal(vectors.premise_table, u[[0, 1, 0]])
    np.testing.assert_array_equal(vectors.hypothesis_table, v[[0, 0, 2]])
