"""The `counts` method, from mining to the vectors that a model trains on."""

import numpy as np
import pytest
import tensorflow as tf

from awe_keras import AsymmetricVectors, layers
from awe_keras.awe.awe_tables import AweTables
from awe_keras.data.pairs import Pairs
from awe_keras.text import Tokenizer, WordVectors
from awe_keras.training.awe import held_out, label_counts, relation_training
from awe_keras.training.awe.corpus import Corpus, roles_of
from awe_keras.training.loop import batching

WORDS = ["dog", "cat", "animal", "runs", "moves"]
VECTORS = WordVectors.from_floats(
    WORDS,
    np.array(
        [
            [2, 1, 0, 0, 0, 0],
            [2, 0, 1, 0, 0, 0],
            [2, 0, 0, 1, 0, 0],
            [0, 0, 0, 0, 2, 1],
            [0, 0, 0, 0, 1, 2],
        ]
    ),
)
ROWS = [
    ("dog runs", "animal moves", "entailment"),
    ("dog runs", "animal runs", "entailment"),
    ("animal runs", "dog runs", "neutral"),
    ("dog runs", "cat runs", "contradiction"),
    ("dog", "dog runs zzz", "neutral"),
    ("", "", "neutral"),
]


def _counts(is_used):
    premises, hypotheses, gold = zip(*ROWS, strict=True)
    ids = [Tokenizer(WORDS).encode(side)[0] for side in (premises, hypotheses)]
    corpus = Corpus(*ids, roles_of(gold, "entailment"), VECTORS)
    found, sentences = label_counts.mine(corpus)
    return label_counts.summed([found.take(is_used[sentences])], len(WORDS))


def _by_words(mined):
    rows = mined.premise_rows, mined.hypothesis_rows, mined.counts.tolist()
    return {(WORDS[a], WORDS[b]): n for a, b, n in zip(*rows, strict=True)}


@pytest.fixture(scope="module")
def trained(one_cpu):
    mined = _counts(np.ones(len(ROWS), bool))
    tables = relation_training.train_tables(mined, VECTORS, one_cpu, dim=16)
    return AsymmetricVectors.of(tables)


def test_a_label_is_shared_between_the_new_words():
    assert _by_words(_counts(np.ones(len(ROWS), bool))) == {
        ("dog", "animal"): [1.5, 0, 0],
        ("runs", "moves"): [0.5, 0, 0],
        ("animal", "dog"): [0, 1, 0],
        ("dog", "cat"): [0, 0, 1],
    }


def test_rows_that_are_left_out_count_for_nothing():
    only = np.arange(len(ROWS)) == 1
    assert _by_words(_counts(only)) == {("dog", "animal"): [1, 0, 0]}


def test_the_tables_learn_direction_and_contradiction(trained):
    assert trained.score("dog", "animal") > 0.5
    for pair in ("animal", "dog"), ("dog", "cat"), ("zzz", "animal"):
        assert trained.score(*pair) < 0.2
    assert trained.score("Dog", "dog") == 1
    assert trained.entailed_by("dog", 1) == ["animal"]


def test_saving_changes_no_score(trained, tmp_path):
    trained.save(tmp_path)
    copy = AsymmetricVectors.load(tmp_path)
    assert copy.has_contradiction
    np.testing.assert_allclose(copy.premise_table, trained.premise_table, 1e-6)


def test_the_layer_splits_the_tables_score_in_two(trained):
    dog, animal = trained.rows_of(["dog", "animal"])
    u = trained.premise_table[None, [dog]]
    v = trained.hypothesis_table[None, [animal]]
    similar = np.full((1, 1, 1), 0.9, "float32")
    features = layers.WordRelations()(u, v, similar)[2].numpy()[0, 0]
    (entails, contradicts), gain = features[:2] / 4, features[4]
    odds = entails / (1 - entails) * np.exp(gain)
    assert gain > 0 and entails > 0.5 > contradicts
    assert odds / (1 + odds) == pytest.approx(
        trained.score("dog", "animal"), abs=0.02
    )


def test_pairs_that_share_a_repeated_sentence_share_a_fold():
    premises = [f"p{n // 3}" for n in range(12)] + [f"q{n}" for n in range(12)]
    others = [f"h{n}" for n in range(12)] + [f"g{n // 3}" for n in range(12)]
    folds = held_out.folds_of(Pairs(premises, others, ["a"] * 24), 2, seed=0)
    assert not np.ptp(folds.reshape(8, 3), axis=1).any()
    assert folds.sum() == 12


def test_a_row_gets_the_vectors_of_its_own_fold():
    ids = tf.ragged.constant([[1, 9], [1]], tf.int32)
    tables = [
        AweTables(["a"], np.float32([[0], [n]]), np.float32([[0], [-n]]))
        for n in (5, 7)
    ]
    examples = held_out.with_vectors(
        batching.Examples({"premise": ids, "hypothesis": ids}),
        np.array([1, 0]),
        tables,
    )
    rows = np.array([[[0, 1]]])
    (batch,) = batching.as_dataset(examples, rows, slice(1), False)
    assert batch["u"].numpy()[..., 0].tolist() == [[7, 0], [5, 0]]
    assert batch["v"].numpy()[..., 0].tolist() == [[-7, 0], [-5, 0]]
