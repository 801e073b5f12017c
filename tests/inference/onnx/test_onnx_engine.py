import concurrent.futures
import copy
import random
import threading

import numpy as np
import pytest

from awe_keras.classifier import loading
from awe_keras.inference.onnx import (
    chunking,
    onnx_engine,
    onnx_presets,
    session,
)
from awe_keras.inference.onnx.onnx_model import OnnxModel
from tests import tiny


@pytest.fixture(scope="module")
def engine():
    return onnx_engine.OnnxEngine(OnnxModel.read(tiny.GOLDEN / "onnx_v1" / "1"))


@pytest.mark.parametrize("has_word_graph", [False, True])
def test_a_pair_scores_alike_alone_and_among_many(
    engine, has_word_graph, monkeypatch
):
    if has_word_graph:
        engine = onnx_engine.OnnxEngine(onnx_presets.read("general-2"))
    monkeypatch.setattr(onnx_engine, "_GROUP_ROWS", 150)
    chance, words = (
        random.Random(0),
        "a dog cat runs not zyzzyva 7 2015".split(),
    )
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


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_bounds_the_workers_of_a_model_and_its_copies(
    threads, monkeypatch
):
    loaded = loading.load(tiny.GOLDEN / "onnx_v1", threads=threads)
    workers, run = set(), onnx_engine.Session.run

    def spy(*arguments):
        workers.add(threading.get_ident())
        return run(*arguments)

    monkeypatch.setattr(onnx_engine.Session, "run", spy)
    monkeypatch.setattr(onnx_engine.cores, "usable_cores", lambda: 64)
    copy.deepcopy(loaded).engine.score(*[["a dog runs"] * 5000] * 2)
    assert 1 <= len(workers) <= threads
    assert (threading.get_ident() in workers) == (threads == 1)


def test_many_callers_get_right_answers_from_few_sessions(monkeypatch):
    opened, open_session = [], session.open_session
    monkeypatch.setattr(
        session,
        "open_session",
        lambda *given: opened.append(1) or open_session(*given),
    )
    model = OnnxModel.read(tiny.GOLDEN / "onnx_v1" / "1")
    engine = onnx_engine.OnnxEngine(model, threads=1)
    requests = [(["a dog " * n] * 40, ["a cat runs"] * 40) for n in range(64)]
    expected = [engine.score(*each)[0] for each in requests]
    assert len(opened) == 1
    with concurrent.futures.ThreadPoolExecutor(16) as pool:
        found = list(pool.map(lambda each: engine.score(*each)[0], requests))
    np.testing.assert_array_equal(found, expected)
    assert len(opened) <= 4


def test_texts_of_ever_new_words_get_small_word_tables(monkeypatch):
    engine = onnx_engine.OnnxEngine(onnx_presets.read("general-2"))
    texts = [f"zq{'a' * n} zq{'b' * n} dog" for n in range(1, 41)]
    expected, _ = engine.score(texts, texts[::-1])
    sizes, run = [], engine._word_session.run

    def spy(names, words):
        sizes.append(words["word_ids"].size)
        return run(names, words)

    monkeypatch.setattr(engine._word_session, "run", spy)
    monkeypatch.setattr(onnx_engine, "_MOST_WORDS", 30)
    found, _ = engine.score(texts, texts[::-1])
    np.testing.assert_allclose(found, expected, atol=1e-5)
    assert len(sizes) > 1 and max(sizes) <= 30


def test_threads_is_refused_where_it_could_do_nothing():
    with pytest.raises(ValueError, match='`threads` needs `engine="onnx"`'):
        loading.load("general", "tensorflow", threads=2)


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
