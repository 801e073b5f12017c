"""The tokenizer without TensorFlow gives the ids of the one with it."""

import json
import random
import re

import pytest

from awe_keras.text import token_rules, unicode_tables
from awe_keras.text.plain_tokenizer import PlainTokenizer
from awe_keras.text.tokenizer import Tokenizer
from scripts import build_unicode_tables

VOCABULARY = ["a", "the", "n't", "'s", ".", "7", "-5", "été", "犬", "dollars"]
EVERY_CHARACTER = list(map(chr, range(0x110000)))
# Every word that a rule names, and what stands around such words.
WORDS = sorted(set(re.findall(r"[a-z]{2,}", repr(token_rules.VERSIONS))))
PIECES = [
    *"0 00 000 1 5 12 250 1999 .5 3.50 1,000 12345678901234567 ٣ ²".split(),
    *". , - -- : % $ € £ ( ' ` `` '' ’ “ − – ½ a k m p i I N'T 's 'd".split(),
    *"one two twenty hundred thousand million and point may th".split(),
    *"\t\n\x00\x01\x04\x1c\x85\xa0\xad\u200b\u2028\ud800\u0301😀",
]


def assert_same(texts, version, max_length=128):
    graph = Tokenizer(VOCABULARY, max_length, version)
    plain = PlainTokenizer(VOCABULARY, max_length, version)
    ids, truncated = graph.encode(texts)
    rows = zip(texts, ids.to_list(), truncated.numpy().tolist(), strict=True)
    for text, *expected in rows:
        tokens, is_cut = plain.split(text)
        assert [plain.look_up(tokens), is_cut] == expected, ascii(text)


def mixtures(parts, count, joints=("",), longest=12):
    chance = random.Random(0)
    return [
        "".join(
            chance.choice(chance.choice(parts)) + chance.choice(joints)
            for _ in range(chance.randrange(longest))
        )
        for _ in range(count)
    ]


@pytest.fixture(params=token_rules.VERSIONS)
def version(request):
    return request.param


def test_words_numbers_and_marks(version):
    joints = ("", " ", " ", " ", "-")
    assert_same(mixtures([WORDS, PIECES, PIECES], 3000, joints), version)


def test_random_characters_from_all_of_unicode(version):
    parts = [EVERY_CHARACTER, EVERY_CHARACTER[:0x3400], PIECES]
    assert_same(mixtures(parts, 2000), version)


def test_marks_that_join_or_change_places(version):
    # Among them are some that are newer than Python's own Unicode.
    joining = (
        "aeıſ가각\u1100\u1161\u11a8\u0301\u0323\u0345\u0897\u034fかﾞ\u3099"
        "\U000105d2\u0307\U00011382\U000113c9\U0001611e\U0001e08f"
        "\u1acf\U0001e6e3"  # And some that are newer than TensorFlow's.
    )
    assert_same(mixtures([joining], 1000, longest=6), version)


@pytest.mark.parametrize("max_length", [1, 2])
def test_both_cut_at_the_same_byte(version, max_length):
    endings = ["é", "犬", "😀", "\ud800", " b", "b"]
    texts = ["a" * n + end for n in range(26, 66) for end in endings]
    assert_same(texts, version, max_length)


@pytest.mark.slow
def test_every_character(version):
    runs = [EVERY_CHARACTER[i : i + 32] for i in range(0, 0x110000, 32)]
    texts = [joint.join(run) for run in runs for joint in ("", "a", "1.")]
    assert_same(texts, version, max_length=1024)


@pytest.mark.slow
def test_the_shipped_tables_are_tensorflows():
    shipped = json.loads(unicode_tables.FILE.read_bytes())
    assert shipped == build_unicode_tables.tables()


def test_every_ascii_character(version):
    # These skip the rules before case folding, which must not concern them.
    assert_same([f"a{chr(n)}b {chr(n)}1" for n in range(128)], version)
