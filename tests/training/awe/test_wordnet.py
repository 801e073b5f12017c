"""A few records in WordNet's formats, and the counts that they give."""

import pytest

from awe_keras.training.awe import label_counts, lexicon_counts, wordnet

FILES = {
    "data.noun": """\
  1 The licence is indented.
01 03 n 01 entity 0 001 ~ 02 n 0000 | all
02 03 n 01 animal 0 003 @ 01 n 0000 ~ 03 n 0000 ~ 04 n 0000 | a being
03 05 n 02 dog 0 hound 0 001 @ 02 n 0000 | it barks
04 05 n 01 mouse 0 001 @ 02 n 0000 | it squeaks
05 13 n 02 sausage 0 dog 1 000 | a rare sense
""",
    "index.noun": """\
entity n 1 0 1 0 01
animal n 1 0 1 0 02
dog n 2 1 @ 2 1 03 05
hound n 1 0 1 0 03
mouse n 1 0 1 0 04
sausage n 1 0 1 0 05
""",
    "data.adj": """\
01 00 a 01 fast(a) 0 001 ! 02 a 0101 | quick
02 00 a 01 slow 0 001 ! 01 a 0101 | not quick
""",
    "index.adj": "fast a 1 0 1 0 01\nslow a 1 0 1 0 02\n",
    "cntlist.rev": "dog%1:05:00:: 1 42\ndog%1:13:01:: 2 1\n",
    "noun.exc": "mice mouse\n",
}
EMPTY = "data.verb index.verb data.adv index.adv verb.exc adj.exc"
KNOWN = """
entity animal animals dog dogs hound mouse mice sausage fast slow faster slower
"""
WORDS = KNOWN.split()


@pytest.fixture
def folder(tmp_path):
    for name, text in (dict.fromkeys(EMPTY.split(), "") | FILES).items():
        (tmp_path / name).write_text(text)
    return tmp_path


def counts_by_pair(mined):
    rows = zip(
        mined.premise_rows, mined.hypothesis_rows, mined.counts, strict=True
    )
    return {(WORDS[a], WORDS[b]): counts for a, b, counts in rows}


def test_pairs_come_from_usual_senses_in_each_form(folder):
    pairs = wordnet.word_pairs(folder, WORDS)
    found = {(p.first, p.second): p.relation for p in pairs}
    assert {b: r for (a, b), r in found.items() if a == "dog"} == {
        "hound": "synonym",
        "animal": "hypernym",
        "mouse": "sibling",
    }
    assert found["mice", "animals"] == "hypernym"
    assert found["faster", "slower"] == "antonym"
    assert ("animal", "dog") not in found


def test_counts_have_a_direction_and_pairs_can_be_left_out(folder):
    parts = [lexicon_counts.of_wordnet(folder, WORDS)]
    mined = label_counts.summed(parts, len(WORDS))
    counts = counts_by_pair(mined)
    pairs = ("dog", "animal"), ("animal", "dog"), ("slow", "fast")
    assert [counts[pair].argmax() for pair in pairs] == [0, 1, 2]

    (folder / "out.tsv").write_text("word1\tword2\nAnimal\tdog\tTrue\n")
    kept = lexicon_counts.without(mined, folder / "out.tsv", WORDS)
    assert counts.keys() - counts_by_pair(kept).keys() == {
        ("dog", "animal"),
        ("animal", "dog"),
        ("dogs", "animals"),
        ("animals", "dogs"),
    }


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="wordnet-base"):
        wordnet.word_pairs(tmp_path, WORDS)
