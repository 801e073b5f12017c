import collections
import logging

import numpy as np
import pytest

from awe_keras import presets
from awe_keras.data.pairs import Pairs
from awe_keras.text import Tokenizer, WordVectors
from awe_keras.training import preparation, recipes, vocabulary


@pytest.fixture(scope="module")
def builtin():
    return WordVectors.builtin()


def _cosine(vectors, *words):
    rows = np.array([vectors.words.index(word) for word in words])
    first, second = vectors.floats(rows)
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_the_builtin_table_is_small_and_meaningful(builtin):
    assert presets.WORD_VECTORS.stat().st_size <= 20_000_000
    assert _cosine(builtin, "dog", "puppy") > 0.6
    assert _cosine(builtin, "dog", "oxygen") < 0.3


def test_the_tokenizer_can_give_every_builtin_word(builtin):
    assert Tokenizer().words(builtin.words) == [[w] for w in builtin.words]


def test_recurring_missing_words_get_rows_near_their_relatives(builtin):
    counts = collections.Counter(
        photosynthesizers=2, photosynthesizing=2, qqqq=2, zzzzyx=1
    )
    vectors = vocabulary.with_training_words(builtin, counts)
    assert vectors.words[: len(builtin.words)] == builtin.words
    assert "zzzzyx" not in vectors.words
    assert _cosine(vectors, "photosynthesizers", "photosynthesis") > 0.5
    assert _cosine(vectors, "photosynthesizers", "photosynthesizing") < 0.95
    assert np.isfinite(vectors.floats(slice(-3, None))).all()


def test_a_word_like_no_other_still_gets_a_vector():
    known = WordVectors.from_floats(["dog"], np.ones((1, 4)))
    vectors = vocabulary.with_training_words(known, collections.Counter(яя=2))
    np.testing.assert_allclose(vectors.lengths(), [2, 2], rtol=0.02)


def test_words_are_counted_once_for_each_distinct_text():
    counts = vocabulary.count_words(["a a b", "a a b", "A c"], 9)
    assert counts == {"a": 2, "b": 1, "c": 1}


def test_a_file_without_a_training_word_is_refused(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("/c/en/dog 1 2\n. 3 4\n")
    with pytest.raises(ValueError, match=r"No word .* '/c/en/dog'"):
        vocabulary.load_vectors(path, collections.Counter(["dog", "."]))


def test_only_the_files_words_count_as_known(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    path = tmp_path / "vectors.txt"
    path.write_text("dog 1 2\n")
    pairs = Pairs(["dog runs"], ["cat runs"], ["neutral"])
    recipe = recipes.recipe_for(word_vectors=str(path))
    vectors, known = preparation.vectors_for(pairs, recipe)
    assert vectors.words == ["dog", "runs"]
    preparation.encode(pairs, Tokenizer(vectors.words), "train", known)
    assert "25.0% of tokens known" in caplog.text
