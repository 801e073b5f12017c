"""What the network is given."""

import numpy as np
import pytest

from awe_keras.applications.check import checking, claims, network, signals
from awe_keras.text.plain_tokenizer import PlainTokenizer
from tests.applications.check.documents import HOTEL, PLAIN


def signals_of(sources):
    request = checking.Request(network.shipped(), None, sources, 0.5, None)
    (claim,) = request.examined("The reset link lasts 60 minutes [1].")
    return claim.findings[0].reading.claim_signals


def test_a_source_that_is_not_cited_tells_the_network_nothing():
    cited = "Gift cards never expire."
    np.testing.assert_allclose(
        signals_of([cited, "The reset link lasts 60 minutes."]),
        signals_of([cited]),
        atol=1e-6,
    )


@pytest.mark.parametrize("rooms", [0, 100])
def test_a_part_reads_the_same_alone_and_among_others(rooms):
    listed = " ".join(f"Room {number} is red." for number in range(rooms))
    shipped, question = network.shipped(), "What does parking cost?"
    index = checking.Request(shipped, None, [HOTEL, listed], 0.5, None).index
    answer = f"Yes. Parking costs $19 a day. It is free. Room 7 is red. {PLAIN}"
    found = claims.claims_of(answer, question, shipped.vocabulary)
    parts = [part for claim in found for part in claim.parts]
    together = signals.read(index, parts, shipped.vocabulary)
    for part, reading in zip(parts, together, strict=True):
        (alone,) = signals.read(index, [part], shipped.vocabulary)
        assert (reading.places, reading.needed) == (alone.places, alone.needed)
        for own, expected in zip(reading[:4], alone[:4], strict=True):
            np.testing.assert_allclose(own, expected, atol=1e-5)


def test_a_word_of_letters_gets_the_tokenizers_ids():
    vocabulary = network.shipped().vocabulary
    tokenizer = PlainTokenizer(version=2)
    words = "Dog cannot Twelve fifth dozen millions umpteenth zzyzzx tenants"
    for word in words.split():
        tokens, _ = tokenizer.split(word)
        assert vocabulary.ids_of(word) == [vocabulary.words[t] for t in tokens]
