import pytest

from awe_keras import EntailmentClassifier
from awe_keras.data import labels
from scripts import build_setting_types
from tests import tiny


def test_training_on_another_backend_says_what_to_set(monkeypatch):
    monkeypatch.setattr("keras.backend.backend", lambda: "jax")
    with pytest.raises(ValueError, match=r"not jax\. Set KERAS_BACKEND="):
        EntailmentClassifier.train(tiny.splits().train)


def test_pairs_in_another_language_than_the_vectors_are_refused():
    rows = [("一只狗在跑。", "动物在动。", label) for label in labels.TWO_WAY]
    with pytest.raises(ValueError, match="with its vectors as `word_vectors`"):
        EntailmentClassifier.train(rows * 20)


@pytest.mark.slow
def test_vectors_in_memory_train_and_are_known_again(tmp_path):
    def train(vectors):
        return EntailmentClassifier.train(
            tiny.splits().train,
            word_vectors=vectors,
            awe=False,
            epochs=1,
            output_dir=tmp_path,
        )

    vectors = tiny.vectors()
    assert train(vectors).tokenizer.vocabulary == vectors.words
    train(vectors.scaled(1))
    with pytest.raises(ValueError, match="holds a run with word_vectors="):
        train(vectors.scaled(2))


def test_the_types_of_the_settings_are_up_to_date():
    written = build_setting_types.FILE.read_text(encoding="utf-8")
    assert written == build_setting_types.source(), (
        "Run `python -m scripts.build_setting_types`."
    )
