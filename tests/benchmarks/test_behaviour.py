import json
import re

import pytest

from awe_keras.data.labels import THREE_WAY, Prediction
from benchmarks import behaviour, behaviour_parts, behaviour_suite

KINDS = {kind.name: kind for kind in behaviour_suite.kinds()}
PAIRS = [("A.", "B."), ("C.", "D."), ("E.", "F."), ("G.", "H.")]
ANSWERS = ["neutral", "entailment", "contradiction", "neutral"]


def answering(answers, classes=THREE_WAY):
    return lambda *_: [
        Prediction(answer, dict.fromkeys(classes, 0.0)) for answer in answers
    ]


def tiny_result(is_entailed, answers=ANSWERS):
    kind = behaviour_suite.Kind("tiny", is_entailed, PAIRS)
    return behaviour.check(answering(answers), kind)


def test_only_entailment_passes_an_entailed_kind():
    result = tiny_result(True)
    assert result.rate == 0.25
    assert [each.premise for each in result.failures] == ["A.", "E.", "G."]


def test_json_gives_the_rate_and_the_failures():
    failure = {"premise": "C.", "hypothesis": "D.", "predicted": "entailment"}
    assert json.loads(behaviour.as_json([tiny_result(False)])) == [
        {
            "kind": "tiny",
            "expected": "not_entailment",
            "pairs": 4,
            "rate": 0.75,
            "failures": [failure],
        }
    ]


def test_table_shows_one_failure_a_kind():
    results = [tiny_result(True), tiny_result(False, ["neutral"] * 4)]
    assert behaviour.as_table(results).splitlines()[2:] == [
        "| tiny | entailment | 4 | 25.0% | A. → B. (neutral) |",
        "| tiny | not_entailment | 4 | 100.0% | none |",
    ]


def test_model_without_an_entailment_class_is_refused():
    predict = answering(["spam"], classes=["ham", "spam"])
    with pytest.raises(ValueError, match="Received one with: ham, spam"):
        behaviour.check(predict, KINDS["negation"])


def test_model_that_spots_copies_fails_only_more_general_words():
    def predict(premises, hypotheses):
        return answering(
            "entailment" if premise == hypothesis else "neutral"
            for premise, hypothesis in zip(premises, hypotheses, strict=True)
        )()

    rates = {name: behaviour.check(predict, KINDS[name]).rate for name in KINDS}
    assert rates == {**dict.fromkeys(KINDS, 1.0), "more general word": 0.0}


@pytest.mark.parametrize("name", KINDS)
def test_pairs_are_distinct_and_well_formed(name):
    pairs = KINDS[name].pairs
    assert 60 <= len(set(pairs)) == len(pairs) <= 100
    for sentence in {sentence for pair in pairs for sentence in pair}:
        assert re.fullmatch(r"[A-Z0-9][\w ,']+\.", sentence)
        assert not re.search(r"\b(a [aeiou]|an [^aeiouh])", sentence.lower())


def test_one_side_of_a_negation_denies():
    denial = re.compile(r"\b(not|never|no)\b|n't", re.IGNORECASE)
    pairs = KINDS["negation"].pairs
    for premise, hypothesis in pairs:
        assert bool(denial.search(premise)) != bool(denial.search(hypothesis))
        assert (hypothesis, premise) in pairs


def test_swaps_keep_their_words():
    for pair in KINDS["swapped subject and object"].pairs:
        first, second = (re.findall(r"\w+", each.lower()) for each in pair)
        assert sorted(first) == sorted(second)


def test_specific_pairs_are_the_general_ones_reversed():
    general = KINDS["more general word"].pairs
    assert general[0] == (
        "Our neighbours have adopted a poodle.",
        "Our neighbours have adopted a dog.",
    )
    assert KINDS["more specific word"].pairs == [pair[::-1] for pair in general]


def test_both_parts_have_the_same_kinds_and_no_premise_in_common():
    dev, unseen = map(behaviour_parts.kinds, behaviour_parts.PARTS)
    assert [kind.name for kind in dev] == [kind.name for kind in unseen]
    for first, second in zip(dev, unseen, strict=True):
        assert not dict(first.pairs).keys() & dict(second.pairs).keys()


def test_always_giving_one_answer_passes_half_of_a_mixed_kind():
    for kind in behaviour_parts.kinds("dev"):
        predict = answering(["entailment"] * len(kind.pairs))
        result = behaviour.check(predict, kind)
        assert result.rate == 0.5
        assert result.failures[0].hypothesis == kind.pairs[1][1]
