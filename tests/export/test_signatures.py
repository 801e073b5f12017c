"""What an export answers in the C++ loader."""

import concurrent.futures

import numpy as np
import pytest
import tensorflow as tf

from awe_keras.export.predictor import Predictor
from awe_keras.export.signatures import Signatures
from tests.export.exports import assert_same, random_pairs

pytestmark = pytest.mark.slow

SIGNATURES = ["serving_default", "token_ids", "alignments"]
UNEQUAL = "as many premises as hypotheses"


def inputs_for(signature, count):
    if signature == "token_ids":
        return np.ones((count, 3), "int32")
    return ["a dog"] * count


def test_signatures_have_the_documented_types_and_the_batch_first(export):
    def described(tensors):
        return {
            name: (
                tf.as_dtype(info.dtype).name,
                *(axis.size for axis in info.tensor_shape.dim),
            )
            for name, info in tensors.items()
        }

    classes = len(export.bundle.class_names)
    texts = dict.fromkeys(["premise", "hypothesis"], ("string", -1))
    ids = {f"{role}_ids": ("int32", -1, -1) for role in texts}
    answer = {
        "label": ("string", -1),
        "probabilities": ("float32", -1, classes),
        "class_names": ("string", -1, classes),
        "truncated": ("bool", -1),
    }
    aligned = {f"{role}_tokens": ("string", -1, -1) for role in texts}
    aligned["similarity"] = ("float32", -1, -1, -1)
    if export.bundle.awe_tables() is not None:
        aligned["awe"] = aligned["similarity"]
    assert {
        name: (described(signature.inputs), described(signature.outputs))
        for name, signature in export.loaded.signatures.items()
    } == {
        "serving_default": (texts, answer),
        "token_ids": (ids, answer),
        "alignments": (texts, aligned),
    }


def test_a_large_mixed_request_equals_the_model_on_each_row(export):
    model, tokenizer = export.bundle.model, export.bundle.tokenizer
    texts = random_pairs(301)
    outputs = export.run(*texts)

    one_row = tf.function(
        lambda *ids: model(list(ids))[0],
        input_signature=[tf.TensorSpec((1, None), tf.int32)] * 2,
        autograph=False,
    )
    sides = [tokenizer.encode(side)[0].to_list() for side in texts]
    expected = np.array(
        [one_row([p], [h]) for p, h in zip(*sides, strict=True)]
    )
    assert np.ptp(expected[:, 0]) > 1e-3
    np.testing.assert_allclose(outputs["probabilities"], expected, atol=1e-5)
    names = np.array([name.encode() for name in export.bundle.class_names])
    assert (outputs["class_names"] == names).all()
    assert (outputs["label"] == names[outputs["probabilities"].argmax(1)]).all()
    assert not outputs["truncated"].any()


def test_token_ids_give_the_answers_of_their_text(export):
    texts = random_pairs(40)
    ids = [np.pad(export.bundle.tokenizer(t), [(0, 0), (0, 3)]) for t in texts]
    assert_same(export.run(*ids, "token_ids"), export.run(*texts))


def test_ids_out_of_range_leave_other_rows_alone(export):
    ids = np.array([[2, 3], [-5, 2**31 - 1], [0, 0], [0, 4], [-(2**31), 1]])
    found = export.run(ids, ids[:, ::-1], "token_ids")["probabilities"]
    alone = export.run(ids[:1], ids[:1, ::-1], "token_ids")["probabilities"]
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(found[:1], alone, atol=1e-5)


def test_a_long_row_is_cut_and_says_so(export):
    limit = export.bundle.tokenizer.max_length
    ids = np.ones((2, limit + 1), "int32")
    ids[0, -1] = 0
    for outputs in (
        export.run(["dog " * limit, "dog " * limit + "cat"], ["dog"] * 2),
        export.run(ids[:, :1], ids, "token_ids"),
    ):
        assert outputs["truncated"].tolist() == [False, True]
        np.testing.assert_allclose(*outputs["probabilities"], atol=1e-5)


def test_no_content_fails_or_changes_another_row(export):
    odd = ["", " \t\n", "\0", b"\xff\xfe dog \xc3", "\ud800", "ﷺ" * 2000]
    odd += ["dog " * 2_500_000, "x" * 10_000_000]
    premises, hypotheses = random_pairs(3)
    mixed = (
        premises + odd + odd + ["a dog"] * len(odd),
        hypotheses + odd + ["a dog"] * len(odd) + odd,
    )
    outputs = export.run(*mixed)
    np.testing.assert_allclose(outputs["probabilities"].sum(1), 1, atol=1e-5)
    assert outputs["truncated"][3:].tolist() == ([False] * 5 + [True] * 3) * 3
    assert_same(
        {name: values[:3] for name, values in outputs.items()},
        export.run(premises, hypotheses),
    )
    assert np.isfinite(export.run(*mixed, "alignments")["similarity"]).all()


def test_a_batch_of_empty_texts_is_finite(export):
    outputs = export.run(["", ""], ["", ""])
    np.testing.assert_allclose(outputs["probabilities"].sum(1), 1, atol=1e-5)
    assert export.run([""], [""], "alignments")["similarity"].shape == (1, 0, 0)


@pytest.mark.parametrize("signature", SIGNATURES)
def test_an_empty_batch_gives_empty_outputs(export, signature):
    nothing = inputs_for(signature, 0)
    outputs = export.run(nothing, nothing, signature)
    assert {len(values) for values in outputs.values()} == {0}


@pytest.mark.parametrize("signature", SIGNATURES)
@pytest.mark.parametrize("counts", [(1, 3), (3, 1), (0, 2), (2, 3)])
def test_unequal_counts_are_an_error(export, signature, counts):
    with pytest.raises(ValueError, match=UNEQUAL):
        export.run(*(inputs_for(signature, n) for n in counts), signature)


def test_unequal_counts_are_an_error_in_python_too(deiste):
    bundle = deiste.bundle
    signatures = Signatures(bundle.model, bundle.tokenizer, bundle.class_names)
    with pytest.raises(tf.errors.InvalidArgumentError, match=UNEQUAL):
        signatures.text(tf.constant(["a"]), tf.constant(["a", "b", "c"]))


def test_python_predicts_without_tf32(deiste, monkeypatch):
    enabled = tf.config.experimental.tensor_float_32_execution_enabled
    seen = []

    def answer(*_):
        seen.append(enabled())
        return {"probabilities": tf.ones(1), "truncated": tf.ones(1)}

    monkeypatch.setattr("awe_keras.export.signatures._graph", lambda *_: answer)
    predictor = Predictor(deiste.bundle)
    predictor.score(["a"], ["a"])
    predictor.alignments("a", "a")
    assert (seen, enabled()) == ([False, False], True)


def test_alignments_are_zero_at_padding_and_ignore_other_rows(export):
    both = export.run(["A dog runs", "cat"], ["dog", "a cat"], "alignments")
    alone = export.run(["cat"], ["a cat"], "alignments")
    assert both["premise_tokens"].tolist() == [
        [b"a", b"dog", b"runs"],
        [b"cat", b"", b""],
    ]
    for name in both.keys() & {"similarity", "awe"}:
        assert both[name].shape == (2, 3, 2)
        assert not both[name][0, :, 1:].any() and not both[name][1, 1:].any()
        np.testing.assert_allclose(both[name][1:, :1], alone[name], atol=1e-5)


def test_16_threads_get_the_single_threaded_answers(export):
    requests = [random_pairs(count) for count in range(1, 80, 5)]
    expected = [export.run(*request) for request in requests]
    with concurrent.futures.ThreadPoolExecutor(16) as pool:
        found = list(pool.map(lambda texts: export.run(*texts), requests * 2))
    for answer, alone in zip(found, expected * 2, strict=True):
        assert_same(answer, alone)
