"""Which word's vector stands for a number of each size."""

from collections.abc import Sequence

from awe_keras.layers.numbers import NumberWords
from awe_keras.text import number_rules

# Each word stands for the numbers from its own up to the next.
_SIZES = {
    **number_rules.VALUES,
    "fraction": 1e-6,
    "hundred": 100,
    "thousand": 1000,
    "1950": 1001,  # Most of these are years.
    "thousands": 2101,
    "million": 1e6,
    "billion": 1e9,
}


def layer_for(words: Sequence[str]) -> NumberWords:
    """Returns a layer that replaces a number's id by that of its size's word.

    If that word is not among `words`, it gets the id of an unknown word.
    """
    ids = {word: place for place, word in enumerate(words, start=1)}
    sized = sorted((number_rules.id_of(n), word) for word, n in _SIZES.items())
    starts, names = zip(
        (number_rules.FIRST_NUMBER_ID, "minus"), *sized, strict=True
    )
    unknown = len(words) + 1
    return NumberWords(
        starts,
        [ids.get(name, unknown + place) for place, name in enumerate(names)],
        name="number_words",
    )
