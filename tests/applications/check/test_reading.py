"""Each form of source becomes statements that stand alone."""

import json
import pathlib
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awe_keras.applications.check.reading import records
from awe_keras.applications.check.reading.excerpts import Excerpt
from awe_keras.applications.check.reading.reader import Reader
from tests.text.test_sentences import PIECES


def statements(text):
    return Reader({"warranty", "delivery"}).read(Excerpt.of(text))


def read(text):
    return [": ".join([*s.headings, s.wording.text]) for s in statements(text)]


TEAM = ["Plan Team: Plan: Team", "Plan Team: Price: $49", "Plan Team: SSO: no"]
ROW = {"Plan": "Team", "Price": "$49", "SSO": False}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROW),
        json.dumps([ROW], indent=2),
        repr(ROW),
        f"```json\n{json.dumps(ROW)}\n```",
        "| Plan | Price | SSO |\n|---|--:|:-:|\n| **Team** | $49 | ❌ |",
        "Plan | Price | SSO\n---|---|---\nTeam | $49 | No",
        "Plan,Price,SSO\r\nTeam,$49,FALSE\r\n",
        'Plan;Price;SSO\n"Team";"$49";no',
        "Plan\tPrice\tSSO\nTeam\t$49\tNo\n",
        "<table><thead><tr><th>Plan<th>Price<th>SSO</thead>\n<tr>\n <td>"
        "Team</td><td><del>$59</del> $49</td><td>&#10007;</td></tr></table>",
    ],
)
def test_a_row_reads_alike_in_every_form(text):
    assert read(text) == TEAM


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"inStock": true, "eta": null}', ["in Stock: yes", "eta: unknown"]),
        ('{"ok": true, "weight_kg": 8}', ["ok: yes", "weight: 8 kg"]),
        ('{"hours": {"Monday": "9-5"}}', ["hours: Monday: 9-5"]),
        ('{"tags": ["a", "b"], "notes": []}', ["tags: a, b", "notes: none"]),
        ('{"a": true}\n{"b": false}', ["a: yes", "b: no"]),
        (
            '{"text": "It doesn\\u2019t leak. It is dry."}',
            ["text: It doesn't leak.", "text: It is dry."],
        ),
        ('{"result": "{\\"paid\\": false}"}', ["result: paid: no"]),
        ("It doesn&rsquo;t leak.", ["It doesn't leak."]),
        ("It doesn&amp;#39;t leak.", ["It doesn't leak."]),
        ('{"cut": "It doesn\\u2019t leak', ['{"cut": "It doesn\'t leak']),
        ("<!-- Old. --><p>New\n one.</p><script>x()</script>", ["New one."]),
        (
            '<p hidden>Old.</p><p style="display: none">Old.</p><p>New.</p>',
            ["New."],
        ),
        ("<h2>Fees</h2><ul><li>No fee</li></ul>", ["Fees", "Fees: No fee"]),
        ("It costs ~~$9~~ $4.", ["It costs $4."]),
        ("- [ ] Paid\n- [x] Sent", ["Paid: no", "Sent"]),
        (
            "<li><input type=checkbox> Paid"
            "<li><input type=checkbox checked> Sent",
            ["Paid: no", "Sent"],
        ),
        ("❌ Pets\n❌ No smoking", ["Pets: no", "No smoking"]),
        (
            "Use `<b>a</b>` and List<String>.",
            ["Use <b>a</b> and List<String>."],
        ),
        ("<table><tr><th>Weight<td>5 kg</table>", ["Weight: 5 kg"]),
        (
            "Kofi: I'll fix my part. It is late.",
            ["Kofi will fix Kofi's part.", "Kofi: It is late."],
        ),
        ("[10:02] **Dr. Lee** (host): I am late.", ["Dr. Lee is late."]),
        ("Note: I am late.", ["Note: I am late."]),
        (
            "From: Ann <a@b.org>\n\nI agree.\n\n"
            "On Monday, 3 May, Bo wrote:\n> I don't.",
            [
                "From: Ann <a@b.org>",
                "From Ann: Ann agree.",
                "From Bo: On Monday, 3 May, Bo wrote:",
                "On Monday, 3 May, Bo wrote: From Bo: Bo don't.",
            ],
        ),
        ("Well, we tried\nit, and left.", ["Well, we tried it, and left."]),
    ],
)
def test_a_text_says_what_its_reader_would_see(text, expected):
    assert read(text) == expected


def test_a_cell_that_spans_rows_is_in_each():
    page = (
        "<table><tr><th>Plan<th>Term<th>Price<tr><td rowspan=2>Pro<td>month"
        "<td>$5<tr><td>year<td>$50</table>"
    )
    assert read(page)[-1] == "Plan Pro: Price: $50"


def test_a_page_break_cuts_no_sentence():
    text = (
        pathlib.Path(__file__).with_name("page_footer.txt").read_text("utf-8")
    )
    assert "Help Centre: The warranty doesn't cover water damage." in read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"a": 1, "in_stock": false}', '"in_stock": false'),
        ('{"a": "One. It\\u2019s two."}', "It\\u2019s two."),
        ("<p>One.</p><p>R&amp;D <b>pays</b>.</p>", "R&amp;D <b>pays</b>."),
        ("a,b\n1,2\n3,4\n", "3,4"),
    ],
)
def test_a_statement_knows_its_place_in_the_users_text(text, expected):
    assert text[slice(*statements(text)[-1].span)] == expected


def test_a_record_past_the_limit_is_refused():
    def nested(depth):
        return '{"a":' * depth + "1" + "}" * depth

    assert len(statements(nested(records.MAX_DEPTH))) == 1
    with pytest.raises(ValueError, match="nested more than 50"):
        statements(nested(100_000))


MARKUP = [
    *PIECES,
    *"{},;&<=/\\\f~❌",
    *"<p> </p> <table> <tr> <td> <a href=x> </a> <!-- -->".split(),
    *"<s> &amp; ``` ~~".split(),
    '{"a":',
    '"b"',
    "- [ ] ",
    "Page 1\n",
    "Al: I ",
]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(MARKUP), max_size=30).map("".join))
def test_any_text_is_read_with_sound_offsets(text):
    for each in statements(text):
        wording = each.wording
        assert len(wording.text) == len(wording.starts) == len(wording.ends) > 0
        assert 0 <= each.span[0] <= each.span[1] <= len(text)


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece",
    [
        *MARKUP,
        "<a ",
        '\n{"a"',
        "a,b\n",
        'a,"b\n',
        "犬犬犬。",
        "given ",
        "a.b",
        "1 ",
    ],
)
def test_no_source_and_no_answer_takes_quadratic_time(checker, piece):
    def seconds(count):
        start = time.process_time()
        try:
            checker.check(f"a {piece * count}.", f"a {piece * 40}.")
            checker.check(f"a {piece * 40}.", f"a {piece * (count // 10)}.")
        except ValueError as error:
            assert "nested" in str(error)
        return time.process_time() - start

    assert seconds(20_000) < 40 * seconds(2_000) + 0.5
