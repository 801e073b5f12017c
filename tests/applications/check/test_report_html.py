import html.parser
import json
import os
import shutil
import subprocess

import pytest

from awe_keras.applications.check import report_html, report_text
from awe_keras.checker import Checker
from awe_keras.data import answer_tables
from tests.applications.check.documents import HOTEL

HOSTILE = "<script>document.title='run'</script><img src=x> &amp; \"'"
CLAIM = "The **Pro** plan costs **$159 per month**."
FORMS = {
    "prose": "The Pro plan costs **$149 per month**. It has ten seats.",
    "table": "| Plan | Price |\n|---|---|\n| **Pro** | $149 per month |",
    "html": "<h1>Pro plan</h1><p>It costs <b>$149</b> per month.</p>",
    "csv": "plan,price,seats\nPro,$149 per month,10\nBasic,$9 per month,1",
    "record": {"plan": "Pro", "price": "$149 per month", "seats": 10},
    "transcript": "Ann: And the Pro plan?\nKofi: It costs $149 per month.",
    "email": "From: Kofi <k@example.org>\nSubject: Pro plan\n\n"
    "The Pro plan costs $149 per month.",
}


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text, self.marks = [], "", []
        self._in_mark = False
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._in_mark = tag == "mark"

    def handle_endtag(self, tag):
        self._in_mark = False

    def handle_data(self, data):
        self.text += data
        self.marks += [data] * self._in_mark


@pytest.fixture
def saved(tmp_path):
    sources = {HOSTILE: f"{HOTEL}\n{HOSTILE}\ud800\u202e"}
    claims = ["Hi!", "Parking costs $19 a day.", HOSTILE, "x" * 400]
    report = Checker.load().check(sources, claims, question=HOSTILE)
    report.save(tmp_path / "report.html")
    return tmp_path / "report.html"


def assert_sound(page):
    assert not {"script", "img", "link"} & {tag for tag, _ in page.tags}
    assert page.text.count(HOSTILE) >= 3 and "\u202e" not in page.text
    assert {"$19", "Parking costs $18 a day."} <= set(page.marks)
    ids = {f"#{each['id']}" for _, each in page.tags if "id" in each}
    assert ids == {each["href"] for _, each in page.tags if "href" in each}


def test_the_page_marks_both_sides_and_keeps_text_as_text(saved):
    assert_sound(Page(saved.read_text("utf-8")))


def test_a_report_needs_a_pages_name(tmp_path):
    with pytest.raises(ValueError, match=r"end in \.html"):
        Checker.load().check("a", "a").save(tmp_path / "report.pdf")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("claim", "word", "shown"),
    [
        ("It is **$149 a month** now.", "149 a month** now", "149 a month now"),
        ("| Pro | *ten* seats |", "Pro | *ten", "Pro · ten"),
        ("See [this](https://a.org/x_y_) [2].", "[2]", "[2]"),
        ("Run `ls *.py | wc`.", "`ls *.py | wc`", "ls *.py | wc"),
        ("ls *.py *.md | wc", "*.py *.md | wc", "*.py *.md | wc"),
        ("It is 2 * 3 ✅.", "2 * 3 ✅", "2 * 3 ✅"),
    ],
)
def test_marks_stay_on_their_words_without_the_markdown(claim, word, shown):
    start = claim.index(word)
    marks = [(start, start + len(word), "")]
    text = report_text.marked(report_text.without_markdown(claim), marks)
    assert Page(text).marks == [shown]


def table_page(rows):
    entries = answer_tables.read(rows).entries
    check = Checker.load().check
    checked = [(each, check(*each.answer[:2])) for each in entries]
    return report_html.table_page(checked, [("AUC", "0.750")])


def test_a_tables_page_leads_with_its_summary_and_its_failures():
    row = {"source": HOTEL, "supported": "yes", HOSTILE: HOSTILE}
    rows = [
        row | {"ticket_id": "T-1", "claim": "Parking costs $18 a day."},
        row | {"ticket_id": HOSTILE, "claim": "Parking costs $19 a day."},
    ]
    page = Page(table_page(rows))
    order = "answers: 1 of 2", "0.750", f"ticket_id {HOSTILE}", "yesDiff", "T-1"
    places = [page.text.index(each) for each in order]
    assert places == sorted(places) and page.text.count("Differs") == 1
    assert_sound(page)


MEASURE = """<iframe src="report.html" width=900 onload="
  const page = this.contentDocument;
  const cells = [...page.querySelector('tr.unsupported').cells];
  document.body.textContent = JSON.stringify({
    html: page.documentElement.outerHTML,
    title: page.title,
    overflow: page.documentElement.scrollWidth - 900,
    cells: cells.map(cell => cell.getBoundingClientRect()),
    rows: [...page.querySelectorAll('tr')].map(row => row.innerText),
  })"></iframe>"""


def seen_in_a_browser(saved):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    (frame := saved.with_name("frame.html")).write_text(MEASURE)
    flags = (
        "--headless --allow-file-access-from-files --dump-dom --disable-gpu "
        "--disable-background-networking --disable-component-update"
    )
    # Chromium's sandbox does not start under root.
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    profile = f"--user-data-dir={saved.parent / 'profile'}"
    command = ["chromium", *flags.split(), offline, profile, frame.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(Page(shown.stdout).text)


@pytest.mark.slow
def test_a_browser_shows_claims_beside_evidence_and_runs_nothing(saved):
    seen = seen_in_a_browser(saved)
    assert_sound(Page(seen["html"]))
    claim, evidence = seen["cells"]
    assert claim["top"] == evidence["top"] and claim["left"] < evidence["left"]
    assert seen["title"] != "run" and seen["overflow"] <= 0


@pytest.mark.slow
def test_a_browser_shows_each_form_of_source_as_plain_words(tmp_path):
    rows = [{"source": source, "claim": CLAIM} for source in FORMS.values()]
    (saved := tmp_path / "report.html").write_text(table_page(rows), "utf-8")
    seen = seen_in_a_browser(saved)
    shown = [row for row in seen["rows"] if "$149" in row]
    assert len(shown) == len(FORMS) and seen["overflow"] <= 0
    for row in shown:
        assert row.startswith("The Pro plan costs $159 per month.")
        assert not set(row) & set('|*{"') and "<b>" not in row
