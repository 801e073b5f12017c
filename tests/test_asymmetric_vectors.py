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
