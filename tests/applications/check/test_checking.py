import itertools

import pytest

from awe_keras.applications import ranking
from awe_keras.applications.check import checking, windows
from awe_keras.data.labels import TWO_WAY, Prediction
from awe_keras.text import sentences
from awe_keras.text.tokenizer import Tokenizer


def overlap(premises, hypotheses):
    """Entailment is the share of the hypothesis's words in the premise."""
    shares = [
        sum(word in premise.split() for word in words) / len(words)
        for premise, words in zip(
            premises, map(str.split, hypotheses), strict=True
        )
    ]
    return [Prediction.of(TWO_WAY, [each, 1 - each], False) for each in shares]


def check(source, claims):
    tokenizer = Tokenizer(max_length=16)

    def predict(premises, hypotheses):
        assert not tokenizer.split(premises + hypotheses)[1].numpy().any()
        return overlap(premises, hypotheses)

    return checking.check(
        source,
        claims,
        predict,
        "entailment",
        lambda texts: windows.windows_of(texts, tokenizer),
    )


def numbered(start, stop):
    return " ".join(f"w{number}" for number in range(start, stop))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A dog runs.  a cat naps! Why?", "A dog runs.|a cat naps!|Why?"),
        (
            "Dr. J. Lee, e.g. in Fig. 2. No. Go",
            "Dr. J. Lee, e.g. in Fig. 2.|No.|Go",
        ),
        (
            '"Why?" she asked. "No." He left.',
            '"Why?" she asked.|"No."|He left.',
        ),
        (
            "1. First claim\r\n2. Second\n\n---\n* third",
            "First claim|Second|third",
        ),
        ("a dog runs\na cat naps", "a dog runs|a cat naps"),
        ("It opened in\nParis. Then", "It opened in Paris.|Then"),
        (f"{numbered(0, 15)}\nwraps", f"{numbered(0, 15)} wraps"),
        ("犬が走る。猫が寝る。", "犬が走る。|猫が寝る。"),
        (" \n🐕 ...", ""),
    ],
)
def test_sentences(text, expected):
    assert "|".join(each.text for each in sentences.split(text)) == expected


def test_windows_overlap_and_cover_the_text():
    text = numbered(0, 200)
    short, found = windows.windows_of(["a b", text], Tokenizer(max_length=16))
    assert short == ["a b"]
    words = [window.split() for window in found]
    assert list(dict.fromkeys(itertools.chain(*words))) == text.split()
    for first, second in itertools.pairwise(words):
        assert len(set(first) & set(second)) >= 4


@pytest.mark.parametrize("max_length", [1, 16])
@pytest.mark.parametrize(
    "text",
    [
        "x" * 3000,
        "犬" * 99,
        "🐕" * 99,
        "\0" * 999,
        "n'tx's" * 50,
        "é" * 99 + " a",
    ],
    ids=["word", "han", "emoji", "control", "contractions", "accents"],
)
def test_every_window_fits_in_tokens_and_in_bytes(text, max_length):
    tokenizer = Tokenizer(max_length=max_length)
    (found,) = windows.windows_of([f"<{text}>"], tokenizer)
    assert not tokenizer.split(found)[1].numpy().any()
    assert found[0].startswith("<") and found[-1].endswith(">")
    assert sum(map(len, found)) >= len(text)


def test_support_is_found_anywhere_in_a_long_sentence():
    claims = [numbered(start, start + 3) for start in (0, 49, 97)]
    *found, wrong = check(f"Short one. {numbered(0, 100)}", [*claims, "no"])
    for claim, verdict in zip(claims, found, strict=True):
        assert (verdict.label, verdict.score) == ("entailment", 1)
        assert claim in verdict.evidence and verdict.weakest_part is None
    assert wrong.label == "not_entailment"


def test_a_long_claim_is_as_weak_as_its_weakest_part():
    (verdict,) = check("yes", "yes " * 40 + "no " * 20)
    assert (verdict.label, verdict.score) == ("not_entailment", 0)
    assert set(verdict.weakest_part.split()) == {"no"}


@pytest.mark.parametrize(
    ("source", "claims", "message"),
    [
        ("", "a", "no sentence in the source"),
        ("a", [], "no sentence in the claims"),
        (None, "a", "source to be a string"),
        ("a", ["a", 1], "a string at `claims"),
        ("a", ["a", " "], r"letter or a digit in `claims\[1\]`"),
        ("a" * 10**6, "a", "500,000 characters in the source"),
        ("a", ["a" * 10**6], "500,000 characters in the claims"),
        (numbered(0, 400).replace(" ", "\n"), ["a"] * 251, "100,000 compar"),
        (numbered(0, 3000), numbered(0, 3000), "100,000 compar"),
    ],
    ids=range(9),
)
def test_check_refuses_with_the_cause(source, claims, message):
    with pytest.raises(ValueError, match=message):
        check(source, claims)


def test_rank_takes_either_side_and_keeps_the_order_of_ties():
    answers = ranking.rank("a b", iter(["c", "a", "b"]), overlap, "entailment")
    assert [each.index for each in answers] == [1, 2, 0]
    passages = ranking.rank(["a", "a b"], "a b", overlap, "entailment")
    assert [each.score for each in passages] == [1, 0.5]
    assert ranking.rank("a", [], overlap, "entailment") == []


@pytest.mark.parametrize(
    ("premise", "hypothesis", "label", "message"),
    [
        ("a", "b", "entailment", "one string and one list"),
        (["a"], ["b"], "entailment", "one string and one list"),
        ("a", None, "entailment", "Received: None"),
        ("a", ["b"], None, "entailment_label"),
    ],
)
def test_rank_refuses_with_the_cause(premise, hypothesis, label, message):
    with pytest.raises(ValueError, match=message):
        ranking.rank(premise, hypothesis, overlap, label)
