import pytest

from awe_keras import EntailmentClassifier


@pytest.fixture(scope="session")
def general():
    return EntailmentClassifier.load("general")
