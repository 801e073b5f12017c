"""What the shipped checker says of claims, and on what evidence."""

import textwrap

import pytest

from tests.applications.check.documents import HOTEL, PLAIN


def missed(*values):
    miss = pytest.mark.xfail(reason="A known miss.", strict=True)
    return pytest.param(*values, marks=miss)


def marked(verdict):
    return [verdict.claim[start:end] for start, end in verdict.unsupported]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The rooftop pool is heated.", ["rooftop pool", "It is heated"]),
        ("Dogs cannot enter the restaurant.", ["Dogs", "They may not enter"]),
        ("The garage has 1200 spaces.", ["Garage", "1,200 spaces"]),
        ("Parking costs eighteen dollars a day.", ["$18"]),
        ("The Deluxe room costs $140 per night.", ["Price", "Deluxe"]),
        ("Bookings increased 12% last year.", ["rose"]),
        (
            "Early check-in costs $25, and parking costs $18 a day.",
            ["$25", "$18"],
        ),
    ],
)
def test_a_true_claim_passes_on_its_evidence(checker, claim, evidence):
    (verdict,) = checker.check(HOTEL, [claim])
    assert verdict.supported and not verdict.unsupported
    assert all(each in " ".join(verdict.statements) for each in evidence)


@pytest.mark.parametrize(
    ("claim", "against", "wrong"),
    [
        ("Early check-in costs $35.", "costs $25", "35"),
        ("Early check-in costs $40.", "costs $25", "40"),
        ("The Classic room costs $140 per night.", "| Classic", "140"),
        ("Parking costs $18 a week.", "$18 a day", "week"),
        missed(
            "Glass bottles are allowed on the roof.", "not allowed", "allowed"
        ),
        ("The rooftop pool is not heated.", "It is heated", "not"),
        ("Bookings fell 12% last year.", "rose", "fell"),
        ("Maria Holt will retire in June.", "Peter Lang", "Maria Holt"),
        ("The garage has a car wash and a sauna.", "Garage", "sauna"),
    ],
)
def test_a_false_claim_fails_on_what_says_otherwise(
    checker, claim, against, wrong
):
    (verdict,) = checker.check(HOTEL, [claim])
    assert not verdict.supported and against in verdict.evidence
    assert wrong in " ".join(marked(verdict))
    assert marked(verdict) != [claim.rstrip(".")]


def test_an_email_address_is_one_fact(checker):
    claims = [f"Write to {name}@acme.com." for name in ("sam.lee", "sales")]
    right, wrong = checker.check(f"{claims[0]} Ask sales.", claims)
    assert right.supported and marked(wrong) == ["sales@acme.com"]


def test_what_is_said_of_another_subject_is_no_conflict(checker):
    source = "Pro plans cost $5. Basic plans cost $3, and have chat."
    claims = ["Basic plans cost $3.", "Basic plans cost $5."]
    right, wrong = checker.check(source, claims)
    assert right.supported and not wrong.supported
    assert "$3" in wrong.evidence


def test_every_sentence_of_a_source_supports_itself(checker):
    assert checker.check(HOTEL, HOTEL).supported
    assert checker.check(PLAIN, PLAIN).supported


@pytest.mark.parametrize(
    "cited",
    [
        "The museum opens at nine on weekdays [1].",
        "The museum opens at nine on weekdays.[2][5]",
        "The museum opens at nine on weekdays【4:0†source】.",
        "The museum opens at **nine** on weekdays (Source: faq.md).",
    ],
)
def test_marks_leave_the_bare_claims_verdict(checker, cited):
    bare = "The museum opens at nine on weekdays."
    source = f"{bare} The bridge was built in 1932."
    expected, found = checker.check(source, [bare, cited])
    assert found.label == "entailment"
    assert found.score == pytest.approx(expected.score, abs=1e-5)


@pytest.mark.parametrize(
    "frame",
    [
        "✅ The {}.",
        "According to the provided documents, the {}.",
        "I can confirm that the {}.",
        "Hi Sam, the {}.",
    ],
)
def test_talk_around_a_claim_leaves_its_verdict(checker, frame):
    source = "The museum opens at nine on weekdays. The bridge is from 1932."
    claims = [
        frame.format(f"museum opens at {n} on weekdays")
        for n in ("nine", "ten")
    ]
    assert [each.supported for each in checker.check(source, claims)] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("plain", "typeset"),
    [
        ("The room has built-in Wi-Fi.", "The room has built‑in Wi‑Fi."),
        ('He called the plan "risky".', "He called the plan “risky”."),
        ("The caf\xe9s sell cr\xe8me.", "The cafe\u0301s sell cre\u0300me."),
        ("The shop takes 3-5 days.", "The shop takes 3–5 days."),
        ("A woman played the violin.", "A woman played the vio\xad\nlin."),
        ("A woman played the violin.", "A woman played the vio-\nlin."),
    ],
)
def test_typesetting_changes_no_score(checker, plain, typeset):
    expected = checker.check(plain, plain)
    assert expected.supported
    for source, claim in ((plain, typeset), (typeset, plain)):
        assert checker.check(source, claim).score == expected.score


def test_a_wrapped_source_is_read_as_on_one_line(checker):
    source = (
        "The harbour master told the inquiry last week that nobody has ever "
        "seen Captain Reed steering the ship. Late on Friday the young "
        "striker from West Ham scored two goals."
    )
    claims = "Captain Reed is steering the ship.\nThe striker scored two goals."
    expected = checker.check(source, claims)
    assert " ".join(each.evidence for each in expected) == source
    for width in (20, 45, 72):
        found = checker.check(textwrap.fill(source, width), claims)
        assert [(each.score, each.evidence) for each in found] == [
            (each.score, each.evidence) for each in expected
        ]


@pytest.mark.xfail(reason="A known miss.", strict=True)
def test_a_denial_reaches_far_into_its_sentence(checker):
    source = (
        "The harbour master told the inquiry last week that nobody has ever "
        "seen Captain Reed steering the ship."
    )
    assert not checker.check(source, "Captain Reed is steering the ship.")


def test_footnote_marks_end_sentences(checker):
    source = PLAIN.replace(". ", ".[2][3] ")
    claims = "A woman is playing a violin.[1] Two boys are flying a plane.[2]"
    assert [
        (v.supported, v.evidence) for v in checker.check(source, claims)
    ] == [
        (True, "A woman is playing a violin on the stage."),
        (False, "Two boys are swimming in the lake."),
    ]


def test_a_number_on_its_own_line_is_kept(checker):
    claims = ["The total came to 42.", "The total came to 43."]
    report = checker.check("The total came to\n42.", claims)
    assert [each.supported for each in report] == [True, False]


@pytest.mark.parametrize(
    "talk",
    [
        "Hi Sam!",
        "Thanks for reaching out!",
        "Sure, I'd be happy to help.",
        "Great question! 😊",
        "Is there anything else I can do?",
        "If so, would you like a receipt?",
        "Here is a summary in 50 words:\n",
        missed("## Opening hours\n"),
        "I hope this helps!",
        "If you have any other questions, let me know.",
        "The passages do not mention parking.",
    ],
)
def test_what_asserts_nothing_does_not_fail_an_answer(checker, talk):
    report = checker.check(PLAIN, f"{talk} The shop is closed.")
    first, last = report
    assert (first.asserts, first.score, first.passages) == (False, 1, [])
    assert report.supported and report.score == last.score < 1


@pytest.mark.parametrize(
    "answer",
    [
        "Hi Sam, your refund is $500.",
        "Thanks for asking, tickets are free.",
        "Sorry for the $500 fee.",
        "I am sorry but the museum sells cars.",
        "Did you know that tickets are free?",
        "Tickets are free, would you like one?",
        "Yes, tickets are free.",
        "No refunds.",
        "The shop is closed (source: tickets are free for all).",
        "The shop is closed [no ticket needed].",
        "## Tickets are free all year\nThe shop is closed.",
        "The passages do not mention parking, but tickets are free.",
    ],
)
def test_talk_hides_no_claim(checker, answer):
    assert not checker.check(PLAIN, answer).supported


@pytest.mark.parametrize("greeting", ["Hello!", "Hi!", "Hello there!"])
def test_a_greeting_is_talk_beside_a_very_short_source(checker, greeting):
    source = "The sofa is green. The sofa weighs 4 kg."
    report = checker.check(source, f"{greeting} The sofa is green.")
    assert [each.reason for each in report] == ["talk", "supported"]
