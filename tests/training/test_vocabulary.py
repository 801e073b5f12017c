import collections
import logging
import zlib

import numpy as np
import pytest

from awe_keras import presets
from awe_keras.data.pairs import Pairs
from awe_keras.text import Tokenizer, WordVectors
from awe_keras.training import recipes, vocabulary


@pytest.fixture(scope="module")
def builtin():
    return WordVectors.builtin()


def _cosine(vectors, *words):
    rows = np.array([vectors.words.index(word) for word in words])
    first, second = vectors.floats(rows)
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_the_builtin_table_is_small_and_meaningful(builtin):
    assert len(zlib.compress(presets.WORD_VECTORS.read_bytes(), 1)) <= 20e6
    assert _cosine(builtin, "dog", "puppy") > 0.6
    assert _cosine(builtin, "dog", "oxygen") < 0.3


def test_the_tokenizer_can_give_every_builtin_word(builtin):
    assert Tokenizer().words(builtin.words) == [[w] for w in builtin.words]


def test_recurring_missing_words_get_rows_near_their_relatives(builtin):
    counts = collections.Counter(
        photosynthesizers=3, photosynthesizing=3, qqqq=3, zzzzyx=2
    )
    vectors = vocabulary.with_training_words(builtin, counts)
    assert vectors.words[: len(builtin.words)] == builtin.words
    assert "zzzzyx" not in vectors.words
    assert _cosine(vectors, "photosynthesizers", "photosynthesis") > 0.5
    assert _cosine(vectors, "photosynthesizers", "photosynthesizing") < 0.95
    assert np.isfinite(vectors.floats(slice(-3, None))).all()


def test_a_word_like_no_other_still_gets_a_vector():
    known = WordVectors.from_floats(["dog"], np.ones((1, 4)))
    vectors = vocabulary.with_training_words(known, collections.Counter(яя=3))
    np.testing.assert_allclose(vectors.lengths(), [2, 2], rtol=0.02)


def test_rows_that_share_a_words_sentence_count_once():
    rows = [
        ("Ms Okonkwo paid", "Okonkwo paid"),
        ("Ms Okonkwo paid", "Okonkwo left"),
        ("MS  OKONKWO paid", "Okonkwo is late"),
        ("Okonkwo wrote", "Okonkwo left"),
        ("a refund", "It is late"),
        ("the refund", "It is late"),
        ("no refund", "It is late"),
    ]
    pairs = Pairs(*map(list, zip(*rows, strict=True)), ["neutral"] * 7)
    counts = vocabulary.count_rows(pairs, 9)
    assert (counts["okonkwo"], counts["refund"], counts["late"]) == (1, 3, 2)


def test_a_rare_word_is_not_fetched_from_deep_in_a_file(tmp_path):
    path = tmp_path / "vectors.txt"
    words = ["dog", *(f"w{n}" for n in range(80_000)), "okonkwo", "refund"]
    path.write_text("".join(f"{word} 1 2\n" for word in words))
    counts = collections.Counter(dog=1, okonkwo=2, refund=3)
    found = vocabulary.load_vectors(path, counts).words
    assert "refund" in found and "okonkwo" not in found


def test_a_file_without_a_training_word_is_refused(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("/c/en/dog 1 2\n. 3 4\n")
    with pytest.raises(ValueError, match=r"No word .* '/c/en/dog'"):
        vocabulary.load_vectors(path, collections.Counter(["dog", "."]))


def test_only_the_files_words_count_as_known(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    path = tmp_path / "vectors.txt"
    path.write_text("dog 1 2\n")
    pairs = Pairs(
        ["dog runs", "runs a", "runs b"],
        ["cat runs", "c", "d"],
        ["neutral"] * 3,
    )
    recipe = recipes.recipe_for(word_vectors=str(path))
    words = vocabulary.choose(pairs, recipe)
    assert words.vectors.words == ["dog", "runs"]
    words.encode(pairs, "dev")
    assert "10.0% of tokens known" in caplog.text
