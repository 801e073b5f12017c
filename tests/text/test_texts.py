import numpy as np
import pytest

from awe_keras.text import texts

TEXTS = ["A dog runs.", "A cat sleeps."]


def frame(**columns):
    return pytest.importorskip("pandas").DataFrame(columns, index=[9, 4])


@pytest.mark.parametrize(
    "make",
    [
        lambda: iter(TEXTS),
        lambda: np.array(TEXTS),
        lambda: dict(enumerate(TEXTS)).values(),
        lambda: frame(text=TEXTS),
        lambda: frame(text=TEXTS)["text"],
        lambda: pytest.importorskip("pyarrow").table({"text": TEXTS}),
        lambda: pytest.importorskip("pyarrow").array(TEXTS),
    ],
)
def test_a_container_gives_its_values(make):
    assert texts.as_pairs(make(), make()) == (TEXTS, TEXTS)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: {"doc1": "A.", "doc2": "B."}, r"`\.values\(\)`"),
        (lambda: frame(a=TEXTS, b=TEXTS), "one column"),
        (lambda: frame(a=["A.", None])["a"], r"`premise\[1\]`"),
        (lambda: set(TEXTS), "no order"),
    ],
)
def test_what_has_no_plain_values_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        texts.as_pairs(make(), TEXTS)
