"""Numbers are compared by their values, and looked up by their sizes."""

import numpy as np
import pytest

from awe_keras import layers
from awe_keras.models import number_words
from awe_keras.text.number_rules import id_of

KINDS = ("number", "equal", "larger", "smaller", "near")


def ids_of(*tokens):
    """A string is the id of a word."""
    return np.array(
        [[int(t) if isinstance(t, str) else id_of(t) for t in tokens]]
    )


def compared(premise, hypothesis):
    """Returns the cosines, and what holds of each hypothesis token."""
    first, second = ids_of(*premise), ids_of(*hypothesis)
    same = (first[:, :, None] == second[:, None]).astype("float32")
    cosines, _, features = layers.NumberRelations()(first, second, same)
    return cosines.numpy()[0], [
        " ".join(np.compress(row > 1.5, KINDS)) for row in features.numpy()[0]
    ]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        (1000, 1000, "number equal near"),
        (9_999_998, 9_999_999, "number larger near"),
        (5, -5, "number smaller"),
        (0.5, 5, "number larger"),
        ("7", 5, "number"),
        (5, "7", ""),
    ],
)
def test_one_number_against_another(premise, hypothesis, expected):
    assert compared([premise], [hypothesis])[1] == [expected]


def test_different_numbers_are_related_but_do_not_match():
    cosines, _ = compared([3, "7"], [3, 4, "7"])
    np.testing.assert_allclose(cosines, [[1, 0.55, 0], [0, 0, 1]], atol=1e-6)


def test_a_number_meets_the_one_that_counts_the_same_thing():
    premise = [10, "1", "2", 90, "3"]
    assert compared(premise, [30, "1"])[1][0] == "number larger"
    assert compared(premise, [30, "3"])[1][0] == "number smaller"


def test_a_number_is_looked_up_as_the_word_for_its_size():
    layer = number_words.layer_for(["two", "minus", "million", "dog"])
    ids = ids_of(2, 2.5, -40, 3e6, "4", "0", "900")
    assert layer(ids).numpy().tolist() == [[1, 1, 2, 3, 4, 0, 900]]
    three, four = layer(ids_of(3, 4)).numpy()[0]
    assert 4 < three != four < 100
