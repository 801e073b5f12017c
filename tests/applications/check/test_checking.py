"""What `check` promises with any model."""

import itertools
import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awe_keras import presets
from awe_keras.applications.check import checking, index, scoring, windows
from awe_keras.data.labels import THREE_WAY, TWO_WAY, Prediction
from awe_keras.text import sentences
from awe_keras.text.plain_tokenizer import PlainTokenizer
from tests.applications.check.documents import HOTEL, PLAIN
from tests.applications.test_ranking import overlap
from tests.text.test_sentences import PIECES


def check(source, claims, threshold=0.5, predict=overlap, max_length=16):
    model = checking.Model(predict, TWO_WAY, "entailment", max_length)
    return checking.check(model, source, claims, threshold)


def numbered(start, stop):
    return " ".join(str(1000 + number) for number in range(start, stop))


def test_the_fields_keep_their_relations(general):
    report = general.check(HOTEL, f"Hi! {PLAIN} Parking costs $18 a day.", 0.4)
    assert isinstance(report, list) and len(report) == 7
    for each in report:
        shares = each.probabilities
        assert tuple(shares) == THREE_WAY
        assert each.score == shares["entailment"]
        assert sum(shares.values()) == pytest.approx(1)
        assert each.label == max(shares, key=shares.get)
        assert each.supported == (each.score >= 0.4) != bool(each.unsupported)
        assert each.weakest_part is None
        json.dumps(vars(each))
    assert report.score == min(each.score for each in report)
    assert not report.supported
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, copy.threshold, copy.sources) == (report, 0.4, {0: HOTEL})


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ({"pets": PLAIN, "empty": "", "hotel": HOTEL}, "hotel"),
        ([PLAIN, HOTEL], 1),
        (HOTEL, 0),
    ],
    ids=["dict", "list", "text"],
)
def test_offsets_point_into_the_users_own_text(source, name):
    answer = "🐕 Hi!\n\n- **Parking** costs $19 a day [1]."
    _, verdict = check(source, answer)
    ((found, start, end),) = verdict.passages
    assert (found, HOTEL[start:end]) == (name, "Parking costs $18 a day.")
    assert verdict.evidence == HOTEL[start:end]
    assert answer[verdict.start :].startswith(verdict.claim)
    assert [verdict.claim[a:b] for a, b in verdict.unsupported] == ["19"]


def test_a_score_at_the_threshold_passes():
    score = check(PLAIN, "The shop is closed.").score
    assert check(PLAIN, "The shop is closed.", score).supported
    assert not check(PLAIN, "The shop is closed.", score + 1e-9).supported


def test_a_list_gives_one_verdict_for_each_claim():
    claims = ["The shop is closed. It sells 9 cars.", "Why?", " A dog sleeps"]
    report = check(PLAIN, iter(claims))
    assert [each.claim for each in report] == claims
    assert [each.supported for each in report] == [False, True, True]
    assert report[0].weakest_part == "It sells 9 cars."


def test_the_model_changes_the_score():
    def doubter(premises, _):
        return [Prediction.of(TWO_WAY, [0, 1], False)] * len(premises)

    claim = "A dog sleeps."
    assert (
        check(PLAIN, claim, predict=doubter).score < check(PLAIN, claim).score
    )


def test_a_source_is_indexed_once_and_the_model_asked_once(monkeypatch):
    built, asked = [], []

    def counted(*arguments):
        built.append(arguments)
        return index.Index(*arguments)

    def predict(premises, hypotheses):
        asked.append(len(premises))
        return overlap(premises, hypotheses)

    monkeypatch.setattr(checking, "Index", counted)
    source = " ".join(f"Room {number} is red." for number in range(2000))
    for _ in range(2):
        report = check(source, ["Room 7 is red."] * 50, predict=predict)
    assert (len(built), asked) == (1, [50, 50])
    assert report[0].evidence == "Room 7 is red."


def test_windows_overlap_and_cover_the_text():
    (sentence,) = sentences.split(text := numbered(0, 201))
    words = [each.text.split() for each in windows.windows_of(sentence, 16)]
    assert list(dict.fromkeys(itertools.chain(*words))) == text.split()
    for first, second in itertools.pairwise(words):
        assert len(set(first) & set(second)) == 8


@pytest.mark.parametrize("max_length", [1, 16])
@pytest.mark.parametrize(
    "text",
    ["x" * 3000, "犬" * 99, "n'tx's" * 50, "é" * 999 + " a", "1," * 99, HOTEL],
    ids=["word", "han", "contractions", "accents", "commas", "document"],
)
def test_the_model_is_given_nothing_that_it_would_cut(text, max_length):
    asked = []

    def predict(premises, hypotheses):
        asked.extend(premises + hypotheses)
        return overlap(premises, hypotheses)

    check(text, text, predict=predict, max_length=max_length)
    for version in (1, 2):
        tokenizer = PlainTokenizer(max_length=max_length, version=version)
        assert asked and not any(tokenizer.split(each)[1] for each in asked)


def test_support_is_found_anywhere_in_a_long_sentence():
    claims = [numbered(start, start + 3) for start in (0, 49, 97)]
    *found, wrong = check(f"Short one. {numbered(0, 100)}", [*claims, "7"])
    for claim, verdict in zip(claims, found, strict=True):
        assert verdict.supported and verdict.weakest_part is None
        assert claim in verdict.evidence and len(verdict.evidence) < 100
    assert wrong.label == "not_entailment"


def test_a_long_claim_is_as_weak_as_its_weakest_part():
    (verdict,) = check("tea", "tea " * 40 + "cars " * 24)
    assert not verdict.supported
    assert set(verdict.weakest_part.split()) == {"cars"}


TEXTS = st.lists(
    st.sampled_from([*PIECES, " not ", " It ", "Hi", "$", " one ", " and "]),
    max_size=25,
).map(lambda pieces: "".join([*pieces, " a"]))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, TEXTS)
def test_any_text_gets_verdicts_with_sound_offsets(source, answer):
    for verdict in check(source, answer, threshold=1, max_length=8):
        assert 0 <= verdict.score <= 1
        assert answer.startswith(verdict.claim, verdict.start)
        for start, end in verdict.unsupported:
            assert 0 <= start < end <= len(verdict.claim)
        texts = [source[start:end] for _, start, end in verdict.passages]
        assert verdict.evidence.split() == " ".join(texts).split()
        assert bool(texts) == verdict.asserts


@pytest.mark.parametrize(
    ("source", "claims", "threshold", "message"),
    [
        ("", "a", 0.5, "no sentence in the source"),
        ({}, "a", 0.5, "no sentence in the source"),
        ("[1]", "a", 0.5, "no sentence in the source"),
        ("a", [], 0.5, "no sentence in the claims"),
        (None, "a", 0.5, "source to be a string"),
        ({"a": None}, "a", 0.5, r"a string at `source\['a'\]`"),
        (["a", 1], "a", 0.5, r"a string at `source\[1\]`"),
        ("a", ["a", 1], 0.5, "a string at `claims"),
        ("a", ["a", " "], 0.5, r"letter or a digit in `claims\[1\]`"),
        (["a" * 10**6] * 3, "a", 0.5, "2,000,000 characters in the source"),
        ("a", ["a" * 10**6], 0.5, "500,000 characters in the claims"),
        ("a", "a", 50, "`threshold` from 0 to 1"),
        ("a", "a", "0.5", "`threshold` from 0 to 1"),
        ("a", "a", float("nan"), "`threshold` from 0 to 1"),
    ],
    ids=range(14),
)
def test_check_refuses_with_the_cause(source, claims, threshold, message):
    with pytest.raises(ValueError, match=message):
        check(source, claims, threshold)


def test_every_preset_has_weights_and_other_models_borrow_them():
    stored = json.loads(scoring.FILE.read_text())
    assert set(stored) == {presets.VERSIONED[name] for name in presets.MODELS}
    for name, is_three_way in (("general", True), ("scitail", False)):
        borrowed = scoring.weights_for(None, is_three_way)
        assert borrowed.to_json() == stored[presets.VERSIONED[name]]
