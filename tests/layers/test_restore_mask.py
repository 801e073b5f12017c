import keras
import numpy as np
import pytest

from awe_keras import layers

IDS = np.array([[3, 4, 7]])
PADDED = np.pad(IDS, [(0, 0), (0, 3)])


def _block(words):
    attended = keras.layers.MultiHeadAttention(2, 4)(words, words)
    return keras.layers.Add()([words, attended])


def _embedded(ids):
    return keras.layers.Embedding(9, 8, "he_normal", mask_zero=True)(ids)


@pytest.mark.parametrize("like", ["ids", "words"])
def test_it_mends_a_transformer_block_also_after_saving(like, tmp_path):
    ids = keras.Input((None,), dtype="int32")
    words = _embedded(ids)
    restored = layers.RestoreMask()(
        _block(words), like=ids if like == "ids" else words
    )
    model = keras.Model(ids, layers.MaskedSumPooling()(restored))
    model.save(tmp_path / "model.keras")
    for each in (model, keras.saving.load_model(tmp_path / "model.keras")):
        np.testing.assert_allclose(each(PADDED), model(IDS), atol=1e-5)


def test_outside_a_functional_model_it_takes_the_mask_of_like():
    words = _embedded(PADDED)
    restored = layers.RestoreMask()(words + 1, like=words)
    assert np.all(restored[:, :3]) and not np.any(restored[:, 3:])


def test_a_sequence_that_lost_its_own_mask_is_refused():
    words = _embedded(PADDED)
    with pytest.raises(ValueError, match="Pass the ids as `like`"):
        layers.RestoreMask()(_block(words), like=words + 0)
