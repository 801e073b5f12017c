import pytest

from awe_keras import Checker


@pytest.fixture(scope="session")
def checker():
    return Checker.load()
