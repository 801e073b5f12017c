import itertools

import numpy as np
import pytest
import tensorflow as tf

from awe_keras.text import WordVectors
from awe_keras.training.awe import corpus, mining

ROLES = ["entailment", "neutral", "contradiction"]


def _corpus(vectors, rows):
    premises, hypotheses, roles = zip(*rows, strict=True)
    return corpus.Corpus(
        tf.ragged.constant(premises, tf.int32, ragged_rank=1),
        tf.ragged.constant(hypotheses, tf.int32, ragged_rank=1),
        np.array(roles, object),
        vectors,
    )


@pytest.mark.parametrize("thresholds", [(0.3, 0.6), (0.6, 0.3), (-1.0, 1.0)])
@pytest.mark.parametrize("chunk", [7, 10**6])
def test_mining_matches_a_plain_loop(monkeypatch, thresholds, chunk):
    monkeypatch.setattr(corpus, "_CHUNK_WORD_PAIRS", chunk)
    random = np.random.default_rng(0)
    words = [f"w{number}" for number in range(20)]
    vectors = WordVectors.from_floats(words, random.normal(size=(20, 4)))
    unit = vectors.floats() / vectors.lengths()[:, None]

    def sentence():  # Ids past 20 are unknown words; some sentences are empty.
        return random.integers(1, 24, random.integers(6)).tolist()

    rows = [(sentence(), sentence(), ROLES[row % 3]) for row in range(60)]

    def above(role, threshold):
        return {
            (words[first - 1], words[second - 1])
            for premise, hypothesis, found in rows
            for first, second in itertools.product(premise, hypothesis)
            if found == role
            and max(first, second) <= 20
            and min(unit[first - 1] @ unit[second - 1], 1) > threshold
        }

    expected = above("entailment", thresholds[0])
    expected -= above("neutral", thresholds[1])
    mined = mining.mine(_corpus(vectors, rows), *thresholds)
    assert len(expected) > 5
    assert sorted(mined) == sorted(expected)


def test_a_corpus_without_entailments_gives_no_pairs():
    vectors = WordVectors.from_floats(["a"], np.ones((1, 2)))
    assert mining.mine(_corpus(vectors, [([1], [1], "neutral")]), 0, 1) == []


def test_any_other_class_plays_neutral():
    roles = corpus.roles_of(["yes", "no", "contradiction"], "yes")
    assert roles.tolist() == ROLES
