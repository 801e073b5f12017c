"""Version 2: one form for what means the same, and ids that order numbers."""

import random

import pytest

from awe_keras.text import number_rules
from awe_keras.text.tokenizer import Tokenizer

# Each token list, and ways to write it.
FORMS = {
    "1000": ["1,000", "1000", "one thousand", "a thousand", "1k", "1000.00"],
    "8 percent": ["8%", "8 %", "8 percent", "Eight per cent"],
    "can not": ["can't", "can’t", "cannot", "can not", "ca n't"],
    "it is not": ["It isn't", "it's not", "it is n't"],
    "we will not": ["We won't", "we'll not"],
    "it has been": ["It's been"],
    "the dog 's bowl": ["the dog’s bowl"],
    '" risky "': ['"risky"', "“risky”", "„risky“", "``risky''", "«risky»"],
    "wi - fi": ["Wi-Fi", "Wi\u2011Fi", "Wi\u2010Fi", "Wi–Fi", "Wi--Fi"],
    "3 - 5 days": ["3-5 days", "3–5 days", "three - five days"],
    "at -5 degrees": [
        "at -5 degrees",
        "at −5 degrees",
        "at minus five degrees",
    ],
    "covid - 19": ["COVID-19"],
    "0.5": ["0.5", ".5", "0.50", "zero point five"],
    "25": ["twenty-five", "twenty five", "025"],
    "20 5": ["20 5", "20 five"],
    "105": ["one hundred and five", "a hundred five"],
    "2500": [
        "two thousand five hundred",
        "twenty-five hundred",
        "2.5 thousand",
    ],
    "2019": ["two thousand and nineteen"],
    "250000": ["two hundred and fifty thousand", "0.25 million"],
    "1200500": ["one million two hundred thousand five hundred", "1,200,500"],
    "1500000000": ["1,500 million", "1.5 billion", "1.5bn"],
    "1234.5678": ["1.2345678 thousand"],
    "100 and 200": ["one hundred and two hundred"],
    "2500000 dollars": ["$2.5 million", "$2.5m", "2,500,000 dollars"],
    "-20 euros": ["-€20", "minus twenty euros"],
    "march 3 2020": [
        "March 3rd, 2020",
        "3 March 2020",
        "the third of March 2020",
    ],
    "5 may go": ["Five may go"],
    "at 3 pm .": ["at 3pm.", "at 3:00 p.m.", "at three PM."],
    "10 km": ["10km", "ten km"],
    "14 th": ["14th", "fourteenth"],
    "version 1.0.3 of mp3": ["version 1.0.3 of MP3"],
    "2 1 / 2": ["2½", "2 1/2"],
    "thanks !": ["Thanks! 😊", "Thanks 👍🏽!", "Thanks ❤️!"],
}


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(["5", "dog"], version=2)


def test_ways_to_write_one_thing_give_the_same_tokens(tokenizer):
    expected = {text: form for form, texts in FORMS.items() for text in texts}
    found = map(" ".join, tokenizer.words(expected))
    assert dict(zip(expected, found, strict=True)) == expected


def test_ids_are_in_the_order_of_the_numbers(tokenizer):
    generator = random.Random(0)
    texts = {"0", "9999998", "9999999", "0.000001", "999999900000000"}
    for _ in range(300):
        digits = str(generator.randrange(1, 10 ** generator.randint(1, 6)))
        texts |= {digits, f"-{digits}", f"0.{digits}1"[:8], f"{digits}000"}
    texts = sorted({float(text): text for text in texts}.values(), key=float)
    ids = tokenizer(texts).numpy()[:, 0].tolist()
    assert ids == [number_rules.id_of(float(text)) for text in texts]
    assert ids == sorted(set(ids))
    assert ids[0] >= number_rules.FIRST_NUMBER_ID


def test_long_numbers_are_words_that_match_only_themselves(tokenizer):
    texts = ["5551234567", "5551234568", "5,551,234,567", "9" * 400]
    first, second, third, huge = tokenizer(texts).numpy()[:, 0]
    assert first == third != second
    assert max(first, second, huge) < number_rules.FIRST_NUMBER_ID


def test_the_default_stays_version_1():
    assert Tokenizer().words(["1,000 can't"]) == [["1,000", "ca", "n't"]]
    with pytest.raises(ValueError, match="`version` among"):
        Tokenizer(version=3)
