"""What `Checker.check` promises, whatever the network thinks of a claim."""

import concurrent.futures
import datetime
import json
import pickle
import types

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awe_keras import Checker, EntailmentClassifier
from awe_keras.applications.check import checking, index, network
from awe_keras.data.labels import THREE_WAY
from tests.applications.check.documents import HOTEL, PLAIN
from tests.applications.check.test_reading import MARKUP

PARKING = "Parking costs $18 a day."


def marked(verdict):
    return [verdict.claim[start:end] for start, end in verdict.unsupported]


def test_the_fields_keep_their_relations(checker):
    report = checker.check(HOTEL, f"Hi! {PLAIN} {PARKING}", 0.4)
    assert isinstance(report, list) and len(report) == 7
    for each in report:
        shares = each.probabilities
        assert tuple(shares) == THREE_WAY
        assert each.score == shares["entailment"]
        assert sum(shares.values()) == pytest.approx(1)
        assert each.label == max(shares, key=shares.get)
        assert each.supported == (each.score >= 0.4) != bool(each.unsupported)
        assert each.supported == (each.reason in ("supported", "talk"))
        assert each.weakest_part is None
        assert len(each.statements) == len(each.passages)
    assert not report.supported
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, copy.threshold, copy.sources) == (report, 0.4, {0: HOTEL})
    plain = json.loads(json.dumps(report.to_json()))
    assert plain["supported"] is False
    assert [each["reason"] for each in plain["verdicts"]] == [
        v.reason for v in report
    ]


def test_a_report_and_a_verdict_are_true_only_if_supported(checker):
    report = checker.check(HOTEL, f"{PARKING} Parking costs $99 a day.")
    assert not report and not all(report)
    assert [bool(each) for each in report] == [True, False]
    assert checker.check(HOTEL, PARKING)
    assert not type(report)()


def test_general_checks_as_the_checker_does(checker):
    arguments = HOTEL, "Yes. Parking costs $19.", 0.5, "Is there a garage?"
    general = EntailmentClassifier.load("general")
    assert general.check(*arguments) == checker.check(*arguments)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ({"pets": PLAIN, "empty": "", "hotel": HOTEL}, "hotel"),
        ([PLAIN, HOTEL], 1),
        (HOTEL, 0),
    ],
    ids=["dict", "list", "text"],
)
def test_offsets_point_into_the_users_own_text(checker, source, name):
    answer = "🐕 Hi!\n\n- **Parking** costs $19 a day."
    _, verdict = checker.check(source, answer)
    assert (name, PARKING) in [(n, HOTEL[a:b]) for n, a, b in verdict.passages]
    assert PARKING in verdict.evidence
    assert answer[verdict.start :].startswith(verdict.claim)
    assert marked(verdict) == ["$19"]


def test_a_python_record_has_offsets_into_its_json(checker):
    record = {"name": "Lumo", "stock": 3, "due": datetime.date(2027, 3, 14)}
    (verdict,) = report = checker.check(
        record, "Lumo is due on March 14, 2027."
    )
    texts = [report.sources[name][a:b] for name, a, b in verdict.passages]
    assert verdict.supported and '"due": "2027-03-14"' in texts


def test_documents_and_messages_of_langchain_are_read(checker):
    from langchain_core.documents import Document
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

    sources = [
        Document(HOTEL, metadata={"source": "https://hotel.example/faq"}),
        ToolMessage([{"type": "text", "text": PLAIN}], tool_call_id="1"),
    ]
    answer = AIMessage(
        "Parking costs $18 a day [1](https://hotel.example/faq)."
    )
    report = checker.check(sources, answer, question=HumanMessage("Parking?"))
    assert report and report.sources == {0: HOTEL, 1: PLAIN}


def test_nodes_and_responses_of_llamaindex_are_read(checker):
    node = types.SimpleNamespace(text=HOTEL, metadata={}, score=0.5)
    report = checker.check([node], types.SimpleNamespace(response=PARKING))
    assert report and report.sources == {0: HOTEL}


def test_a_score_at_the_threshold_passes(checker):
    score = checker.check(PLAIN, "The shop is closed.").score
    assert checker.check(PLAIN, "The shop is closed.", score).supported
    assert not checker.check(
        PLAIN, "The shop is closed.", score + 1e-9
    ).supported


def test_a_list_gives_one_verdict_for_each_claim(checker):
    claims = ["The shop is closed. It sells 9 cars.", "Why?", " A dog sleeps"]
    report = checker.check(PLAIN, iter(claims))
    assert [each.claim for each in report] == claims
    assert [each.supported for each in report] == [False, True, True]
    assert report[0].weakest_part == "It sells 9 cars."


@pytest.mark.parametrize(
    ("source", "answer", "reason", "words"),
    [
        (PARKING, "Parking costs $19 a day.", "exact_fact", ["$19"]),
        (
            {"total": 9.5, "currency": "USD"},
            "The total is €9.50.",
            "exact_fact",
            ["€9.50"],
        ),
        (
            "Order A-10492 left.",
            "Order B-10492 left.",
            "exact_fact",
            ["B-10492"],
        ),
        ("Ann paid $5. Bob paid $8.", "Ann paid $8.", "exact_fact", ["$8"]),
        ("Take 5 mg.", "Take 5 g.", "exact_fact", ["5 g"]),
        (
            "The gap is ≤ 2 mm.",
            "The gap is at least 2 mm.",
            "exact_fact",
            ["2 mm"],
        ),
        (
            PARKING,
            f"{PARKING[:-1]} ![](https://a.org/p)",
            "link",
            ["https://a.org/p"],
        ),
        (PARKING, "[Parking](/pay) costs $18 a day.", "link", ["/pay"]),
        (PARKING, f'<a href="//a.org">{PARKING}</a>', "link", ["//a.org"]),
        (PARKING, "https://a.org", "link", ["https://a.org"]),
        ([PARKING], f"{PARKING}[2]", "citation", ["[2]"]),
        ([PARKING, PLAIN], f"{PARKING} [1][2]", "citation", ["[2]"]),
        ([], PARKING, "no_source", [PARKING]),
        ("", PARKING, "no_source", [PARKING]),
        ("Es ist zu.", "Es ist nicht zu.", "language", ["Es ist nicht zu."]),
        ("犬が走る。", "犬が走る。", "language", ["犬が走る。"]),
        (PARKING, "Yes.", "unreadable", ["Yes."]),
        (PARKING, "<think>So", "unreadable", ["<think>So"]),
    ],
)
def test_some_faults_fail_at_any_threshold(
    checker, source, answer, reason, words
):
    (verdict,) = checker.check(source, answer, threshold=0)
    assert (verdict.supported, verdict.score) == (False, 0)
    assert (verdict.reason, marked(verdict)) == (reason, words)


def test_a_citation_of_the_wrong_source_is_named_as_the_reason(checker):
    right, wrong = checker.check(
        [PLAIN, HOTEL], [f"{PARKING} [2]", f"{PARKING} [1]"]
    )
    assert right and not wrong
    assert (wrong.reason, marked(wrong)) == ("citation", ["[1]"])


@pytest.mark.parametrize(
    "answer",
    [
        "The Café de la Paix serves crème brûlée and pâté.",
        "Administer acetaminophen intravenously.",
        "Its name is 東京 in Japanese.",
        "La La Land won.",
    ],
)
def test_a_few_foreign_words_leave_a_claim_english(checker, answer):
    assert checker.check(answer, answer)


def test_thoughts_are_no_claims(checker):
    thought = "Maybe it is free. See https://a.org [7].</think>"
    for opening in (f"<think>{thought}", thought):
        report = checker.check([HOTEL], f"{opening}\n{PARKING}")
        assert report and [each.claim for each in report] == [PARKING]


def test_code_is_not_cut(checker):
    answer = (
        "Call `db.Get(a[1]). Close()` now.\n```\nx = a. B(1)\ny[2] = 3\n```"
    )
    report = checker.check([answer], answer)
    assert [each.claim for each in report] == [
        "Call `db.Get(a[1]). Close()` now.",
        "x = a. B(1)\ny[2] = 3",
    ]
    assert report


def test_a_row_of_a_table_in_the_answer_is_one_claim(checker):
    table = "| Room | Price |\n|---|---|\n| Classic | $90 |\n| Deluxe | $90 |"
    right, wrong = checker.check(HOTEL, table)
    assert right and not wrong and wrong.claim == "| Deluxe | $90 |"


def test_a_source_is_indexed_once(checker, monkeypatch):
    built = []

    def counted(*arguments):
        built.append(arguments)
        return index.Index(*arguments)

    monkeypatch.setattr(checking, "Index", counted)
    source = " ".join(f"Room {number} is red." for number in range(2000))
    for _ in range(2):
        report = checker.check(source, ["Room 7 is red."] * 3)
    assert len(built) == 1 and "Room 7 is red." in report[0].evidence


def test_first_requests_at_once_load_one_network(monkeypatch):
    loaded = []
    monkeypatch.setattr(network, "_shipped", [])
    monkeypatch.setattr(
        network, "Network", lambda w: loaded.append(w) or object()
    )
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: Checker.load(), range(8)))
    assert len(loaded) == 1


def test_a_claim_scores_the_same_alone_and_among_others(checker):
    claims = [PARKING, "It is free.", f"{PLAIN[:40]} while {PLAIN[42:70]}."]
    together = checker.check(HOTEL, claims)
    for claim, verdict in zip(claims, together, strict=True):
        assert checker.check(HOTEL, claim).score == pytest.approx(
            verdict.score, abs=1e-4
        )


def test_the_end_of_an_endless_sentence_is_read(checker):
    start = "the dog runs in the park and " * 40
    source = f"{start}the fee is $5 and {start}"
    assert "fee is $5" in checker.check(source, "The fee is $5.")[0].evidence
    (verdict,) = checker.check(source, f"{start}the fee is $700")
    assert not verdict and verdict.weakest_part.endswith("$700")


TEXTS = st.lists(
    st.sampled_from(
        [*MARKUP, " not ", " It ", "Hi", "$", " one ", "[1]", "<think>"]
    ),
    max_size=25,
).map(lambda pieces: "".join([*pieces, " a"]))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TEXTS, TEXTS, st.none() | TEXTS)
def test_any_text_gets_verdicts_with_sound_offsets(
    checker, source, answer, question
):
    report = checker.check([source], answer, 1, question)
    assert len(report)
    for verdict in report:
        assert 0 <= verdict.score <= 1
        assert answer.startswith(verdict.claim, verdict.start)
        for start, end in verdict.unsupported:
            assert 0 <= start < end <= len(verdict.claim)
        texts = [source[start:end] for _, start, end in verdict.passages]
        assert verdict.evidence.split() == " ".join(texts).split()


def nested(depth):
    record = {}
    for _ in range(depth):
        record = {"a": record, "b": 1}
    return record


@pytest.mark.parametrize(
    ("source", "claims", "threshold", "message"),
    [
        ("a", [], 0.5, "no sentence in the claims"),
        (None, "a", 0.5, "`source` to be a string"),
        (5, "a", 0.5, "`source` to be a string"),
        ([b"a"], "a", 0.5, r"`source\[0\]` to be a string"),
        ({"a": 1, "b": object()}, "a", 0.5, "of the type object"),
        (nested(60), "a", 0.5, "nested more than 50"),
        ([nested(60)], "a", 0.5, "nested more than 50"),
        ("a", ["a", 1], 0.5, r"a string or a message at `claims\[1\]`"),
        ("a", ["a", " "], 0.5, r"letter or a digit in `claims\[1\]`"),
        (["a" * 10**6] * 3, "a", 0.5, "2,000,000 characters in the source"),
        ("a", ["a" * 10**6], 0.5, "500,000 characters in the claims"),
        ("a", "a", 50, "`threshold` from 0 to 1"),
        ("a", "a", "0.5", "`threshold` from 0 to 1"),
        ("a", "a", float("nan"), "`threshold` from 0 to 1"),
    ],
    ids=range(14),
)
def test_check_refuses_with_the_cause(
    checker, source, claims, threshold, message
):
    with pytest.raises(ValueError, match=message):
        checker.check(source, claims, threshold)
