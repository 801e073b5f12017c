import unicodedata

import hypothesis
import pytest
import tensorflow as tf
from hypothesis import strategies as st

from awe_keras.text import tokenizer as tokenizer_module
from awe_keras.text.texts import fold
from awe_keras.text.tokenizer import BYTES_PER_TOKEN, UNKNOWN_IDS, Tokenizer

PIECES = [*"aÉß.,'’-19 \t\n\0\u0301\u200d中😀", "n't", "'s", "dog"]
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(PIECES)).map("".join)
ROWS = TEXTS | st.binary(max_size=30)
examples = hypothesis.settings(
    max_examples=50,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer(["a", "dog", "été"])


def encoded(tokenizer, texts):
    ids, truncated = tokenizer.encode(texts)
    return list(zip(ids.to_list(), truncated.numpy().tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("A dog, running!", "a dog , running !"),
        ("It isn’t Bob's; we'll see", "it is n't bob 's ; we 'll see"),
        ("CAN'T", "ca n't"),
        ("'same' o'clock", "' same ' o ' clock"),
        ("3.14 or 1,000.5.", "3.14 or 1,000.5 ."),
        ("well-known H2O $5", "well - known h2o $ 5"),
        ("ÉTÉ E\u0301te\u0301", "été été"),
        ("Straße ﬁne Ｄｏｇ", "strasse fine dog"),
        ("ΟΔΟΣ οδος", "οδοσ οδοσ"),
        ("Собака БЕЖИТ", "собака бежит"),
        ("الكلب يجري؟", "الكلب يجري ؟"),
        ("कुत्ता दौड़ता", "कुत्ता दौड़ता"),
        ("개가 달린다", "개가 달린다"),
        ("犬が走るdog", "犬 が 走 る dog"),
        ("good😀😀dog", "good 😀 😀 dog"),
        ("❤\ufe0f 👩\u200d🔬", "❤ 👩 🔬"),
        ("a\0b\x1bc\x7fd\r\ne\tf", "a b c d e f"),
        ("a\xa0b\u2028c\u3000d", "a b c d"),
        ("\ufeffhy\xadphen", "hyphen"),
        ("a\ud800b", "a b"),
        (b"caf\xe9 \xff\xfedog\xc3", "caf dog"),
        (" \t\n", ""),
        ("", ""),
    ],
    ids=ascii,
)
def test_examples(tokenizer, text, tokens):
    assert tokenizer.words([text]) == [tokens.split()]


def test_ids_start_at_one_and_are_padded_with_zero(tokenizer):
    ids = tokenizer(["A dog ÉTÉ", "", "dog"])
    assert ids.dtype == tf.int32
    assert ids.numpy().tolist() == [[1, 2, 3], [0, 0, 0], [2, 0, 0]]


@pytest.mark.parametrize("vocabulary", [[], ["a", "b"]])
def test_unknown_words_keep_their_hash_in_every_release(vocabulary):
    tokenizer = Tokenizer(vocabulary)
    hashes = [361858, 197042, 780438, 306610, 361858]
    ids = tokenizer(["zebra Photosynthesis ÉTÉ 犬 zebra"]).numpy()[0]
    assert (ids - tokenizer.vocabulary_size).tolist() == hashes


def test_an_empty_batch(tokenizer):
    assert tokenizer([]).shape == (0, 0)
    assert encoded(tokenizer, []) == tokenizer.words([]) == []


def test_cutting_is_reported():
    tokenizer = Tokenizer(["a"], max_length=2)
    assert encoded(tokenizer, ["a", "a a", "a a a"]) == [
        ([1], False),
        ([1, 1], False),
        ([1, 1], True),
    ]


@pytest.mark.parametrize("piece", ["a", "a ", "犬", " ", "\u0301", "\ufdfa"])
def test_a_huge_text_is_cut_and_leaves_its_neighbour_alone(tokenizer, piece):
    (ids, truncated), other = encoded(tokenizer, [piece * 2_000_000, "dog"])
    assert truncated and len(ids) <= tokenizer.max_length
    assert other == ([2], False)


def test_a_cut_inside_a_character_leaves_valid_text():
    tokenizer = Tokenizer(max_length=1)
    kept = "a" * (BYTES_PER_TOKEN - 1)
    assert tokenizer.words([kept + "é"]) == [[kept]]


def test_words_keep_their_order_across_chunks(tokenizer, monkeypatch):
    monkeypatch.setattr(tokenizer_module, "_CHUNK_ROWS", 2)
    assert tokenizer.words(iter("abcde")) == [[letter] for letter in "abcde"]


def test_a_graph_gives_the_same_ids(tokenizer):
    texts = ["A dog isn't", "", "犬 ÉTÉ"]
    traced = tf.function(
        tokenizer.__call__,
        input_signature=[tf.TensorSpec([None], tf.string)],
        autograph=False,
    )
    assert traced(texts).numpy().tolist() == tokenizer(texts).numpy().tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_length": 0}, "`max_length` from 1 to 4096. Received: 0"),
        ({"max_length": 4097}, "`max_length` from 1 to 4096. Received: 4097"),
        ({"vocabulary": ["a", "a"]}, "distinct, non-empty"),
        ({"vocabulary": [""]}, "distinct, non-empty"),
    ],
)
def test_wrong_options(options, message):
    with pytest.raises(ValueError, match=message):
        Tokenizer(**options)


def test_vector_files_fold_words_the_same_way(tokenizer):
    words = ["ÉTÉ", "Straße", "İzmir", "ΟΔΟΣ", "ǅ", "ﬁ", "ǰ", "ΐ", "㎒", "N’T"]
    assert tokenizer.words(words) == [[fold(w)] for w in words]


@examples
@hypothesis.given(rows=st.lists(ROWS, max_size=4))
def test_a_row_does_not_depend_on_its_batch(tokenizer, rows):
    alone = [encoded(tokenizer, [row])[0] for row in rows]
    assert encoded(tokenizer, rows) == alone


@examples
@hypothesis.given(row=ROWS)
def test_any_bytes_give_one_valid_id_for_each_clean_token(tokenizer, row):
    [words], [(ids, _)] = tokenizer.words([row]), encoded(tokenizer, [row])
    assert len(words) == len(ids)
    assert all(0 < i < tokenizer.vocabulary_size + UNKNOWN_IDS for i in ids)
    categories = set(map(unicodedata.category, "".join(words)))
    assert not categories & {"Cc", "Cf", "Cs", "Zl", "Zp", "Zs"}


@examples
@hypothesis.given(first=TEXTS, second=TEXTS)
def test_a_space_separates_two_texts(tokenizer, first, second):
    left, right, both = tokenizer.words([first, second, f"{first} {second}"])
    assert both == (left + right)[: tokenizer.max_length]


@examples
@hypothesis.given(text=TEXTS, form=st.sampled_from(["NFC", "NFD"]))
def test_equivalent_spellings_give_the_same_tokens(tokenizer, text, form):
    first, second = tokenizer.words([text, unicodedata.normalize(form, text)])
    assert first == second


@examples
@hypothesis.given(text=TEXTS)
def test_a_vocabulary_made_from_a_text_covers_it(tokenizer, text):
    [words] = tokenizer.words([text])
    vocabulary = sorted(set(words))
    [(ids, _)] = encoded(Tokenizer(vocabulary), [text])
    assert [vocabulary[i - 1] for i in ids] == words


def test_one_text_in_place_of_a_list_is_refused():
    with pytest.raises(ValueError, match="list of texts"):
        Tokenizer()("A dog")
