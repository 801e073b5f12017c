"""Models that padding would change are refused, with the layer at fault."""

import keras
import pytest

from awe_keras import EntailmentClassifier, export_model, layers
from awe_keras.text import Tokenizer
from awe_keras.training import fitting
from tests import tiny


def _tokenizer():
    return Tokenizer(["a", "dog"])


def _attended(words, ids):
    attention = keras.layers.MultiHeadAttention(2, 4, name="culprit")
    return keras.layers.Add()([words, attention(words, words)])


def _model(encode=None, pooling=layers.MaskedSumPooling, size=3, **options):
    keras.utils.set_random_seed(0)
    ids = [keras.Input((None,), dtype="int32") for _ in range(2)]
    options = {"mask_zero": True, "name": "words"} | options
    embed = keras.layers.Embedding(size + 1, 8, **options)
    first, second = (embed(keras.ops.minimum(each, size)) for each in ids)
    pooled = [
        pooling(name="pooling")(encode(first, ids[0]) if encode else first),
        layers.MaskedSumPooling()(second),
    ]
    head = keras.layers.Dense(2, "softmax")
    return keras.Model(ids, head(keras.layers.concatenate(pooled)))


@pytest.mark.filterwarnings("ignore:.*does not support masking")
@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"encode": _attended}, r"'culprit' \(MultiHeadAttention\) loses"),
        (
            {"encode": lambda x, _: keras.layers.Dense(8)(x * 2)},
            r"\(Multiply\) loses the mask. Put `layers.RestoreMask",
        ),
        (
            {"encode": lambda x, _: keras.layers.Conv1D(8, 1, name="c")(x)},
            r"'c' \(Conv1D\) loses",
        ),
        ({"mask_zero": False}, r"'words' \(Embedding\) makes no mask"),
        (
            {"pooling": keras.layers.GlobalMaxPooling1D},
            r"'pooling' \(GlobalMaxPooling1D\) reads the padding",
        ),
    ],
)
def test_the_export_names_the_layer(design, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        export_model(_model(**design), _tokenizer(), ["a", "b"], tmp_path)
    assert not list(tmp_path.iterdir())


def test_restore_mask_is_the_remedy():
    def mended(words, ids):
        return layers.RestoreMask()(_attended(words, ids), like=words)

    model = _model(mended)
    assert EntailmentClassifier.from_model(model, _tokenizer(), ["a", "b"])


@pytest.mark.parametrize(
    "encode",
    [
        _attended,
        # Its padding stays zero until the bias has learned something.
        lambda x, ids: keras.layers.Dense(8, name="culprit")(
            layers.RestoreMask()(x, ids) * 1
        ),
    ],
)
def test_the_trainer_refuses_before_it_trains(encode, monkeypatch):
    monkeypatch.delattr(fitting, "fit")
    with pytest.raises(ValueError, match="loses the mask"):
        EntailmentClassifier.train(
            tiny.splits().train,
            model=lambda vectors, *_: _model(encode, size=len(vectors.words)),
            word_vectors=tiny.VECTOR_FILE,
        )


def test_another_librarys_tokenizer_is_told_the_way(tmp_path):
    tokenizer = keras.layers.TextVectorization(vocabulary=["a", "dog"])
    with pytest.raises(ValueError, match=r"TextVectorization.*pretrained-enc"):
        export_model(_model(), tokenizer, ["a", "b"], tmp_path)
