import html.parser
import json
import shutil
import subprocess

import pytest

from tests.applications.check.documents import HOTEL

HOSTILE = "<script>document.title='run'</script><img src=x> &amp; \"'"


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
def saved(general, tmp_path):
    sources = {HOSTILE: f"{HOTEL}\n{HOSTILE}\ud800\u202e"}
    claims = ["Hi!", "Parking costs $19 a day.", HOSTILE, "x" * 400]
    general.check(sources, claims).save(tmp_path / "report.html")
    return tmp_path / "report.html"


def assert_sound(page):
    assert not {"script", "img", "link"} & {tag for tag, _ in page.tags}
    assert page.text.count(HOSTILE) >= 3 and "\u202e" not in page.text
    assert {"19", "Parking costs $18 a day."} <= set(page.marks)
    ids = {f"#{each['id']}" for _, each in page.tags if "id" in each}
    assert ids == {each["href"] for _, each in page.tags if "href" in each}


def test_the_page_marks_both_sides_and_keeps_text_as_text(saved):
    assert_sound(Page(saved.read_text("utf-8")))


def test_a_report_needs_a_pages_name(general, tmp_path):
    with pytest.raises(ValueError, match=r"end in \.html"):
        general.check("a", "a").save(tmp_path / "report.pdf")
    assert not list(tmp_path.iterdir())


MEASURE = """<iframe src="report.html" width=900 onload="
  const page = this.contentDocument;
  const cells = [...page.querySelector('tr.unsupported').cells];
  document.body.textContent = JSON.stringify({
    html: page.documentElement.outerHTML,
    title: page.title,
    overflow: page.documentElement.scrollWidth - 900,
    cells: cells.map(cell => cell.getBoundingClientRect()),
  })"></iframe>"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_shows_claims_beside_evidence_and_runs_nothing(saved):
    (frame := saved.with_name("frame.html")).write_text(MEASURE)
    flags = (
        "--headless --no-sandbox --allow-file-access-from-files --dump-dom "
        "--disable-background-networking --disable-component-update"
    )
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    profile = f"--user-data-dir={saved.parent / 'profile'}"
    command = ["chromium", *flags.split(), offline, profile, frame.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    seen = json.loads(Page(shown.stdout).text)
    assert_sound(Page(seen["html"]))
    claim, evidence = seen["cells"]
    assert claim["top"] == evidence["top"] and claim["left"] < evidence["left"]
    assert seen["title"] != "run" and seen["overflow"] <= 0
