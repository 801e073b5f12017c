import gzip
import json
import random

from scripts.checker_data import edits, records, summaries, written_answers

TEXT = """=== a-1 | table | shops
--- plans.md
| Plan | Price | Chat |
|---|---|---|
| Solo | $5 | No |
| Team | $9 | Yes |
>>>
Q: What does Solo cost?
A: It costs {{only $5|only $9|borrowed}}.{{| It has a trial.|added}}
"""


def wrong_words(row):
    return [row.claim[start:end] for start, end in row.unsupported_spans]


def test_each_site_gives_one_false_answer(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (document,) = written_answers.documents(tmp_path)
    true, borrowed, added = document.rows()
    assert (true.claim, true.supported) == ("It costs only $5.", True)
    assert (borrowed.claim, wrong_words(borrowed)) == (
        "It costs only $9.",
        ["9"],
    )
    assert wrong_words(added) == [" It has a trial."]
    assert (borrowed.contradicted, added.contradicted) == (True, False)
    for row in records.rows(document, random.Random(0)):
        if "$" in row.claim and "Solo" in row.claim:
            assert row.supported == ("$5" in row.claim)


def test_a_planted_fault_changes_its_sentence():
    sentences = ["Ann met Bo at 5 pm.", "The fee is at least $40 with Cy."]
    rows = list(edits.rows(sentences, "", random.Random(0), 2))
    false = [row for row in rows if not row.supported]
    assert len(false) == 2
    for row in false:
        assert all(wrong_words(row)) and not row.claim.endswith(
            tuple(sentences)
        )


def test_the_written_answers_are_well_formed():
    rows = [row for each in written_answers.documents() for row in each.rows()]
    assert sum(row.supported for row in rows) > 8000
    assert not [row.claim for row in rows if "{{" in row.claim]


def test_the_summaries_are_well_formed():
    found = [text for _, _, text in summaries.summaries()]
    assert len(found) > 2000
    assert not [s for s in found if "{{" in written_answers.true_side(s)]


def test_a_summary_finds_its_article_by_its_key(tmp_path, monkeypatch):
    articles = ["Ann won the race.", "Bo lost his hat."]
    (tmp_path / "answers").mkdir()
    with gzip.open(tmp_path / "answers" / "bump.jsonl.gz", "wt") as lines:
        lines.writelines(json.dumps({"source": a}) + "\n" for a in articles)
    (tmp_path / "1.txt").write_text(
        f"=== bump {summaries.key_of(articles[1])}\n"
        "A: Bo {{mislaid|found|polarity}} a hat.\n"
    )
    monkeypatch.setattr(summaries, "FOLDER", tmp_path)
    assert [row[:3] for row in summaries.rows(tmp_path)] == [
        (articles[1], "Bo mislaid a hat.", True),
        (articles[1], "Bo found a hat.", False),
    ]
