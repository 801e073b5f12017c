import random

import numpy as np
import pytest

from awe_keras.inference.onnx import chunking, onnx_engine
from awe_keras.inference.onnx.onnx_model import OnnxModel
from tests import tiny


@pytest.fixture(scope="module")
def engine():
    return onnx_engine.OnnxEngine(OnnxModel.read(tiny.GOLDEN / "onnx_v1" / "1"))


def test_a_pair_scores_alike_alone_and_among_many(engine, monkeypatch):
    monkeypatch.setattr(onnx_engine, "_GROUP_ROWS", 150)
    chance, words = random.Random(0), "a dog cat runs not zyzzyva".split()
    premises, hypotheses = (
        [
            " ".join(chance.choices(words, k=chance.randrange(n)))
            for _ in range(400)
        ]
        for n in (engine.max_length + 9, 9)
    )
    probabilities, truncated = engine.score(premises, hypotheses)
    pairs = zip(premises, hypotheses, strict=True)
    alone = [engine.score([p], [h])[0][0] for p, h in pairs]
    assert np.isfinite(probabilities).all()
    np.testing.assert_allclose(probabilities, alone, atol=1e-5)
    too_long = [len(text.split()) > engine.max_length for text in premises]
    assert truncated.tolist() == too_long and any(too_long)


def test_no_pairs_give_no_rows(engine):
    probabilities, truncated = engine.score([], [])
    assert probabilities.shape == (0, len(engine.class_names))
    assert truncated.shape == (0,)


def test_an_empty_text_has_an_empty_alignment(engine):
    first, second, scores = engine.alignments("A dog", "")
    assert (first, second) == (["a", "dog"], [])
    assert [each.shape for each in scores.values()] == [(2, 0)] * 2


@pytest.mark.parametrize("cores", [1, 2, 64])
def test_chunks_hold_each_row_once_and_stay_small(cores):
    lengths = np.random.default_rng(0).integers(129, size=(1000, 2))
    chunks = list(chunking.chunks_of(lengths, cores))
    assert sorted(np.concatenate(chunks)) == list(range(1000))
    places = [len(rows) * lengths[rows].max(0).sum() for rows in chunks]
    assert max(places) < 6000 and sum(places) < 1.3 * lengths.sum()


def test_a_short_request_is_shared_between_the_cores():
    lengths = np.full((16, 2), 30)
    assert [len(rows) for rows in chunking.chunks_of(lengths, 2)] == [8, 8]
