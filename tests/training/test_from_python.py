import pytest

from awe_keras import EntailmentClassifier
from tests import tiny


def test_training_on_another_backend_says_what_to_set(monkeypatch):
    monkeypatch.setattr("keras.backend.backend", lambda: "jax")
    with pytest.raises(ValueError, match=r"not jax\. Set KERAS_BACKEND="):
        EntailmentClassifier.train(tiny.splits().train)
