import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awe_keras.data.pairs import Pairs
from awe_keras.data.splitting import hold_out_dev


@pytest.mark.parametrize("side", ["premises", "hypotheses"])
def test_the_repeated_sentence_stays_on_one_side(side):
    unique = [f"unique {row}" for row in range(200)]
    texts = {"premises": unique, "hypotheses": unique}
    texts[side] = [f"shared {row % 40}" for row in range(200)]
    pairs = Pairs(**texts, labels=["yes", "no"] * 100)
    train, dev = hold_out_dev(pairs, seed=0)
    assert (len(train), len(dev)) == (180, 20)
    assert not set(getattr(train, side)) & set(getattr(dev, side))
    assert hold_out_dev(pairs, seed=0) == (train, dev)
    assert hold_out_dev(pairs, seed=1) != (train, dev)


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 3), min_size=1))
def test_tiny_inputs_keep_every_class_in_train(rows):
    pairs = Pairs(*map(list, zip(*rows, strict=True)))
    train, dev = hold_out_dev(pairs, seed=0)
    assert set(train.labels) == set(pairs.labels)
    assert len(dev) > 0
    if len(pairs) > len(set(pairs.labels)):
        assert len(train) + len(dev) == len(pairs)


@pytest.mark.parametrize("seed", range(4))
def test_a_rare_class_gets_enough_dev_pairs(seed):
    texts = [f"text {row}" for row in range(600)]
    pairs = Pairs(texts, texts, ["rare"] * 30 + ["common"] * 570)
    assert hold_out_dev(pairs, seed)[1].labels.count("rare") >= 5
