import numpy as np
import pytest

from awe_keras.text import WordVectors


def test_lists_of_floats_survive_rounding():
    rows = [[1.0, -0.5], [0.0, 0.0]]
    vectors = WordVectors.from_floats(["dog", "cat"], rows)
    np.testing.assert_allclose(vectors.floats(), rows, atol=1 / 254)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (np.ones((3, 4)), r"each of 2 words.*\(3, 4\)"),
        (np.ones(2), r"each of 2 words.*\(2,\)"),
        ([[1.0], [np.nan]], "'cat' holds NaN"),
        ([[np.inf], [1.0]], "'dog' holds NaN or infinity"),
    ],
)
def test_unusable_floats_are_refused(rows, cause):
    with pytest.raises(ValueError, match=cause):
        WordVectors.from_floats(["dog", "cat"], rows)


def test_words_are_spelled_as_the_tokenizer_spells_them():
    vectors = WordVectors.from_floats(["Straße", "Obst", "obst"], np.eye(3))
    assert vectors.words == ["strasse", "obst"]
    np.testing.assert_allclose(vectors.floats(), np.eye(3)[:2])


@pytest.mark.parametrize(
    "words", [["苹果", "香蕉", "狗"], ["▁dog", "▁cat", "s"]]
)
def test_words_that_can_mostly_not_be_looked_up_are_refused(words):
    with pytest.raises(ValueError, match="67% of `words` can never"):
        WordVectors.from_floats(words, np.eye(3))
